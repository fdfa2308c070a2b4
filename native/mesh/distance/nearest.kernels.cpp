#include "mesh/distance/nearest.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// One thread goes through all of a node's leaves. Larger nodes are few and seldom flat, and keep their
/// boxes.
constexpr Index kMostLeaves = 4096;
/// Any axis gives a true bound, and this many leaves give a good one.
constexpr Index kLeavesForAxis = 16;
/// Several roundings of a coordinate in the frame.
constexpr float kMargin = 1e-6f;

ML_DEVICE Disc discAround(const Bvh& bvh, const Bvh::Node& node) {
  const Vec3f middle = node.boxes[0].merged(node.boxes[1]).centre();
  const Index count = node.last - node.first + 1;
  if (count > kMostLeaves) return {middle, kInfinity, {0, 0, 0}, 0};

  Vec3f sum{0, 0, 0};
  for (Index leaf = node.first; leaf <= node.last; leaf += 1 + count / kLeavesForAxis) {
    const Vec3f normal = bvh.leaves[leaf].areaVector();
    // The two sides of a thin wall would cancel.
    sum += dot(sum, normal) < 0 ? -normal : normal;
  }
  const Vec3f axis = normalized(sum);
  float low = kInfinity, high = -kInfinity, squaredRadius = 0;
  for (Index leaf = node.first; leaf <= node.last; ++leaf) {
    const Triangle3f triangle = bvh.leaves[leaf];
    for (int k = 0; k < 3; ++k) {
      const float height = dot(triangle[k] - middle, axis);
      low = min(low, height), high = max(high, height);
      squaredRadius = max(squaredRadius, squaredLength(triangle[k] - middle - axis * height));
    }
  }
  return {middle + axis * ((low + high) / 2), std::sqrt(squaredRadius) + kMargin, axis,
          (high - low) / 2 + kMargin};
}

}  // namespace

Nearest Nearest::build(Exec& exec, const Mesh& mesh) {
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  return {bvh, exec.tabulate<Disc>(bvh.nodes.size(),
                                   [=] ML_DEVICE(size_t i) { return discAround(bvh, bvh.nodes[i]); })};
}

}  // namespace meshlens::ML_BACKEND
