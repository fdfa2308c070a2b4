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

/// dot(a, b) + addend, for bounds alone: a GPU rounds it differently, in three steps instead of six.
ML_DEVICE inline float boundingDot(Vec3f a, Vec3f b, float addend = -0.0f) {
#ifdef __CUDA_ARCH__
  return fmaf(a.x, b.x, fmaf(a.y, b.y, fmaf(a.z, b.z, addend)));
#else
  return dot(a, b) + addend;
#endif
}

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
        return max(0.0f, std::fabs(boundingDot(axis(k, child), point, -middles[k][child])) - halfWidths[k][child]);
      };
      const Vec3f gaps{gap(0), gap(1), gap(2)};
      return boundingDot(gaps, gaps);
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
    const float squared = boundingDot(line, line);
    const float along = min(boundingDot(a, line), min(boundingDot(b, line), boundingDot(c, line))) - squared * 0x1p-22f;
    return !(along * std::fabs(along) > reach * squared);
  }

  /// `hint` is a leaf that is likely to be near, such as a neighbouring query's answer.
  template <int kMode = 0>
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
      uint32_t open = 0;
      for (int k = 0; k < packSize; ++k) open |= uint32_t{mayBeWithin(reach, bvh.leaves[at + k], query)} << k;
      for (; open != 0; open &= open - 1) {
        const Index leaf = at + bitsFor(open & -open) - 1;
        const Vec3f point = bvh.leaves[leaf].closestTo(query);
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
        Pending nearest{kNone, kInfinity};
        const auto offer = [&](int child, float bound) {
          Pending other{at * kWidth + child, bound};
          if (other.bound < nearest.bound) exchange(other, nearest);
          if (other.bound < reach) pending[depth++] = other;
        };
        if constexpr (kMode == 0) {
          const Node node = nodes[at];
          for (int child = 0; child < kWidth; ++child) offer(child, node.squaredDistanceTo(query, child));
        } else {
#ifdef __CUDACC__
#pragma unroll 1
          for (int half = 0; half < 2; ++half) {
            const float4 bounds = boundsOfFour(at, half, query);
            offer(4 * half, bounds.x), offer(4 * half + 1, bounds.y), offer(4 * half + 2, bounds.z), offer(4 * half + 3, bounds.w);
          }
#endif
        }
        if (nearest.bound < reach) pending[depth++] = nearest;
      }
    }
  }

