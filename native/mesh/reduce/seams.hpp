#pragma once

#include "mesh/reduce/draft.hpp"

namespace meshlens::ML_BACKEND {

/// How the look of the surface jumps between two corners at one vertex. Normals do not count: where they
/// break, so does the shape, unless every face is shaded flat.
struct Jump {
  /// Less than this is the rounding of values that were blended.
  static constexpr float kRounding = 1e-6f;
  /// A step in colour whose square is this, about a third of one channel, is a plain edge to the eye.
  static constexpr float kPlainColour = 0.1f;

  bool inRegion;
  /// The largest in any coordinate.
  float inUv = 0;
  /// Squared.
  float inColour = 0;

  ML_DEVICE Jump(const Wedges& wedges, Index corner, Index other)
      : inRegion(wedges.regionAt(corner) != wedges.regionAt(other)) {
    const float *mine = wedges.valuesOf(wedges.at(corner)), *theirs = wedges.valuesOf(wedges.at(other));
    for (int channel = 0; channel < wedges.colourEnd && mine != theirs; ++channel) {
      const float difference = std::fabs(mine[channel] - theirs[channel]);
      if (!(difference > kRounding)) continue;
      if (channel < wedges.uvEnd)
        inUv = max(inUv, difference);
      else
        inColour += difference * difference;
    }
  }

  /// From 0 for no seam to 1 for a whole one.
  ML_DEVICE float strength() const { return inRegion || inUv > 0 ? 1 : min(inColour / kPlainColour, 1.0f); }
};

}  // namespace meshlens::ML_BACKEND
