#include "core/bits.hpp"
#include "mesh/reduce/barycentric.hpp"
#include "mesh/reduce/blend.hpp"
#include "mesh/same_place.hpp"
#include "ops/remesh/result.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// A place on a triangle of the input.
struct Origin {
  Index triangle;
  Vec3f weights;
};

/// Both sides of a line get exactly the same weights, so that values without a seam there stay equal.
ML_DEVICE Origin originOf(const Net& net, const Guide& guide, Index corner) {
  const Index vertex = net.from(corner), home = net.homeOf(corner), t = home / 3;
  const Vec3f point = net.point(vertex);
  const Triangle3f face = guide.net.corners(t);
  Vec3f weights{0, 0, 0};
  for (int k = 0; k < 3; ++k) {
    if (!(face[k] == point)) continue;
    weights[k] = 1;
    return {t, weights};
  }
  if (net.roles[vertex] == Role::free || guide.doubled[t])
    return {t, barycentric(face, face.closestTo(point))};
  const int start = home % 3, end = nextCorner(start);
  const float toStart = length(face[start] - point), toEnd = length(face[end] - point);
  weights[start] = toEnd / (toStart + toEnd), weights[end] = toStart / (toStart + toEnd);
  return {t, weights};
}

/// For each vertex, the first that it is welded to.
Buffer<Index> welds(Exec& exec, const Net& net) {
  const Buffer<Index> shared = exec.select(
      net.roles.size(), [=] ML_DEVICE(size_t vertex) { return net.roles[vertex] == Role::shared; });
  const Buffer<Index> first = firstAtSamePlace(
      exec, {exec.tabulate<Vec3f>(shared.size(), [=] ML_DEVICE(size_t i) { return net.point(shared[i]); })});
  const Buffer<Index> welded =
      exec.tabulate<Index>(net.roles.size(), [] ML_DEVICE(size_t vertex) { return vertex; });
  exec.forEach(shared.size(), [=] ML_DEVICE(size_t i) { welded[shared[i]] = shared[first[i]]; });
  return welded;
}

/// For each triangle, the input's under its middle.
Buffer<Index> trianglesUnder(Exec& exec, const Net& net, const Guide& guide) {
  return exec.tabulate<Index>(net.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle3f p = net.corners(t);
    const Index home = net.homeOf(3 * t);
    if (guide.doubled[home / 3]) return home / 3;
    return guide.project(p.centroid(), home, 0.1f * length(p.b - p.a)).home / 3;
  });
}

/// Corners at one vertex share a wedge if they blend the same wedges of the input.
Wedges wedgesFrom(Exec& exec, const Net& net, const Guide& guide, const Wedges& old, const Groups& corners,
                  const Buffer<Index>& under) {
  const Buffer<uint64_t> keys = exec.tabulate<uint64_t>(net.twins.size(), [=] ML_DEVICE(size_t corner) {
    uint64_t key = 0;
    if (net.roles[net.from(corner)] == Role::free) return key;
    const Origin origin = originOf(net, guide, corner);
    for (int k = 0; k < 3; ++k) key += origin.weights[k] > 0 ? mix(old.triangles[origin.triangle][k] + 1) : 0;
    return key;
  });
  const Buffer<Index> leaders(keys.size());
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t vertex) {
    for (const Index corner : corners[vertex]) {
      const Index* first = corners[vertex].begin();
      while (keys[*first] != keys[corner]) ++first;
      leaders[corner] = *first;
    }
  });
  const Buffer<Index> numbers =
      exec.offsets(keys.size(), [=] ML_DEVICE(size_t corner) { return leaders[corner] == corner; });

  Wedges wedges = old;
  wedges.triangles = exec.gather(numbers, leaders).as<Triangle>();
  wedges.sourceTriangle = exec.gather(old.sourceTriangle, under);
  wedges.sourceCorner = Buffer<Index>(exec.last(numbers));
  wedges.values = Buffer<float>(wedges.sourceCorner.size() * old.width);
  exec.forEach(keys.size(), [=] ML_DEVICE(size_t corner) {
    if (leaders[corner] != corner) return;
    const Origin origin = originOf(net, guide, corner);
    blend(old, old.triangles[origin.triangle], origin.weights, wedges, numbers[corner]);
  });
  return wedges;
}

}  // namespace

Draft draftFrom(Exec& exec, const Net& net, const Guide& guide, const Draft& input) {
  Draft draft;
  draft.points =
      exec.tabulate<Vec3f>(net.nodes.size(), [=] ML_DEVICE(size_t vertex) { return net.point(vertex); });
  draft.triangles = exec.gather(welds(exec, net), net.triangles.as<Index>()).as<Triangle>();
  // A vertex that never moved is at the start of its home, and keeps the file's coordinates.
  draft.sourcePoint = exec.tabulate<Index>(net.nodes.size(), [=] ML_DEVICE(size_t vertex) {
    return input.sourcePoint[vertexAt(input.triangles, net.nodes[vertex].home)];
  });
  if (input.wedges.empty()) return draft;
  const Groups corners = exec.group(draft.triangles.as<Index>(), net.nodes.size());
  const Buffer<Index> under = trianglesUnder(exec, net, guide);
  draft.wedges = wedgesFrom(exec, net, guide, input.wedges, corners, under);
  if (!input.backs.empty()) draft.backs = wedgesFrom(exec, net, guide, input.backs, corners, under);
  return draft;
}

}  // namespace meshlens::ML_BACKEND::remeshing
