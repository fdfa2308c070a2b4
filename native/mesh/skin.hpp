// A skin lists a few joints at each vertex, in any order. So two vertices are compared and blended joint by
// joint, and never slot by slot.
#pragma once

#include "core/vec.hpp"

namespace meshlens {

/// The joints that pull on one vertex.
struct Influences {
  const float *joints, *weights;
  int count;

  ML_SHARED float weightOf(float joint) const {
    float weight = 0;
    for (int k = 0; k < count; ++k) weight += joints[k] == joint ? weights[k] : 0;
    return weight;
  }

  /// The weight that has to pass from one joint to another to give `other`, from 0 to 1.
  ML_SHARED float distanceTo(const Influences& other) const {
    float lost = 0;
    for (int k = 0; k < count; ++k) {
      if (weights[k] > 0) lost += max(weights[k] - other.weightOf(joints[k]), 0.0f);
    }
    return lost;
  }
};

/// Writes the heaviest joints of a blend of three vertices, with weights that sum to 1. Spare slots get
/// zeros.
ML_SHARED inline void blendInfluences(const Influences (&of)[3], Vec3f shares, float* joints,
                                      float* weights) {
  const Influences& nearest = of[largestAxis(shares)];
  const int count = nearest.count;
  bool differs = false;
  for (int i = 0; i < 3; ++i) differs |= shares[i] != 0 && nearest.distanceTo(of[i]) > 0;
  for (int k = 0; k < count; ++k) {
    joints[k] = differs ? 0 : nearest.joints[k];
    weights[k] = differs ? 0 : nearest.weights[k];
  }
  if (!differs) return;

  for (int slot = 0; slot < 3 * count; ++slot) {
    const float joint = of[slot / count].joints[slot % count];
    if (Influences{joints, weights, count}.weightOf(joint) > 0) continue;
    float weight = 0;
    for (int i = 0; i < 3; ++i) weight += shares[i] * of[i].weightOf(joint);
    if (!(weight > 0)) continue;
    // Ties go by the joint, so that the order of the slots decides nothing.
    int place = count;
    while (place > 0 &&
           (weight > weights[place - 1] || (weight == weights[place - 1] && joint < joints[place - 1])))
      --place;
    for (int k = count - 1; k > place; --k) joints[k] = joints[k - 1], weights[k] = weights[k - 1];
    if (place < count) joints[place] = joint, weights[place] = weight;
  }
  float total = 0;
  for (int k = 0; k < count; ++k) total += weights[k];
  for (int k = 0; k < count && total > 0; ++k) weights[k] /= total;
}

}  // namespace meshlens
