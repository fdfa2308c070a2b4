// The nearest point of a surface, for queries that are many triangles away from it.
//
// An upright box around a slanting patch sticks out from it by about the patch's width. So from a distance of
// n triangles, some multiple of n boxes seem nearer than the nearest triangle, and all must be opened. A box
// that lies along the patch sticks out only as far as the patch bends, and leaves a few at each level.
//
// A node has eight such boxes. At the bottom, each holds a *pack* of up to eight triangles. Neighbouring
// queries have nearly the same candidates, so a CPU takes a *bundle* of them through the tree together, each
// in a lane of its vector registers.
#pragma once

#include "core/bits.hpp"
#include "mesh/bvh.hpp"
#include "mesh/distance/tuning.hpp"

namespace meshlens::ML_BACKEND {

/// The Bvh's leaves, under a wider tree of oriented boxes. Of leaves that are equally near it finds the
/// first, so that the order of the search does not matter.
struct Nearest {
  static constexpr int kWidth = 8;
  /// On a GPU, a warp.
  static constexpr int kBundle = kBackend == Backend::cpu ? 8 : 32;

  /// The index of a node times kWidth, plus that of its child, is a *slot*.
  struct alignas(32) Node {
    float axes[3][3][kWidth];
    /// Along each axis. A box that holds nothing has its middle at infinity.
    float middles[3][kWidth], halfWidths[3][kWidth];
    /// A node, or a pack's first leaf.
    Index children[kWidth];
    /// 0 for a child that is no pack.
    uint8_t packSizes[kWidth];

    ML_DEVICE Vec3f axis(int k, int child) const {
      return {axes[k][0][child], axes[k][1][child], axes[k][2][child]};
    }
    ML_DEVICE float squaredDistanceTo(Vec3f point, int child) const {
      const auto gap = [&](int k) {
        return max(std::fabs(dot(axis(k, child), point) - middles[k][child]) - halfWidths[k][child], 0.0f);
      };
      return squaredLength(Vec3f{gap(0), gap(1), gap(2)});
    }
  };

  Bvh bvh;
  /// The root is first.
  Buffer<Node> nodes;

  /// The mesh must have faces.
  static Nearest build(Exec& exec, const Mesh& mesh);

  /// The squared distance within which a bound may still hide something as near as `squared`, after rounding.
  ML_DEVICE static float reachOf(float squared, Vec3f query) {
    const float reach = std::sqrt(squared) * (1 + 0x1p-20f) + largestComponent(absolute(query)) * 0x1p-21f;
    return reach * reach + 0x1p-126f;
  }
  /// From further away, that allowance would take in much of the mesh.
  ML_DEVICE static bool isFar(Vec3f query) { return largestComponent(absolute(query)) > 256; }

  /// A triangle is no nearer than its nearest corner is along the line to its centroid. From afar that is
  /// nearly its distance, at a fifth of the cost.
  ML_DEVICE static bool mayBeWithin(float reach, const Triangle3f& triangle, Vec3f query) {
    const Vec3f a = triangle.a - query, b = triangle.b - query, c = triangle.c - query, line = a + b + c;
    const float squared = squaredLength(line);
    const float along = min(dot(a, line), min(dot(b, line), dot(c, line))) - squared * 0x1p-22f;
    return !(along * std::fabs(along) > reach * squared);
  }

  /// A normal is worked out at the first corner. At a needle's point, it would be mostly rounding.
  ML_DEVICE Triangle3f fromBluntCorner(Index leaf) const {
    const auto [a, b, c] = bvh.leaves[leaf];
    return 64 * squaredLength(c - b) < squaredLength(c - a) ? Triangle3f{b, c, a} : Triangle3f{a, b, c};
  }

