#include "mesh/distance/nearest.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// One thread goes through all of a node's leaves. Larger nodes are few and seldom flat, and keep their
/// boxes.
constexpr Index kMostLeaves = 4096;
/// Any axis gives a true bound, and this many leaves give a good one.
constexpr Index kLeavesForAxis = 16;

ML_DEVICE Disc discAround(const Bvh& bvh, Index parent, bool isSecond) {
  const Bvh::Node& node = bvh.nodes[parent];
  const Vec3f middle = node.boxes[isSecond].centre();
  const Index first = isSecond ? parent + 1 : node.first, last = isSecond ? node.last : parent;
  const Index count = last - first + 1;
  if (count > kMostLeaves) return {middle, kInfinity, {0, 0, 0}, 0};

  Vec3f sum{0, 0, 0};
  for (Index leaf = first; leaf <= last; leaf += 1 + count / kLeavesForAxis) {
    const Vec3f normal = bvh.leaves[leaf].areaVector();
    // The two sides of a thin wall would cancel.
    sum += dot(sum, normal) < 0 ? -normal : normal;
  }
  const Vec3f axis = normalized(sum);
  float low = kInfinity, high = -kInfinity, squaredRadius = 0;
  for (Index leaf = first; leaf <= last; ++leaf) {
    const Triangle3f triangle = bvh.leaves[leaf];
    for (int k = 0; k < 3; ++k) {
      const float height = dot(triangle[k] - middle, axis);
      low = min(low, height), high = max(high, height);
      squaredRadius = max(squaredRadius, squaredLength(triangle[k] - middle - axis * height));
    }
  }
  return {middle + axis * ((low + high) / 2), std::sqrt(squaredRadius), axis, (high - low) / 2};
}

}  // namespace

Nearest Nearest::build(Exec& exec, const Mesh& mesh) {
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  return {bvh, exec.tabulate<Disc>(2 * bvh.nodes.size(),
                                   [=] ML_DEVICE(size_t i) { return discAround(bvh, i / 2, i % 2); })};
}

}  // namespace meshlens::ML_BACKEND
