// Apetrei, "Fast and simple agglomerative LBVH construction", 2014: topology and boxes in one pass.
#include "mesh/bvh.hpp"

#include "core/bits.hpp"
#include "core/morton.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Whether leaves a and a + 1 are more alike than leaves b and b + 1. Indices tell equal codes apart.
ML_DEVICE bool closerPair(const Buffer<uint64_t>& codes, Index a, Index b) {
  const uint64_t gapA = codes[a] ^ codes[a + 1], gapB = codes[b] ^ codes[b + 1];
  return gapA != gapB ? gapA < gapB : (a ^ (a + 1)) < (b ^ (b + 1));
}

struct MortonOrder {
  Buffer<uint64_t> codes;
  Buffer<Index> triangleOf;
};

MortonOrder mortonOrder(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                        MortonCurve curve) {
  Buffer<uint64_t> codes(triangles.size());
  Buffer<Index> triangleOf(triangles.size());
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    codes[t] = curve(Box3f::around(points[v.x], points[v.y], points[v.z]).centre());
    triangleOf[t] = t;
  });
  exec.sortPairs(codes, triangleOf, curve.bits);
  return {codes, triangleOf};
}

/// Within a cell the tree can only split by the file's order, which makes queries there linear.
bool isCrowded(Exec& exec, const Buffer<uint64_t>& codes) {
  constexpr size_t kCrowd = 32;
  return exec.countIf((codes.size() - 1) / kCrowd,
                      [=] ML_DEVICE(size_t i) { return codes[kCrowd * i] == codes[kCrowd * (i + 1)]; }) > 0;
}

}  // namespace

Bvh Bvh::of(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles, Box3f box) {
  const Index count = triangles.size();
  if (count == 0) return {};
  // A surface fills about 4^bits cells. A model on a wide ground needs all the bits that there are.
  MortonOrder order = mortonOrder(exec, points, triangles, {box, min(bitsFor(count) / 2 + 3, 16)});
  if (isCrowded(exec, order.codes)) order = mortonOrder(exec, points, triangles, {box, 21});
  const Buffer<uint64_t> codes = order.codes;
  const Buffer<Index> triangleOf = order.triangleOf;
  const Buffer<Triangle3f> leaves = exec.tabulate<Triangle3f>(count, [=] ML_DEVICE(size_t leaf) {
    const Triangle v = triangles[triangleOf[leaf]];
    return Triangle3f{points[v.x], points[v.y], points[v.z]};
  });

  // Each leaf climbs. The first of two children to reach a node stops there, and the second goes on.
  const Buffer<Node> nodes(count - 1);
  const Buffer<Index> arrivals = exec.zeroed<Index>(count);
  const Buffer<Index> root(1);
  exec.forEach(count, [=] ML_DEVICE(size_t leaf) {
    Index at = leaf | kLeaf, first = leaf, last = leaf;
    Box3f around = leaves[leaf].box();
    while (first > 0 || last < count - 1) {
      const bool isLeft = first == 0 || (last < count - 1 && closerPair(codes, last, first - 1));
      const Index parent = isLeft ? last : first - 1;
      Node& node = nodes[parent];
      node.boxes[!isLeft] = around;
      node.children[!isLeft] = at;
      (isLeft ? node.first : node.last) = isLeft ? first : last;
      fence();
      if (fetchAdd(arrivals[parent], 1) == 0) return;
      fence();
      around = around.merged(loadPublished(node.boxes[isLeft]));
      if (isLeft)
        last = loadPublished(node.last);
      else
        first = loadPublished(node.first);
      at = parent;
    }
    root[0] = at;
  });
  return {nodes, leaves, triangleOf, exec.read(root, 0)};
}

Bvh Bvh::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  return of(exec, surface.points, surface.triangles, surface.box);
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