  /// `hint` is a leaf that is likely to be near, such as a neighbouring query's answer.
  ML_DEVICE Bvh::Closest to(Vec3f query, Index hint = 0) const {
    Bvh::Closest best{kInfinity, 0, query};
    float reach = kInfinity;
    struct alignas(8) Pending {
      Index slot;
      float bound;
    } pending[kMostPending];
    // The hint is the first pack, and the root waits behind it.
    pending[0] = {kNone, 0};
    int depth = 1, packSize = 1;
    for (Index at = hint;;) {
      uint64_t open = 0;
      for (int k = 0; k < packSize; ++k) open |= uint64_t{mayBeWithin(reach, bvh.leaves[at + k], query)} << k;
      for (; open != 0; open &= open - 1) {
        const Index leaf = at + bitsFor(open & -open) - 1;
        const Vec3f point = fromBluntCorner(leaf).closestTo(query);
        const float squared = squaredLength(point - query);
        if (squared < best.squaredDistance || (squared == best.squaredDistance && leaf < best.leaf))
          best = {squared, leaf, point}, reach = reachOf(squared, query);
      }
      // A warp's threads all go on to their next packs before any is opened.
      for (;;) {
        do {
          if (depth == 0) return best;
        } while (pending[--depth].bound >= reach);
        const Index slot = pending[depth].slot;
        at = slot == kNone ? 0 : nodes[slot / kWidth].children[slot % kWidth];
        packSize = slot == kNone ? 0 : nodes[slot / kWidth].packSizes[slot % kWidth];
        if (packSize > 0) break;
        if (depth + kWidth > kMostPending || isFar(query)) return bvh.closestTo(query);
        const Node node = nodes[at];
        Pending nearest{kNone, kInfinity};
        for (int child = 0; child < kWidth; ++child) {
          Pending other{at * kWidth + child, node.squaredDistanceTo(query, child)};
          if (other.bound < nearest.bound) exchange(other, nearest);
          if (other.bound < reach) pending[depth++] = other;
        }
        if (nearest.bound < reach) pending[depth++] = nearest;
      }
    }
  }

  /// The same as `to`, for kBundle queries, with the leaves in `found` as hints. On the CPU alone.
  void toBundle(const Vec3f* queries, Bvh::Closest* found) const;

  /// Enough for twelve full levels. A search that needs more starts again in the Bvh.
  static constexpr int kMostPending = 88;
};

/// Queries are made in *runs* of this many bundles, each of which takes its hints from the last.
inline constexpr int kBundlesInRun = 8;

/// Calls take(i, closest) for the query queryAt(i), for each i below `count`, except where its x is NaN. This
/// is quickest where queries lie close to the others of their bundle, and to those of the bundle before.
template <class QueryAt, class Take>
void forEachNearest(Exec& exec, const Nearest& nearest, size_t count, QueryAt queryAt, Take take) {
  constexpr size_t kBundle = Nearest::kBundle, kRun = kBundle * kBundlesInRun;
#ifdef __CUDACC__
  const bool hinted = tuning("ML_HINT", 1);
  exec.forEach(divideUp(count, kRun) * kBundle, [=] ML_DEVICE(size_t thread) {
    const size_t first = thread / kBundle * kRun + thread % kBundle;
    Index hint = 0;
    for (size_t i = first; i < count && i < first + kRun; i += kBundle) {
      const Vec3f query = queryAt(i);
      if (std::isnan(query.x)) continue;
      const Bvh::Closest closest = nearest.to(query, hint);
      take(i, closest);
      if (hinted) hint = closest.leaf;
    }
  });
#else
  exec.forEach(divideUp(count, kRun), [&](size_t run) {
    Bvh::Closest found[kBundle] = {};
    for (size_t first = run * kRun; first < min(count, (run + 1) * kRun); first += kBundle) {
      Vec3f queries[kBundle];
      for (size_t lane = 0; lane < kBundle; ++lane)
        queries[lane] = first + lane < count ? queryAt(first + lane) : Vec3f{NAN, 0, 0};
      exec.job.throwIfCancelled();
      nearest.toBundle(queries, found);
      for (size_t lane = 0; lane < kBundle; ++lane) {
        if (!std::isnan(queries[lane].x)) take(first + lane, found[lane]);
      }
    }
  });
#endif
}

}  // namespace meshlens::ML_BACKEND
