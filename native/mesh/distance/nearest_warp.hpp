// Nearest::toBundle on a GPU. The warp opens whatever any of its threads wants, so all load the same node.
#pragma once

#include "mesh/distance/nearest.hpp"

namespace meshlens::cuda {

/// Node::squaredDistanceTo for four children, in loads of sixteen bytes. All eight would take too many
/// registers.
ML_DEVICE inline float4 boundsOfHalf(const Nearest::Node& node, int half, Vec3f query) {
  const auto load = [&](const float* row) { return __ldg(reinterpret_cast<const float4*>(row) + half); };
  float4 sum{0, 0, 0, 0};
  for (int k = 0; k < 3; ++k) {
    const float4 x = load(node.axes[k][0]), y = load(node.axes[k][1]), z = load(node.axes[k][2]);
    const float4 middle = load(node.middles[k]), width = load(node.halfWidths[k]);
    const auto add = [&](float& total, Vec3f axis, float centre, float halfWidth) {
      const float gap = fmaxf(0, fabsf(boundingDot(axis, query, -centre)) - halfWidth);
      total = fmaf(gap, gap, total);
    };
    add(sum.x, {x.x, y.x, z.x}, middle.x, width.x);
    add(sum.y, {x.y, y.y, z.y}, middle.y, width.y);
    add(sum.z, {x.z, y.z, z.z}, middle.z, width.z);
    add(sum.w, {x.w, y.w, z.w}, middle.w, width.w);
  }
  return sum;
}

ML_DEVICE inline Bvh::Closest Nearest::toBundle(Vec3f query, Index hint) const {
  constexpr uint32_t kWarp = ~0u;
  /// The children's order is that of this thread, which is in the middle of a tile.
  constexpr int kLeader = 13;
  const bool isAsking = !std::isnan(query.x);
  if (!isAsking) query = {0, 0, 0};
  Bvh::Closest best{kInfinity, 0, query};
  // A thread with a negative reach wants nothing, but still votes.
  float reach = isAsking && !isFar(query) ? kInfinity : -1;
  // Slots and depth are the same in all threads. The hint is the first pack, and the root waits behind it.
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
    if (!__any_sync(kWarp, next.bound < reach)) continue;
    const Index slot = next.slot;
    at = slot == kNone ? 0 : nodes[slot / kWidth].children[slot % kWidth];
    const int packSize = slot == kNone ? 0 : nodes[slot / kWidth].packSizes[slot % kWidth];
    if (packSize > 0) {
      for (int k = 0; k < packSize; ++k) open |= uint32_t{mayBeWithin(reach, bvh.leaves[at + k], query)} << k;
      if (!(next.bound < reach)) open = 0;
      continue;
    }
    isTooDeep = depth + kWidth > kMostPending;
    if (isTooDeep) break;
    Pending nearest{kNone, 0};
    float nearestToLeader = 0;
#pragma unroll 1
    for (int half = 0; half < 2; ++half) {
      const float4 bounds = boundsOfHalf(nodes[at], half, query);
      const auto offer = [&](int child, float bound) {
        if (__ballot_sync(kWarp, bound < reach) == 0) return;
        const float toLeader = __shfl_sync(kWarp, bound, kLeader);
        Pending other{at * kWidth + 4 * half + child, bound};
        if (nearest.slot == kNone || toLeader < nearestToLeader)
          exchange(other, nearest), nearestToLeader = toLeader;
        if (other.slot != kNone) pending[depth++] = other;
      };
      offer(0, bounds.x), offer(1, bounds.y), offer(2, bounds.z), offer(3, bounds.w);
    }
    if (nearest.slot != kNone) pending[depth++] = nearest;
  }
  return isAsking && (isTooDeep || isFar(query)) ? bvh.closestTo(query) : best;
}

}  // namespace meshlens::cuda
