// The order of a tree's leaves, from which its shape follows.
#pragma once

#include "core/morton.hpp"
#include "core/triangle.hpp"
#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {

ML_DEVICE inline Triangle3f cornersOf(const Buffer<Vec3f>& points, Triangle v) {
  return {points[v.x], points[v.y], points[v.z]};
}

struct LeafOrder {
  Buffer<Index> triangleOf;
  /// For each leaf, either its code, or the gap between it and the next.
  Buffer<uint64_t> codes, gaps;

  /// By the triangles' centres, along `curve`.
  static LeafOrder quick(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                         MortonCurve curve);
  /// Fan by fan, and then by the place, length and direction of the longest side, in cells as fine as it
  /// takes.
  static LeafOrder thorough(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles);

  /// How unlike the next a leaf is. The tree parts its leaves at the widest gaps first.
  ML_DEVICE uint64_t gapAfter(Index leaf) const {
    return gaps.empty() ? codes[leaf] ^ codes[leaf + 1] : gaps[leaf];
  }
};

}  // namespace meshlens::ML_BACKEND
