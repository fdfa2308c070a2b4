// Apetrei, "Fast and simple agglomerative LBVH construction", 2014: topology and boxes in one pass.
#include "mesh/bvh.hpp"

#include "core/bits.hpp"
#include "mesh/bvh/order.hpp"
#include "mesh/bvh/orient.hpp"
#include "mesh/bvh/regroup.hpp"
#include "mesh/bvh/sliver.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// What a sample of the leaves says about their order. It is in whole numbers, so that all back ends agree.
struct Crowding {
  static constexpr Index kStride = 32;
  /// Cells that hold a whole stride. Within one the tree could only split by the file's order.
  uint64_t crowds;
  /// Slivers and stacked triangles, and about how many boxes theirs overlap, if the mesh has so many.
  uint64_t loose, overlaps;

  /// A few such overlaps for each triangle of the mesh cost as much as it does to avoid them.
  ML_SHARED bool isLoose(size_t count) const {
    return min(overlaps, loose * loose * kStride) * kStride > 4 * uint64_t{count};
  }
  ML_SHARED bool isOrdinary(size_t count) const { return crowds == 0 && !isLoose(count); }
};

/// About how many boxes that of `triangle` overlaps, given the box a stride further on. Zero for an ordinary
/// few.
ML_DEVICE float overlapsOf(const Triangle3f& triangle, Box3f later) {
  const float area = halfAreaOf(triangle.box()),
              squaredStride = squaredLength(later.centre() - triangle.box().centre());
  if (squaredStride >= area) return 0;
  // For a well-shaped triangle this is under 4, however it is turned.
  const float emptiness = area / (2 * triangle.area() + 1e-30f);
  if (emptiness > 8) return emptiness;
  const float strides = std::sqrt(min(area, halfAreaOf(later)) / (squaredStride + 1e-30f));
  return strides > 2 ? strides * Crowding::kStride : 0;
}

/// Puts the triangles into `leaves` in that order, and samples them. The one tally stays on the device.
Buffer<Crowding> arrange(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                         const LeafOrder& order, const Buffer<Triangle3f>& leaves) {
  const Buffer<Crowding> tally(1);
  exec.forEach(leaves.size(), [=] ML_DEVICE(size_t leaf) {
    leaves[leaf] = cornersOf(points, triangles[order.triangleOf[leaf]]);
    if (leaf == 0) tally[0] = {0, 0, 0};
  });
  exec.forEach((leaves.size() - 1) / Crowding::kStride, [=] ML_DEVICE(size_t i) {
    const size_t leaf = i * Crowding::kStride, later = leaf + Crowding::kStride;
    if (!order.codes.empty() && order.codes[leaf] == order.codes[later]) fetchAdd(tally[0].crowds, 1);
    if (const float overlaps = overlapsOf(leaves[leaf], leaves[later].box()); overlaps > 0) {
      fetchAdd(tally[0].loose, 1);
      fetchAdd(tally[0].overlaps, static_cast<uint64_t>(min(overlaps, 1e6f)));
    }
  });
  return tally;
}

/// Whether leaves a and a + 1 are more alike than leaves b and b + 1. Indices tell equal gaps apart.
ML_DEVICE bool closerPair(const LeafOrder& order, Index a, Index b) {
  const uint64_t gapA = order.gapAfter(a), gapB = order.gapAfter(b);
  return gapA != gapB ? gapA < gapB : (a ^ (a + 1)) < (b ^ (b + 1));
}

struct Top {
  Index root, height;
};

/// Each leaf climbs. The first of two children to reach a node stops there, and the second goes on.
/// Given a `tally` that is not ordinary, it links nothing and the root is kNone. So an ordinary build waits
/// for the device only once.
Top linkNodes(Exec& exec, const Buffer<Triangle3f>& leaves, const LeafOrder& order,
              const Buffer<Bvh::Node>& nodes, const Buffer<Crowding>& tally = {}) {
  const Index count = leaves.size();
  // The first child leaves the height that it gives its parent.
  const Buffer<Index> arrivals = exec.zeroed<Index>(count);
  const Buffer<Top> top(1);
  exec.forEach(count, [=] ML_DEVICE(size_t leaf) {
    if (!tally.empty() && !tally[0].isOrdinary(count)) {
      if (leaf == 0) top[0] = {kNone, 0};
      return;
    }
    Index at = leaf | Bvh::kLeaf, first = leaf, last = leaf, height = 0;
    Box3f around = leaves[leaf].box();
    while (first > 0 || last < count - 1) {
      const bool isLeft = first == 0 || (last < count - 1 && closerPair(order, last, first - 1));
      const Index parent = isLeft ? last : first - 1;
      Bvh::Node& node = nodes[parent];
      node.boxes[!isLeft] = around;
      node.children[!isLeft] = at;
      (isLeft ? node.first : node.last) = isLeft ? first : last;
      fence();
      const Index bySibling = fetchAdd(arrivals[parent], height + 1);
      if (bySibling == 0) return;
      fence();
      height = max(height + 1, bySibling);
      around = around.merged(loadPublished(node.boxes[isLeft]));
      if (isLeft)
        last = loadPublished(node.last);
      else
        first = loadPublished(node.first);
      at = parent;
    }
    top[0] = {at, height};
  });
  return exec.read(top, 0);
}

}  // namespace

