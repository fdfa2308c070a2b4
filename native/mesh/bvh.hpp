// A bounding volume hierarchy over triangles: plain data, with one traversal for both back ends.
//
// The box of a long, slanted triangle is mostly empty, and overlaps those of thousands like it. A tree of
// such slivers, or of triangles stacked like plates, is *loose*: its leaves are ordered by direction too, and
// its nodes have oriented boxes as well.
#pragma once

#include "core/oriented_box.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Leaves are single triangles, numbered along a Morton curve. Node i parts leaf i from leaf i + 1.
struct Bvh {
  /// Marks a child that is a leaf.
  static constexpr Index kLeaf = 0x80000000u;
  /// No leaf is deeper. It is the bits of a Morton code, and of the index that breaks ties.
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
  /// For each node, its place in `oriented`, or kNone where its box will do. Empty unless the tree is loose.
  Buffer<Index> orientedOf;
  Buffer<OrientedBox> oriented;

  /// `box` need only be roughly the triangles': it spaces the Morton codes.
  static Bvh of(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles, Box3f box);
  /// Over the Surface, in its frame.
  static Bvh build(Exec& exec, const Mesh& mesh);

  ML_SHARED bool isLoose() const { return !orientedOf.empty(); }

  /// Around all that is below a child of a loose tree, or null.
  ML_DEVICE const OrientedBox* orientedAround(Index child) const {
    return (child & kLeaf) || orientedOf[child] == kNone ? nullptr : &oriented[orientedOf[child]];
  }

  /// Calls visit(leaf) for the leaves from `firstLeaf` on whose boxes, and all above them, pass wanted(box).
  /// A tree's only leaf is visited untested. Oriented boxes are asked too, if `wanted` takes them.
  template <class Wanted, class Visit>
  ML_DEVICE void forEachLeaf(const Wanted& wanted, const Visit& visit, Index firstLeaf = 0) const {
    if (root == kNone || firstLeaf >= leaves.size()) return;
    Index pending[kDepth];
    int depth = 0;
    [[maybe_unused]] const bool loose = isLoose();
    for (Index at = root;;) {
      if (at & kLeaf) {
        visit(at & ~kLeaf);
      } else {
        const Node node = nodes[at];
        bool left = at >= firstLeaf && wanted(node.boxes[0]), right = wanted(node.boxes[1]);
        if constexpr (std::is_invocable_v<Wanted, OrientedBox>) {
          if (loose) [[unlikely]] {
            const auto isWanted = [&](Index child) {
              const OrientedBox* box = orientedAround(child);
              return !box || wanted(*box);
            };
            left = left && isWanted(node.children[0]);
            right = right && isWanted(node.children[1]);
          }
        }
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
  /// holds, and visit(leaf) lowers `least` when it finds better. Oriented boxes are asked too, if `bound`
  /// takes them.
  template <class Bound, class Visit>
  ML_DEVICE void search(const float& least, const Bound& bound, const Visit& visit) const {
    if (root == kNone) return;
    struct alignas(8) Pending {
      Index at;
      float bound;
    } pending[kDepth];
    int depth = 0;
    [[maybe_unused]] const bool loose = isLoose();
    for (Index at = root;;) {
      if (at & kLeaf) {
        visit(at & ~kLeaf);
      } else {
        const Node node = nodes[at];
        Pending near{node.children[0], bound(node.boxes[0])}, far{node.children[1], bound(node.boxes[1])};
        if constexpr (std::is_invocable_v<Bound, OrientedBox>) {
          if (loose) [[unlikely]] {
            const auto tightened = [&](Index child, float plain) {
              const OrientedBox* box = plain < least ? orientedAround(child) : nullptr;
              return box ? max(plain, bound(*box)) : plain;
            };
            near.bound = tightened(near.at, near.bound);
            far.bound = tightened(far.at, far.bound);
          }
        }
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
    search(best.squaredDistance, [&](const auto& box) { return box.squaredDistanceTo(query); }, visit);
    return best;
  }
};

/// The points' indices along a Morton curve through `box`. Queries made in this order share their paths.
Buffer<Index> coherentOrder(Exec& exec, const Buffer<Vec3f>& points, Box3f box);

}  // namespace meshlens::ML_BACKEND
