// Values between three wedges.
#pragma once

#include "mesh/reduce/draft.hpp"

namespace meshlens::ML_BACKEND {

/// About the nearest value, so that equal values stay equal, and NaN does not spread.
ML_DEVICE inline float blendOf(const Wedges& old, Triangle from, Vec3f weights, int channel) {
  const float base = old.valuesOf(from[largestAxis(weights)])[channel];
  float change = 0;
  for (int k = 0; k < 3; ++k) change += weights[k] * (old.valuesOf(from[k])[channel] - base);
  return std::fabs(change) < kInfinity ? base + change : base;
}

ML_DEVICE inline void blendSkin(const Wedges& old, Triangle from, Vec3f weights, float* values) {
  if (old.influences == 0) return;
  const Influences of[3] = {old.influencesOf(from.x), old.influencesOf(from.y), old.influencesOf(from.z)};
  blendInfluences(of, weights, values + old.morphEnd, values + old.morphEnd + old.influences);
}

/// Gives `wedge` of `result` all its values. Labels come from the nearest of the three.
ML_DEVICE inline void blend(const Wedges& old, Triangle from, Vec3f weights, const Wedges& result,
                            Index wedge) {
  result.sourceCorner[wedge] = old.sourceCorner[from[largestAxis(weights)]];
  for (int channel = 0; channel < old.width; ++channel)
    result.valuesOf(wedge)[channel] = blendOf(old, from, weights, channel);
  blendSkin(old, from, weights, result.valuesOf(wedge));
}

}  // namespace meshlens::ML_BACKEND