Bvh Bvh::of(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles, Box3f box) {
  const Index count = triangles.size();
  if (count == 0) return {};
  // A surface fills about 4^bits cells. A model on a wide ground needs all the bits that one sort takes, and
  // one with a stray vertex needs more.
  LeafOrder order = LeafOrder::quick(exec, points, triangles, {box, min(bitsFor(count) / 2 + 3, 16)});
  const Buffer<Triangle3f> leaves(count);
  const Buffer<Crowding> tally = arrange(exec, points, triangles, order, leaves);
  const Buffer<Node> nodes(count - 1);
  Top top = linkNodes(exec, leaves, order, nodes, tally);
  bool loose = false;
  if (top.root == kNone) {
    Crowding crowding = exec.read(tally, 0);
    if (!crowding.isLoose(count)) {
      order = LeafOrder::quick(exec, points, triangles, {box, 21});
      crowding = exec.read(arrange(exec, points, triangles, order, leaves), 0);
    }
    if (!crowding.isOrdinary(count)) {
      order = LeafOrder::thorough(exec, points, triangles);
      const Crowding after = exec.read(arrange(exec, points, triangles, order, leaves), 0);
      loose = crowding.isLoose(count) || after.isLoose(count);
    }
    top = linkNodes(exec, leaves, order, nodes);
  }
  const Buffer<Index> triangleOf = order.triangleOf;
  // Only detail at every scale gets so deep. With no gaps to go by, the same order is halved evenly.
  if (top.height > kDepth)
    top = linkNodes(exec, leaves, {triangleOf, {}, exec.zeroed<uint64_t>(count)}, nodes);
  const Bvh bvh{nodes, leaves, triangleOf, top.root};
  return loose ? withOrientedBoxes(exec, bvh) : bvh;
}

Bvh Bvh::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  return of(exec, surface.points, surface.triangles, surface.box);
}

Bvh regrouped(Exec& exec, const Bvh& bvh, const Buffer<Index>& groupOf, size_t groups) {
  const size_t count = bvh.leaves.size();
  Buffer<Index> keys = exec.gather(groupOf, bvh.triangleOf);
  Buffer<Index> before = exec.tabulate<Index>(count, [] ML_DEVICE(size_t leaf) { return leaf; });
  exec.sortPairs(keys, before, bitsFor(groups));
  // The groups are parted first. Within one, the order that the leaves had is halved evenly.
  const Buffer<uint64_t> gaps = exec.tabulate<uint64_t>(
      count, [=] ML_DEVICE(size_t leaf) { return leaf + 1 < count ? keys[leaf] ^ keys[leaf + 1] : 0; });
  Bvh result{Buffer<Bvh::Node>(count - 1), exec.gather(bvh.leaves, before),
             exec.gather(bvh.triangleOf, before)};
  result.root = linkNodes(exec, result.leaves, {result.triangleOf, {}, gaps}, result.nodes).root;
  return bvh.isLoose() ? withOrientedBoxes(exec, result) : result;
}

Buffer<Index> coherentOrder(Exec& exec, const Buffer<Vec3f>& points, Box3f box) {
  const MortonCurve curve(box, 8);
  Buffer<uint32_t> codes(points.size());
  Buffer<Index> order(points.size());
  exec.forEach(points.size(), [=] ML_DEVICE(size_t i) {
    codes[i] = curve(points[i]);
    order[i] = i;
  });
  exec.sortPairs(codes, order, curve.bits);
  return order;
}

}  // namespace meshlens::ML_BACKEND