#ifdef __CUDACC__
  ML_DEVICE float4 boundsOfFour(Index at, int half, Vec3f query) const {
    const float4* rows = reinterpret_cast<const float4*>(&nodes[at]) + half;
    float4 sum{0, 0, 0, 0};
    for (int k = 0; k < 3; ++k) {
      const float4 x = __ldg(rows + 6 * k), y = __ldg(rows + 6 * k + 2), z = __ldg(rows + 6 * k + 4);
      const float4 middle = __ldg(rows + 18 + 2 * k), width = __ldg(rows + 24 + 2 * k);
      const auto add = [&](float& total, Vec3f axis, float centre, float halfWidth) {
        const float gap = fmaxf(0, fabsf(boundingDot(axis, query, -centre)) - halfWidth);
        total = fmaf(gap, gap, total);
      };
      add(sum.x, {x.x, y.x, z.x}, middle.x, width.x), add(sum.y, {x.y, y.y, z.y}, middle.y, width.y);
      add(sum.z, {x.z, y.z, z.z}, middle.z, width.z), add(sum.w, {x.w, y.w, z.w}, middle.w, width.w);
    }
    return sum;
  }

  /// A whole warp takes one way through the tree. Threads that are not `isAsking` only keep the others company.
  ML_DEVICE Bvh::Closest byWarp(Vec3f query, Index hint, bool isAsking) const {
    constexpr uint32_t kAll = ~0u;
    Bvh::Closest best{kInfinity, 0, query};
    float reach = isAsking && !isFar(query) ? kInfinity : -1;
    struct alignas(8) Pending {
      Index slot;
      float bound;
    } pending[kMostPending];
    pending[0] = {kNone, 0};
    int depth = 1;
    uint32_t open = reach > 0;
    bool isTooDeep = false;
    for (Index at = hint;;) {
      for (; open != 0; open &= open - 1) {
        const Index leaf = at + __ffs(open) - 1;
        const Vec3f point = bvh.leaves[leaf].closestTo(query);
        const float squared = squaredLength(point - query);
        if (squared < best.squaredDistance || (squared == best.squaredDistance && leaf < best.leaf))
          best = {squared, leaf, point}, reach = reachOf(squared, query);
      }
      if (depth == 0) break;
      const Pending next = pending[--depth];
      if (!__any_sync(kAll, next.bound < reach)) continue;
      const Index slot = next.slot;
      at = slot == kNone ? 0 : nodes[slot / kWidth].children[slot % kWidth];
      const int packSize = slot == kNone ? 0 : nodes[slot / kWidth].packSizes[slot % kWidth];
      if (packSize > 0) {
        for (int k = 0; k < packSize; ++k) open |= uint32_t{mayBeWithin(reach, bvh.leaves[at + k], query)} << k;
        if (!(next.bound < reach)) open = 0;
        continue;
      }
      if (depth + kWidth > kMostPending) {
        isTooDeep = true;
        break;
      }
      Pending nearest{kNone, 0};
      float nearestKey = 0;
#pragma unroll 1
      for (int half = 0; half < 2; ++half) {
        const float4 bounds = boundsOfFour(at, half, query);
        const auto offer = [&](int child, float bound) {
          const uint32_t wanting = __ballot_sync(kAll, bound < reach);
          if (wanting == 0) return;
          const float key = __shfl_sync(kAll, bound, 13);
          Pending other{at * kWidth + 4 * half + child, bound};
          if (nearest.slot == kNone || key < nearestKey) exchange(other, nearest), nearestKey = key;
          if (other.slot != kNone) pending[depth++] = other;
        };
        offer(0, bounds.x), offer(1, bounds.y), offer(2, bounds.z), offer(3, bounds.w);
      }
      if (nearest.slot != kNone) pending[depth++] = nearest;
    }
    return isAsking && (isTooDeep || isFar(query)) ? bvh.closestTo(query) : best;
  }

  /// Eight neighbouring threads have one query, and each takes one child of a node, or one leaf of a pack.
  ML_DEVICE Bvh::Closest byTeam(Vec3f query, Index hint) const {
    constexpr int kMostLevels = 24;
    const int member = threadIdx.x % kWidth;
    const uint32_t team = 0xffu << (threadIdx.x & 24);
    const auto leastOf = [&](uint32_t value) {
      for (int step = 1; step < kWidth; step *= 2) value = min(value, __shfl_xor_sync(team, value, step));
      return value;
    };
    struct alignas(8) Child {
      /// The bound, rounded down, with the member in its last three bits.
      uint32_t key;
      Index node;
    } above[kMostLevels], own{kNone, 0};
    uint32_t least = kNone, reach = 0;
    Index leaf = 0;
    int depth = 0, packSize = 1;
    bool isOpened = false, isLost = isFar(query);
    for (Index at = hint; !isLost;) {
      const Index tried = at + min(member, packSize - 1);
      const uint32_t squared = __float_as_uint(squaredLength(bvh.leaves[tried].closestTo(query) - query));
      if (squared < least || (squared == least && tried < leaf)) least = squared, leaf = tried;
      reach = __float_as_uint(reachOf(__uint_as_float(leastOf(least)), query));
      for (packSize = 0; packSize == 0;) {
        at = 0;
        if (isOpened) {
          uint32_t key = leastOf(own.key);
          while (key >= reach && depth > 1) own = above[--depth], key = leastOf(own.key);
          if (key >= reach) break;
          if (key == own.key) own.key = kNone;
          at = nodes[own.node].children[key % kWidth], packSize = nodes[own.node].packSizes[key % kWidth];
          if (packSize > 0) break;
        }
        if ((isLost = depth == kMostLevels)) break;
        isOpened = true;
        above[depth++] = own;
        own = {(__float_as_uint(nodes[at].squaredDistanceTo(query, member)) & ~7u) | member, at};
      }
      if (packSize == 0) break;
    }
    if (isLost) return bvh.closestTo(query);
    const uint32_t squared = leastOf(least);
    leaf = leastOf(least == squared ? leaf : kNone);
    return {__uint_as_float(squared), leaf, bvh.leaves[leaf].closestTo(query)};
  }
