// A *patch* is faces of a closed component that meet no other, joined across edges with just two faces. The
// closed components' winding number is the same in front of all of it, so one face's rays serve for all. And
// a ray can end at the first face of a patch that is known, its *anchor*. The patches are taken in a random
// order, in rounds that double, so each round's rays cross about as many faces in all as there are patches.
#include "mesh/winding/nests.hpp"

#include "core/bits.hpp"
#include "mesh/bvh/subset.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/winding/at_point.hpp"
#include "mesh/winding/flanks.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr int kUnknown = INT32_MIN;
/// Bounds a launch's time, even where no ray finds an anchor.
constexpr uint64_t kFacesPerLaunch = 1 << 16;

/// How far the height of a crossing may be from the true one.
ML_DEVICE float doubtOf(const Triangle3f& triangle) {
  const Box3f box = triangle.box();
  return box.size().z * 0x1p-16f + 4 * Flanks::stepIn(box);
}

/// Rounding moves a steep face sideways, and so changes the height of a crossing by far more.
ML_DEVICE bool isSteep(const Triangle3f& triangle) {
  return std::fabs(normalized(triangle.areaVector()).z) < 0.25f;
}

struct Patches {
  /// Over the closed components.
  Bvh bvh;
  /// For each triangle, the first of its patch. One that is in no patch stands alone, and stays unknown.
  Buffer<Index> firstOf;
  /// At each patch's first triangle: the winding number in front of it.
  Buffer<int> fronts;

  ML_DEVICE int frontOf(Index triangle) const { return fronts[firstOf[triangle]]; }

  ML_DEVICE int windingAt(Vec3f query) const {
    const auto entry = [&](const Box3f& box) {
      const bool isAbove = (box.low.x <= query.x) & (query.x < box.high.x) & (box.low.y <= query.y) &
                           (query.y < box.high.y) & (query.z < box.high.z);
      return isAbove ? box.low.z : float{kInfinity};
    };
    Crossing end{0, kInfinity};
    Index anchor = kNone;
    bvh.search(end.z, entry, [&](Index leaf) {
      if (frontOf(bvh.triangleOf[leaf]) == kUnknown) return;
      const Crossing hit = crossing(bvh.leaves[leaf], query.x, query.y);
      if (hit.sign != 0 && hit.z > query.z && hit.z < end.z && !isSteep(bvh.leaves[leaf]))
        end = hit, anchor = leaf;
    });
    if (anchor == kNone) return crossingsAbove(bvh, query);

    const float doubt = doubtOf(bvh.leaves[anchor]);
    int winding = frontOf(bvh.triangleOf[anchor]) + (end.sign > 0);
    bool isClear = true;
    bvh.forEachLeaf([&](const Box3f& box) { return entry(box) <= end.z + doubt; },
                    [&](Index leaf) {
                      const Crossing hit = crossing(bvh.leaves[leaf], query.x, query.y);
                      if (leaf == anchor || hit.sign == 0) return;
                      isClear &= std::fabs(hit.z - end.z) > doubt + doubtOf(bvh.leaves[leaf]);
                      if (hit.z > query.z && hit.z < end.z) winding += hit.sign;
                    });
    return isClear ? winding : crossingsAbove(bvh, query);
  }
};

/// Over the triangles that are `open`, or the others. Its `triangleOf` gives the mesh's numbers.
Bvh treeOf(Exec& exec, const Mesh& mesh, const Buffer<uint8_t>& isOpen, bool open) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Index> chosen =
      exec.select(isOpen.size(), [=] ML_DEVICE(size_t t) { return (isOpen[t] != 0) == open; });
  if (chosen.size() == isOpen.size()) return derive<Bvh>(exec, mesh);
  return treeOfChosen(exec, surface.points, surface.triangles, chosen, surface.box);
}

Buffer<Index> firstsOfPatches(Exec& exec, const Mesh& mesh, const Buffer<uint8_t>& isInPatch) {
  const Buffer<Triangle> triangles = derive<Surface>(exec, mesh).triangles;
  const Edges& edges = derive<Edges>(exec, mesh);
  const DisjointSets sets = DisjointSets::of(exec, triangles.size());
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = edges[edge];
    if (halves.size() == 2 && isInPatch[halves[0] / 3] && isInPatch[halves[1] / 3])
      sets.unite(halves[0] / 3, halves[1] / 3);
  });
  return exec.tabulate<Index>(triangles.size(), [=] ML_DEVICE(size_t t) { return sets.find(t); });
}

void findFronts(Exec& exec, const Surface& surface, Flanks flanks, const Patches& patches,
                Buffer<Index> firsts) {
  Buffer<uint32_t> lots = exec.tabulate<uint32_t>(
      firsts.size(), [=] ML_DEVICE(size_t i) { return static_cast<uint32_t>(mix(i + 1)); });
  exec.sortPairs(lots, firsts);
  for (size_t done = 0, count = 0; done < firsts.size(); done += count) {
    count = min<size_t>(clamp<size_t>(done, 8, size_t{kFacesPerLaunch}), firsts.size() - done);
    const Buffer<Index> round = firsts.slice(done, count);
    const Buffer<int> found = exec.tabulate<int>(2 * count, [=] ML_DEVICE(size_t i) {
      return patches.windingAt(flanks.at(surface.corners(round[i / 2]), i % 2 ? -1 : 1));
    });
    // Where the two sides do not differ by one, another face is within rounding of this one.
    exec.forEach(count, [=] ML_DEVICE(size_t i) {
      if (found[2 * i + 1] == found[2 * i] + 1) patches.fronts[round[i]] = found[2 * i];
    });
  }
}

}  // namespace

Nests Nests::of(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Components& components = derive<Components>(exec, mesh);
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  const size_t count = surface.triangles.size();
  const Buffer<uint8_t> isOpen = exec.tabulate<uint8_t>(count, [=] ML_DEVICE(size_t t) {
    return components.groupOf[t] == kNone || components.extents[components.groupOf[t]].open;
  });
  const Nests nests{exec.zeroed<float>(count), treeOf(exec, mesh, isOpen, true)};
  if (nests.open.leaves.size() == count) return nests;

  const Buffer<Index> partner = derive<Intersections>(exec, mesh).partner;
  const Buffer<uint8_t> isInPatch = exec.tabulate<uint8_t>(count, [=] ML_DEVICE(size_t t) {
    return !isOpen[t] && partner[t] == kNone && !redundancy.degenerate[t] && !redundancy.isDuplicate(t);
  });
  const Patches patches{treeOf(exec, mesh, isOpen, false), firstsOfPatches(exec, mesh, isInPatch),
                        exec.filled(count, kUnknown)};
  const Flanks flanks = Flanks::of(exec.job, mesh);
  findFronts(exec, surface, flanks, patches,
             exec.select(count, [=] ML_DEVICE(size_t t) { return isInPatch[t] && patches.firstOf[t] == t; }));

  const Buffer<float> values = nests.ofClosed;
  const Buffer<Index> order = derive<Bvh>(exec, mesh).triangleOf;
  exec.forEachLaunch("Looking for buried faces", count, kFacesPerLaunch, [&](Chunk chunk) {
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      const Index t = order[chunk.first + i];
      if (patches.frontOf(t) != kUnknown) {
        values[t] = patches.frontOf(t) + 0.5f;
      } else if (!redundancy.isDuplicate(t)) {
        int sum = 0;
        for (float side = -1; side <= 1; side += 2)
          sum += patches.windingAt(flanks.at(surface.corners(t), side));
        values[t] = sum / 2.0f;
      }
    });
  });
  return nests;
}

}  // namespace meshlens::ML_BACKEND
