// A bounding volume hierarchy over triangles: plain data, with one traversal for both back ends.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Leaves are single triangles, numbered in Morton order. Node i parts leaf i from leaf i + 1.
struct Bvh {
  /// Marks a child that is a leaf.
  static constexpr Index kLeaf = 0x80000000u;
  /// The bits of a Morton code, and of the index that breaks ties.
  static constexpr int kDepth = 63 + 32;

  struct alignas(16) Node {
    Box3f boxes[2];
    Index children[2];
    /// The leaves below.
    Index first, last;
  };

  Buffer<Node> nodes;
  Buffer<Triangle3f> leaves;
  /// For each leaf, its triangle.
  Buffer<Index> triangleOf;
  /// kNone when there are no triangles.
  Index root = kNone;

  /// `box` need only be roughly the triangles': it spaces the Morton codes.
  static Bvh of(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles, Box3f box);
  /// Over the Surface, in its frame.
  static Bvh build(Exec& exec, const Mesh& mesh);

  /// Calls visit(leaf) for the leaves from `firstLeaf` on whose boxes, and all above them, pass wanted(box).
  /// A tree's only leaf is visited untested.
  template <class Wanted, class Visit>
  ML_DEVICE void forEachLeaf(const Wanted& wanted, const Visit& visit, Index firstLeaf = 0) const {
    if (root == kNone || firstLeaf >= leaves.size()) return;
    Index pending[kDepth];
    int depth = 0;
    for (Index at = root;;) {
      if (at & kLeaf) {
        visit(at & ~kLeaf);
      } else {
        const Node node = nodes[at];
        const bool left = at >= firstLeaf && wanted(node.boxes[0]), right = wanted(node.boxes[1]);
        if (left && right) pending[depth++] = node.children[1];
        if (left || right) {
          at = left ? node.children[0] : node.children[1];
          continue;
        }
      }
      if (depth == 0) return;
      at = pending[--depth];
    }
  }

  /// A search for the least of something, nearer boxes first. bound(box) is a lower bound on what the box
  /// holds, and visit(leaf) lowers `least` when it finds better.
  template <class Bound, class Visit>
  ML_DEVICE void search(const float& least, const Bound& bound, const Visit& visit) const {
    if (root == kNone) return;
    struct alignas(8) Pending {
      Index at;
      float bound;
    } pending[kDepth];
    int depth = 0;
    for (Index at = root;;) {
      if (at & kLeaf) {
        visit(at & ~kLeaf);
      } else {
        const Node node = nodes[at];
        Pending near{node.children[0], bound(node.boxes[0])}, far{node.children[1], bound(node.boxes[1])};
        if (far.bound < near.bound) exchange(near, far);
        if (far.bound < least) pending[depth++] = far;
        if (near.bound < least) {
          at = near.at;
          continue;
        }
      }
      do {
        if (depth == 0) return;
      } while (pending[--depth].bound >= least);
      at = pending[depth].at;
    }
  }

  struct Closest {
    float squaredDistance;
    /// kNone when nothing is within reach.
    Index leaf;
    Vec3f point;
  };

  /// `hint` is a leaf that is likely to be near, such as a neighbouring query's answer.
  ML_DEVICE Closest closestTo(Vec3f query, float squaredReach = kInfinity, Index hint = kNone) const {
    Closest best{squaredReach, kNone, query};
    const auto visit = [&](Index leaf) {
      const Vec3f point = leaves[leaf].closestTo(query);
      const float squared = squaredLength(point - query);
      if (squared < best.squaredDistance) best = {squared, leaf, point};
    };
    if (hint != kNone) visit(hint);
    search(best.squaredDistance, [&](const Box3f& box) { return box.squaredDistanceTo(query); }, visit);
    return best;
  }
};

/// The points' indices along a Morton curve through `box`. Queries made in this order share their paths.
Buffer<Index> coherentOrder(Exec& exec, const Buffer<Vec3f>& points, Box3f box);

}  // namespace meshlens::ML_BACKEND
