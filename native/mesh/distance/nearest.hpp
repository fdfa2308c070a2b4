// The nearest point of a surface, for queries that are many triangles away from it.
//
// A box around a slanting patch sticks out from it by about the patch's width. So from a distance of n
// triangles, some multiple of n boxes seem nearer than the nearest triangle, and all must be opened. A disc
// that lies along the patch sticks out only as far as the patch bends, and leaves a few at each level.
//
// Neighbouring queries have nearly the same candidates, so a CPU takes a *bundle* of them through the tree
// together, each in a lane of its vector registers.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// A flat cylinder.
struct alignas(16) Disc {
  Vec3f centre;
  float radius;
  Vec3f axis;
  float halfHeight;

  ML_DEVICE float squaredDistanceTo(Vec3f point) const {
    const float height = dot(point - centre, axis);
    const float above = max(std::fabs(height) - halfHeight, 0.0f),
                beside = max(length(point - centre - axis * height) - radius, 0.0f);
    return above * above + beside * beside;
  }
};

/// The Bvh, with a disc beside each box. Of leaves that are equally near it finds the first, so that the
/// order of the search does not matter.
struct Nearest {
  static constexpr size_t kBundle = kBackend == Backend::cpu ? 16 : 1;

  Bvh bvh;
  /// For each node, its two children's.
  Buffer<Disc> discs;

  /// The mesh must have faces.
  static Nearest build(Exec& exec, const Mesh& mesh);

  /// The squared distance within which a bound may still hide something as near as `squared`, after rounding.
  ML_DEVICE static float reachOf(float squared) {
    const float reach = std::sqrt(squared) * (1 + 0x1p-19f) + 1e-6f;
    return reach * reach;
  }
  /// From further away, that allowance would take in much of the mesh.
  ML_DEVICE static bool isFar(Vec3f query) { return largestComponent(absolute(query)) > 256; }

  ML_DEVICE Bvh::Closest to(Vec3f query) const {
    if (isFar(query)) return bvh.closestTo(query);
    Bvh::Closest best{kInfinity, kNone, query};
    float reach = kInfinity;
    struct alignas(8) Pending {
      Index at;
      float bound;
    } pending[Bvh::kDepth];
    int depth = 0;
    for (Index at = bvh.root;;) {
      if (at & Bvh::kLeaf) {
        const Index leaf = at & ~Bvh::kLeaf;
        const Vec3f point = bvh.leaves[leaf].closestTo(query);
        const float squared = squaredLength(point - query);
        if (squared < best.squaredDistance || (squared == best.squaredDistance && leaf < best.leaf))
          best = {squared, leaf, point}, reach = reachOf(squared);
      } else {
        const Bvh::Node node = bvh.nodes[at];
        Pending near{node.children[0], node.boxes[0].squaredDistanceTo(query)},
            far{node.children[1], node.boxes[1].squaredDistanceTo(query)};
        if (near.bound < reach) near.bound = max(near.bound, discs[size_t{2} * at].squaredDistanceTo(query));
        if (far.bound < reach) far.bound = max(far.bound, discs[size_t{2} * at + 1].squaredDistanceTo(query));
        if (far.bound < near.bound) exchange(near, far);
        if (far.bound < reach) pending[depth++] = far;
        if (near.bound < reach) {
          at = near.at;
          continue;
        }
      }
      do {
        if (depth == 0) return best;
      } while (pending[--depth].bound >= reach);
      at = pending[depth].at;
    }
  }

  /// The same as `to`, for kBundle queries. On the CPU alone.
  void toBundle(const Vec3f* queries, Bvh::Closest* found) const;
};

/// Calls take(i, closest) for the query queryAt(i), for each i below `count`. This is quickest where each
/// kBundle queries in a row lie close together.
template <class QueryAt, class Take>
void forEachNearest(Exec& exec, const Nearest& nearest, size_t count, QueryAt queryAt, Take take) {
#ifdef __CUDACC__
  exec.forEach(count, [=] ML_DEVICE(size_t i) { take(i, nearest.to(queryAt(i))); });
#else
  exec.forEach(divideUp(count, Nearest::kBundle), [&](size_t bundle) {
    const size_t first = bundle * Nearest::kBundle;
    Vec3f queries[Nearest::kBundle];
    Bvh::Closest found[Nearest::kBundle];
    for (size_t lane = 0; lane < Nearest::kBundle; ++lane)
      queries[lane] = queryAt(min(first + lane, count - 1));
    nearest.toBundle(queries, found);
    for (size_t lane = 0; lane < min(Nearest::kBundle, count - first); ++lane)
      take(first + lane, found[lane]);
  });
#endif
}

}  // namespace meshlens::ML_BACKEND
