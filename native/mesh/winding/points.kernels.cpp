// Winding numbers at scattered points: the crossings, from a voxel or a ray, and then the boundary's sum.
#include "core/bits.hpp"
#include "core/morton.hpp"
#include "mesh/winding/at_point.hpp"
#include "mesh/winding/packets.hpp"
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
bool voxelsPay(const Surface& surface, size_t queries) {
  return queries >= max<size_t>(surface.triangles.size(), 1 << 16) && surface.box.diagonal() > 0 &&
         tuning("ML_VOXELS", 1);
}

Buffer<float> crossingsAt(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& points, Box3f box) {
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<float> values(points.size());
  Buffer<Index> rays;
  if (voxelsPay(derive<Surface>(exec, mesh), points.size())) {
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
  // Edge by edge, every query takes the same way.
  if (!exact && tuning("ML_BITS", 4))
    sortByPlace(exec, order, points, {box, tuning("ML_BITS", 4)},
                tuning("ML_TILE", kBackend == Backend::cuda ? 20 : 18));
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

/// A distance that rounding cannot swallow anywhere in the box: eight or more units in the last place of a
/// float, and 16 steps of the frame's finest grid.
ML_DEVICE float stepIn(const Box3f& box) {
  return max(largestComponent(highest(absolute(box.low), absolute(box.high))) * 0x1p-20f, 0x1p-36f);
}

/// The same boundary, with slivers standing in from much nearer. Its sums are off by a few hundredths.
Boundary roughened(Exec& exec, Boundary boundary) {
  const Buffer<BoundaryNode> nodes = boundary.nodes;
  boundary.nodes = exec.tabulate<BoundaryNode>(nodes.size(), [=] ML_DEVICE(size_t i) {
    BoundaryNode node = nodes[i];
    node.farSquared = min(node.farSquared, 2 * node.radiusSquared);
    return node;
  });
  return boundary;
}

}  // namespace

Buffer<float> windingAtPoints(Exec& exec, const Mesh& mesh, WindingMethod method,
                              const Buffer<Vec3f>& points) {
  if (points.empty()) return {};
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  const Box3f own = derive<Surface>(exec, mesh).box, box = own.grown(own.size() * 0.1f);
  const Buffer<float> values = crossingsAt(exec, mesh, points, box);
  if (boundary.edgeCount > 0) addBoundary(exec, boundary, method.exact, points, box, values);
  return values;
}

Buffer<float> windingAtFaces(Exec& exec, const Mesh& mesh) {
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  const size_t count = bvh.leaves.size();
  const WindingMethod method = WindingMethod::choose(exec, mesh, 2 * count);
  const Boundary rough = method.exact ? Boundary{} : roughened(exec, boundary);
  const Buffer<float> values(count);
  // A face adds +½ just behind itself and −½ just in front, so the mean of the two leaves it out.
  const Box3f box = derive<Surface>(exec, mesh).box;
  exec.forEachLaunch("Looking for buried faces", count, method.mostQueries / 8, [&](Chunk chunk) {
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      const Triangle3f triangle = bvh.leaves[chunk.first + i];
      // The scene's step would jump over a tiny part, so the step is at most a 64th of the triangle.
      const Box3f own = triangle.box();
      const float step = clamp(largestComponent(own.size()) / 64, stepIn(own), stepIn(box));
      const Vec3f offset = normalized(triangle.areaVector()) * step;
      const auto mean = [&](const Boundary& edges) {
        float sum = offset == Vec3f{0, 0, 0} ? NAN : 0;
        for (float side = -1; side <= 1; side += 2)
          sum += windingAt(bvh, edges, method.exact, snapped(triangle.centroid() + offset * side));
        return sum / 2;
      };
      // Only values near the limits for buried and inside-out faces (1.01 and −0.25) need to be precise.
      // These ranges stay about 0.3 away from them, which is many times the estimate's error.
      const float estimate = method.exact ? NAN : mean(rough);
      const bool isPlain = estimate < -0.55f || (estimate > 0.05f && estimate < 0.65f) || estimate > 1.3f;
      values[bvh.triangleOf[chunk.first + i]] = isPlain ? estimate : mean(boundary);
    });
  });
  return values;
}

}  // namespace meshlens::ML_BACKEND
