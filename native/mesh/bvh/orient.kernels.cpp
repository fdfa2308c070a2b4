// A node's axes come from a few of its leaves, and its extent from all of them. Merging the children's boxes
// instead would add slack at every level.
#include "mesh/bvh/orient.hpp"

#include "mesh/bvh/boxes_below.hpp"
#include "mesh/bvh/sliver.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// An oriented box that keeps more of the plain one's area is not worth a test.
constexpr float kWorthwhile = 0.9f;

/// Leaves spread evenly over a node, from its first to its last. Any axes give a true bound, and these few
/// give good ones.
struct Sample {
  static constexpr Index kMost = 5;
  Index first, span, count;

  ML_DEVICE explicit Sample(const Bvh::Node& node)
      : first(node.first), span(node.last - node.first), count(min(span + 1, Index{kMost})) {}
  ML_DEVICE Index operator[](Index i) const {
    return first + (span < kMost ? i : uint64_t{span} * i / (kMost - 1));
  }
};

/// Whether it holds slivers, or leaves whose boxes would fill its own many times over.
ML_DEVICE bool mayBeLoose(const Bvh& bvh, const Bvh::Node& node) {
  const Sample sample(node);
  float least = kInfinity;
  for (Index i = 0; i < sample.count; ++i) {
    if (isSliver(bvh.leaves[sample[i]])) return true;
    least = min(least, halfAreaOf(bvh.leaves[sample[i]].box()));
  }
  return least * sample.span > 4 * halfAreaOf(node.boxes[0].merged(node.boxes[1]));
}

/// The first axis runs along a long side, and the second across the widest that the node is, seen down that.
ML_DEVICE OrientedBox axesFor(const Bvh& bvh, Sample sample) {
  // The middle leaf's direction is the most typical, unless another is far longer.
  TriangleSide side = longestSideOf(bvh.leaves[sample[sample.count / 2]]);
  for (Index i = 0; i < sample.count; ++i) {
    const TriangleSide other = longestSideOf(bvh.leaves[sample[i]]);
    if (squaredLength(other.along) > 2 * squaredLength(side.along)) side = other;
  }
  const Vec3f along = normalized(side.along);
  const auto furthestFrom = [&](Vec3f start) {
    Vec3f furthest = start;
    float most = 0;
    for (Index i = 0; i < sample.count; ++i) {
      const Triangle3f triangle = bvh.leaves[sample[i]];
      for (int k = 0; k < 3; ++k) {
        const float squared = squaredLength(cross(triangle[k] - start, along));
        if (squared > most) most = squared, furthest = triangle[k];
      }
    }
    return furthest;
  };
  const Vec3f edge = furthestFrom(side.from);
  // Doubles keep the axes square to each other, however narrow the node.
  const Vec3d u = normalized(side.along.as<double>()), across = (furthestFrom(edge) - edge).as<double>();
  Vec3d w = cross(u, across);
  if (squaredLength(w) <= 1e-14 * squaredLength(across))
    w = cross(u, std::fabs(u.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  w = normalized(w);
  return {{u.as<float>(), cross(w, u).as<float>(), w.as<float>()}, Box3f::empty(), 0};
}

}  // namespace

Bvh withOrientedBoxes(Exec& exec, Bvh bvh) {
  const Buffer<Index> chosen =
      exec.select(bvh.nodes.size(), [=] ML_DEVICE(size_t at) { return mayBeLoose(bvh, bvh.nodes[at]); });
  const Buffer<OrientedBox> oriented = exec.tabulate<OrientedBox>(
      chosen.size(), [=] ML_DEVICE(size_t i) { return axesFor(bvh, Sample(bvh.nodes[chosen[i]])); });
  const Buffer<Box3f> extents = boxesBelow(exec, bvh, chosen, [=] ML_DEVICE(Index i, Index leaf) {
    const Triangle3f triangle = bvh.leaves[leaf];
    const OrientedBox& frame = oriented[i];
    return Box3f::around(frame.turned(triangle.a), frame.turned(triangle.b), frame.turned(triangle.c));
  });
  const Buffer<Index> orientedOf = exec.filled(bvh.nodes.size(), kNone);
  exec.forEach(chosen.size(), [=] ML_DEVICE(size_t i) {
    const Vec3f furthest = highest(absolute(extents[i].low), absolute(extents[i].high));
    // Turning a point rounds three times, and growing the box once.
    const float margin = length(furthest) * 0x1p-22f;
    oriented[i].box = extents[i].grown({margin, margin, margin});
    oriented[i].magnitude = magnitudeOf(oriented[i].box);
    const Bvh::Node& node = bvh.nodes[chosen[i]];
    if (halfAreaOf(oriented[i].box) < kWorthwhile * halfAreaOf(node.boxes[0].merged(node.boxes[1])))
      orientedOf[chosen[i]] = i;
  });
  bvh.orientedOf = orientedOf;
  bvh.oriented = oriented;
  return bvh;
}

}  // namespace meshlens::ML_BACKEND
