// A square texture with a place for each triangle. Two triangles share a square cell, whose side is a power
// of two that follows their size. Laid along a Z-order curve from the largest down, such cells leave no gaps.
#pragma once

#include <optional>

#include "core/bits.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

struct Atlas {
  /// Texels between a triangle and its cell's edge, and from its long side to the cell's diagonal, so that
  /// filtering never reaches another triangle's texels.
  static constexpr float kMargin = 1, kShortening = 4;
  /// In texels. A smaller cell would be all margin, and a larger texture does not load on every device.
  static constexpr Index kLeastSide = 8, kMostSize = 4096;

  Index size;
  /// Where each cell starts along the curve, and then where the last ends.
  Buffer<Index> starts;
  /// Two for each cell: the corner that takes the right angle. The very last may be kNone.
  Buffer<Index> corners;

  /// With about `texels` texels, or more if the triangles need them. Empty when they are too many.
  static std::optional<Atlas> of(Exec& exec, const Surface& surface, double texels);

  /// A place on the curve has x in its even bits and y in its odd ones.
  ML_DEVICE static Index evenBits(Index bits) {
    bits &= 0x55555555u;
    bits = (bits | bits >> 1) & 0x33333333u;
    bits = (bits | bits >> 2) & 0x0f0f0f0fu;
    bits = (bits | bits >> 4) & 0x00ff00ffu;
    return (bits | bits >> 8) & 0xffffu;
  }

  /// A triangle in texels: its right angle, from which its next corner lies `leg` along x and its previous
  /// one `leg` along y.
  struct Place {
    float x, y, leg;
  };
  ML_DEVICE Index sideOf(Index cell) const { return 1u << bitsFor(starts[cell + 1] - starts[cell]) / 2; }
  ML_DEVICE Place placeOf(Index half) const {
    const float side = sideOf(half / 2), inset = half % 2 ? side - kMargin : kMargin;
    return {evenBits(starts[half / 2]) + inset, evenBits(starts[half / 2] >> 1) + inset,
            half % 2 ? kShortening - side : side - kShortening};
  }
};

}  // namespace meshlens::ML_BACKEND
