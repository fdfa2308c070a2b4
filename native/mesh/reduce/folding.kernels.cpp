#include "mesh/reduce/folding.hpp"

#include "mesh/reduce/backs.hpp"
#include "mesh/reduce/conversion.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// For a mesh that has nothing else to carry.
Wedges bareWedges(Exec& exec, const Draft& draft) {
  Wedges wedges = draft.wedges;
  wedges.triangles = draft.triangles;
  wedges.sourceCorner = exec.zeroed<Index>(draft.points.size());
  return wedges;
}

/// `backs` are of the `suspects`, and in their numbering.
Draft folded(Exec& exec, const Draft& draft, size_t sourceTriangles, const Buffer<Index>& suspects,
             const Buffer<Back>& backs) {
  const size_t count = draft.triangles.size();
  const Wedges old = draft.wedges.empty() ? bareWedges(exec, draft) : draft.wedges;
  const Buffer<uint8_t> isBack = exec.zeroed<uint8_t>(count);
  const Buffer<Triangle> backWedges = exec.copy(old.triangles);
  const Buffer<Index> backSources = exec.copy(old.sourceTriangle);
  // Backs are a region of their own, so that the line where a second side ends is held too.
  const Buffer<uint64_t> backRegions =
      old.regions.empty() ? exec.zeroed<uint64_t>(sourceTriangles) : exec.copy(old.regions);
  exec.forEach(backs.size(), [=] ML_DEVICE(size_t i) {
    const Back back = backs[i];
    const Index front = suspects[back.front], own = suspects[back.triangle];
    isBack[own] = 1;
    backSources[front] = old.sourceTriangle[own];
    backRegions[old.sourceTriangle[own]] ^= uint64_t{1} << 63;
    for (int k = 0; k < 3; ++k)
      backWedges[front][k] = old.at(3 * suspects[back.corners[k] / 3] + back.corners[k] % 3);
  });

  const Buffer<Index> fronts = exec.select(count, [=] ML_DEVICE(size_t t) { return !isBack[t]; });
  Draft result = draft;
  result.triangles = exec.gather(draft.triangles, fronts);
  result.traits = exec.filled<uint8_t>(draft.points.size(), kUnexamined);
  result.wedges = result.backs = old;
  result.wedges.triangles = exec.gather(old.triangles, fronts);
  result.wedges.sourceTriangle = exec.gather(old.sourceTriangle, fronts);
  result.backs.triangles = exec.gather(backWedges, fronts);
  result.backs.sourceTriangle = exec.gather(backSources, fronts);
  result.backs.regions = backRegions;
  result.backCount = backs.size();
  return result;
}

template <class T>
Buffer<T> followedBy(Exec& exec, const Buffer<T>& first, const Buffer<T>& second) {
  return exec.tabulate<T>(first.size() + second.size(), [=] ML_DEVICE(size_t i) {
    return i < first.size() ? first[i] : second[i - first.size()];
  });
}

/// Those of the triangles that are `picked`, turned over, with `offset` added to their indices.
Buffer<Triangle> turnedOver(Exec& exec, const Buffer<Triangle>& triangles, const Buffer<Index>& picked,
                            Index offset) {
  return exec.tabulate<Triangle>(picked.size(), [=] ML_DEVICE(size_t i) {
    const Triangle t = triangles[picked[i]];
    return Triangle{t.x + offset, t.z + offset, t.y + offset};
  });
}

}  // namespace

Outset Outset::of(Exec& exec, const Mesh& mesh) {
  const Draft draft = draftOf(exec, mesh);
  if (draft.triangles.empty()) return {draft, {}};
  const Stars stars = Stars::of(exec, draft);
  // A two-sided sheet is not manifold, so most meshes are done with here.
  const Buffer<uint8_t> traits = draft.traits;
  if (exec.countIf(traits.size(), [=] ML_DEVICE(size_t v) { return traits[v] & kLocked; }) == 0)
    return {draft, stars};

  const Buffer<Index> suspects = exec.select(draft.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = draft.triangles[t];
    return ((traits[v.x] | traits[v.y] | traits[v.z]) & kLocked) != 0;
  });
  const Array<Back> backs =
      findBacks(exec.job, exec.download(draft.points), exec.download(exec.gather(draft.triangles, suspects)));
  if (backs.empty()) return {draft, stars};
  const Draft fronts = folded(exec, draft, mesh.triangleCount(), suspects, exec.upload(backs));
  return {fronts, Stars::of(exec, fronts)};
}

Draft unfolded(Exec& exec, const Draft& draft, bool withOwnPoints) {
  if (draft.backs.empty()) return draft;
  const Buffer<Index> doubled =
      exec.select(draft.triangles.size(), [=] ML_DEVICE(size_t t) { return draft.sidesOf(t) == 2; });
  const Wedges &fronts = draft.wedges, &backs = draft.backs;
  Draft result{draft.points, {}, draft.sourcePoint, {}, fronts};
  if (withOwnPoints) {
    result.points = followedBy(exec, draft.points, draft.points);
    result.sourcePoint = followedBy(exec, draft.sourcePoint, draft.sourcePoint);
  }
  result.triangles =
      followedBy(exec, draft.triangles,
                 turnedOver(exec, draft.triangles, doubled, withOwnPoints ? draft.points.size() : 0));
  Wedges& both = result.wedges;
  both.triangles = followedBy(exec, fronts.triangles,
                              turnedOver(exec, backs.triangles, doubled, fronts.sourceCorner.size()));
  both.sourceTriangle = followedBy(exec, fronts.sourceTriangle, exec.gather(backs.sourceTriangle, doubled));
  both.values = followedBy(exec, fronts.values, backs.values);
  both.sourceCorner = followedBy(exec, fronts.sourceCorner, backs.sourceCorner);
  return result;
}

}  // namespace meshlens::ML_BACKEND
