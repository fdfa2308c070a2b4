// The nearest point of a surface, for queries that are many triangles away from it.
//
// A box around a slanting patch sticks out from it by about the patch's width. So from a distance of n
// triangles, some multiple of n boxes seem nearer than the nearest triangle, and all must be opened. A disc
// that lies along the patch sticks out only as far as the patch bends, and leaves a few at each level.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// A flat cylinder.
struct alignas(16) Disc {
  Vec3f centre;
  float radius;
  Vec3f axis;
  float halfHeight;

  /// A little less, so that rounding never makes it too much.
  ML_DEVICE float squaredDistanceTo(Vec3f point) const {
    const float height = dot(point - centre, axis);
    const float above = max(std::fabs(height) - halfHeight, 0.0f),
                beside = max(length(point - centre - axis * height) - radius, 0.0f);
    return (above * above + beside * beside) * (1 - 0x1p-18f);
  }
};

/// The Bvh, with a disc around each node. It finds the same distances as Bvh::closestTo.
struct Nearest {
  Bvh bvh;
  Buffer<Disc> discs;

  static Nearest build(Exec& exec, const Mesh& mesh);

  ML_DEVICE Bvh::Closest to(Vec3f query, Index hint = kNone) const {
    Bvh::Closest best{kInfinity, kNone, query};
    const auto visit = [&](Index leaf) {
      const Vec3f point = bvh.leaves[leaf].closestTo(query);
      const float squared = squaredLength(point - query);
      if (squared < best.squaredDistance) best = {squared, leaf, point};
    };
    struct alignas(8) Pending {
      Index at;
      float bound;
    } pending[Bvh::kDepth];
    const auto childOf = [&](const Bvh::Node& node, int side) {
      Pending child{node.children[side], node.boxes[side].squaredDistanceTo(query)};
      if (child.bound < best.squaredDistance && !(child.at & Bvh::kLeaf))
        child.bound = max(child.bound, discs[child.at].squaredDistanceTo(query));
      return child;
    };

    if (hint != kNone) visit(hint);
    int depth = 0;
    for (Index at = bvh.root;;) {
      if (at & Bvh::kLeaf) {
        visit(at & ~Bvh::kLeaf);
      } else {
        const Bvh::Node node = bvh.nodes[at];
        Pending near = childOf(node, 0), far = childOf(node, 1);
        if (far.bound < near.bound) exchange(near, far);
        if (far.bound < best.squaredDistance) pending[depth++] = far;
        if (near.bound < best.squaredDistance) {
          at = near.at;
          continue;
        }
      }
      do {
        if (depth == 0) return best;
      } while (pending[--depth].bound >= best.squaredDistance);
      at = pending[depth].at;
    }
  }
};

}  // namespace meshlens::ML_BACKEND
