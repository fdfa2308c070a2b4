// Winding numbers at scattered points: the crossings, from a voxel or a ray, and then the boundary's sum.
#include "core/bits.hpp"
#include "core/morton.hpp"
#include "mesh/bulk.hpp"
#include "mesh/winding/at_point.hpp"
#include "mesh/winding/voxels.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Sorts indices of `points` along a Morton curve, so that neighbours walk a tree the same way. Each *tile*
/// of 2^tileBits indices is sorted apart, so that its points stay in the cache while they are visited.
void sortByPlace(Exec& exec, Buffer<Index>& order, const Buffer<Vec3f>& points, MortonCurve curve,
                 int tileBits) {
  Buffer<uint32_t> keys = exec.tabulate<uint32_t>(order.size(), [=] ML_DEVICE(size_t i) {
    return static_cast<uint32_t>(uint64_t{i} >> tileBits << curve.bits | curve(points[order[i]]));
  });
  exec.sortPairs(keys, order, curve.bits + bitsFor(uint64_t{order.size() - 1} >> tileBits));
}

/// Voxels cost about as much as a ray for every fourth triangle, and do not help near the surface.
bool voxelsPay(const Job& job, const Mesh& mesh, size_t queries) {
  return queries >= max<size_t>(mesh.triangleCount(), 1 << 16) && Voxels::suit(localBulkOf(job, mesh));
}

Buffer<float> crossingsAt(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& points, Box3f box) {
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<float> values(points.size());
  Buffer<Index> rays;
  if (voxelsPay(exec.job, mesh, points.size())) {
    const Voxels& voxels = derive<Voxels>(exec, mesh);
    rays = exec.select(points.size(), [=] ML_DEVICE(size_t i) {
      const int count = voxels.countAt(points[i]);
      values[i] = count;
      return count == Voxels::kUnknown;
    });
    if (!rays.empty()) rays = exec.gather(rays, coherentOrder(exec, exec.gather(points, rays), box));
  } else {
    rays = coherentOrder(exec, points, box);
  }
  exec.forEach(rays.size(), [=] ML_DEVICE(size_t i) {
    constexpr size_t kAhead = 4;
    if (i + kAhead < rays.size()) prefetch(&points[rays[i + kAhead]]);
    values[rays[i]] = crossingsAbove(bvh, points[rays[i]]);
  });
  return values;
}

void addBoundary(Exec& exec, const Boundary& boundary, bool exact, const Buffer<Vec3f>& points, Box3f box,
                 const Buffer<float>& values) {
  Buffer<Index> order = exec.tabulate<Index>(points.size(), [] ML_DEVICE(size_t i) { return i; });
  // Edge by edge, every query takes the same way. Through the tree, sixteen cells a side keep
  // neighbours together as well as more would, and take two passes of the sort.
  if (!exact) sortByPlace(exec, order, points, {box, 4}, kBackend == Backend::cuda ? 20 : 18);
  addTurns(exec, boundary, exact, points, order, values);
}

}  // namespace

void addTurns(Exec& exec, const Boundary& boundary, bool exact, const Buffer<Vec3f>& points,
              const Buffer<Index>& order, const Buffer<float>& values) {
#ifdef __CUDACC__
  exec.forEach(order.size(),
               [=] ML_DEVICE(size_t i) { values[order[i]] += boundary.turnsAt(points[order[i]], exact); });
#else
  constexpr size_t kBundle = Boundary::kBundle;
  exec.forEach(divideUp(order.size(), kBundle), [&](size_t bundle) {
    const size_t first = bundle * kBundle, count = min(kBundle, order.size() - first);
    Vec3f queries[kBundle];
    float turns[kBundle];
    for (size_t lane = 0; lane < kBundle; ++lane) queries[lane] = points[order[first + min(lane, count - 1)]];
    boundary.turnsAtBundle(queries, exact, turns);
    for (size_t lane = 0; lane < count; ++lane) values[order[first + lane]] += turns[lane];
  });
#endif
}

Buffer<float> windingAtPoints(Exec& exec, const Mesh& mesh, WindingMethod method,
                              const Buffer<Vec3f>& points) {
  if (points.empty()) return {};
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  const Box3f bulk = localBulkOf(exec.job, mesh), box = bulk.grown(bulk.size() * 0.1f);
  const Buffer<float> values = crossingsAt(exec, mesh, points, box);
  if (boundary.edgeCount > 0) addBoundary(exec, boundary, method.exact, points, box, values);
  return values;
}

}  // namespace meshlens::ML_BACKEND
