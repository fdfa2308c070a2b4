#include "mesh/findings/joined.hpp"

#include "core/bits.hpp"
#include "mesh/adjacency.hpp"
#include "mesh/bvh.hpp"
#include "mesh/findings/cracks.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The points with an edge that no face runs the other way, found without a table of edges. Each face adds a
/// hash of the vertex after the point and takes away one of the vertex before it, which cancels in a full
/// fan.
Buffer<Index> unpairedPoints(Exec& exec, const Surface& surface) {
  const Buffer<Triangle> triangles = surface.triangles;
  const Buffer<uint32_t> sums = exec.zeroed<uint32_t>(surface.points.size());
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    const Triangle hashes{Index(mix(v.x + 1)), Index(mix(v.y + 1)), Index(mix(v.z + 1))};
    for (int k = 0; k < 3; ++k) fetchAdd(sums[v[k]], hashes[nextCorner(k)] - hashes[previousCorner(k)]);
  });
  return exec.select(sums.size(), [=] ML_DEVICE(size_t point) { return sums[point] != 0; });
}

/// Whether two points on rims are within rounding of each other. This costs a small part of what Cracks does,
/// and spares a scan that work whether it is closed or has real holes.
bool mayHaveCracks(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Index> rim = unpairedPoints(exec, surface);
  if (rim.size() < 2) return false;
  const Buffer<Triangle> dots = exec.tabulate<Triangle>(
      rim.size(), [=] ML_DEVICE(size_t i) { return Triangle{rim[i], rim[i], rim[i]}; });
  const Bvh bvh = Bvh::of(exec, surface.points, dots, surface.box);
  const Rounding rounding = Rounding::of(exec.job, mesh);
  return exec.countIf(rim.size(), [=] ML_DEVICE(size_t leaf) {
    // The margins cover the rounding of the points to floats.
    const float reach = 1.2f * rounding.at(bvh.leaves[leaf].a) + 2e-6f;
    const Box3f around = Box3f::around(bvh.leaves[leaf].a).grown({reach, reach, reach});
    bool found = false;
    bvh.forEachLeaf([&](const Box3f& box) { return !found && box.overlaps(around); },
                    [&](Index other) { found |= other != leaf; });
    return found;
  }) > 0;
}

}  // namespace

Joined Joined::build(Exec& exec, const Mesh& mesh) {
  if (!mayHaveCracks(exec, mesh)) return {};
  const Cracks& cracks = derive<Cracks>(exec, mesh);
  const Buffer<Index> target = cracks.weld.target;
  if (target.empty()) return {};

  const Surface& surface = derive<Surface>(exec, mesh);
  const Source& source = derive<Source>(exec, mesh);
  const Buffer<Index> placeOf = exec.tabulate<Index>(mesh.vertexCount(), [=] ML_DEVICE(size_t vertex) {
    const Index point = surface.weldedVertex[vertex];
    return point == kNone ? static_cast<Index>(vertex) : surface.fileVertex[target[point]];
  });
  Mesh joined = mesh;
  if (source.wide.empty())
    joined.positions.single = exec.download(exec.gather(source.single, placeOf));
  else
    joined.positions.wide = exec.download(exec.gather(source.wide, placeOf));
  return {share(std::move(joined)), cracks.tolerance};
}

}  // namespace meshlens::ML_BACKEND
