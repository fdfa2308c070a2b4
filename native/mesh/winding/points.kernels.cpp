// Winding numbers at scattered points: one ray each, through the BVH.
#include "mesh/bvh.hpp"
#include "mesh/winding/boundary.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

ML_DEVICE float windingAt(const Bvh& bvh, const Boundary& boundary, bool exact, Vec3f query) {
  int crossings = 0;
  bvh.forEachLeaf(
      [&](const Box3f& box) {
        return (box.low.x <= query.x) & (query.x < box.high.x) & (box.low.y <= query.y) &
               (query.y < box.high.y) & (query.z < box.high.z);
      },
      [&](Index leaf) {
        const Crossing hit = crossing(bvh.leaves[leaf], query.x, query.y);
        if (hit.z > query.z) crossings += hit.sign;
      });
  BoundarySum<1> sum{query.x, query.y, {query.z}};
  boundary.addTo(sum, exact);
  return crossings + sum.turns(0);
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
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  const Box3f box = derive<Surface>(exec, mesh).box;
  const Buffer<Index> order = coherentOrder(exec, points, box.grown(box.size() * 0.1f));
  const Buffer<float> values(points.size());
  exec.forEach(points.size(), [=] ML_DEVICE(size_t i) {
    constexpr size_t kAhead = 4;
    if (i + kAhead < order.size()) prefetch(&points[order[i + kAhead]]);
    values[order[i]] = windingAt(bvh, boundary, method.exact, points[order[i]]);
  });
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