#endif

  /// The same as `to`, for kBundle queries, with the leaves in `found` as hints. On the CPU alone.
  void toBundle(const Vec3f* queries, Bvh::Closest* found) const;

  /// Enough for twelve full levels. A search that needs more starts again in the Bvh.
  static constexpr int kMostPending = 88;
};

/// Queries are made in *runs* of this many bundles, each of which takes its hints from the last.
inline constexpr int kBundlesInRun = 8;

#ifdef __CUDACC__
template <int kMode, class QueryAt, class Take>
struct NearestRun {
  Nearest nearest;
  size_t count;
  QueryAt queryAt;
  Take take;

  ML_DEVICE void operator()(size_t thread) const {
    constexpr size_t kBundle = Nearest::kBundle, kRun = kBundle * kBundlesInRun;
    const size_t searcher = kMode == 3 ? thread / 8 : thread;
    const size_t first = searcher / kBundle * kRun + searcher % kBundle;
    Index hint = 0;
    for (size_t i = first; i < first + kRun; i += kBundle) {
      const Vec3f query = i < count ? queryAt(i) : Vec3f{NAN, 0, 0};
      const bool isAsking = !std::isnan(query.x);
      if (kMode != 2 && !isAsking) continue;
      Bvh::Closest closest;
      if constexpr (kMode == 3) closest = nearest.byTeam(query, hint);
      else if constexpr (kMode == 2) closest = nearest.byWarp(isAsking ? query : Vec3f{0, 0, 0}, hint, isAsking);
      else closest = nearest.template to<kMode>(query, hint);
      if (isAsking && (kMode != 3 || thread % 8 == 0)) take(i, closest);
      if (isAsking) hint = closest.leaf;
    }
  }
};

template <int kBlocks, class Kernel>
__global__ void __launch_bounds__(128, kBlocks) cappedKernel(size_t count, const Kernel kernel) {
  const size_t i = size_t{blockIdx.x} * 128 + threadIdx.x;
  if (i < count) kernel(i);
}
#endif

/// Calls take(i, closest) for the query queryAt(i), for each i below `count`, except where its x is NaN. This
/// is quickest where queries lie close to the others of their bundle, and to those of the bundle before.
template <bool kTuned = false, class QueryAt, class Take>
void forEachNearest(Exec& exec, const Nearest& nearest, size_t count, QueryAt queryAt, Take take) {
  constexpr size_t kBundle = Nearest::kBundle, kRun = kBundle * kBundlesInRun;
#ifdef __CUDACC__
  const size_t threads = divideUp(count, kRun) * kBundle;
  const int mode = kTuned ? tuning("ML_NEAR", 1) : 1;
  if (mode == 1) exec.forEach(threads, NearestRun<1, QueryAt, Take>{nearest, count, queryAt, take});
  if constexpr (kTuned) {
    if (mode == 0) exec.forEach(threads, NearestRun<0, QueryAt, Take>{nearest, count, queryAt, take});
    if (mode == 2) exec.forEach(threads, NearestRun<2, QueryAt, Take>{nearest, count, queryAt, take});
    if (mode == 3) exec.forEach(8 * threads, NearestRun<3, QueryAt, Take>{nearest, count, queryAt, take});
    if (mode == 4)
      cappedKernel<8><<<divideUp(threads, 128), 128, 0, stream()>>>(threads, NearestRun<1, QueryAt, Take>{nearest, count, queryAt, take});
  }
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
