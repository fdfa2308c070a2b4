// Quotients and square roots, correctly rounded, of positive numbers that are far from underflow and
// overflow.
//
// A GPU works these out from an estimate and Newton's steps, and then branches to other code at the ends of
// the range. The test and the branch are half of the cost, and keep neighbouring sums from overlapping. So
// these are the same steps alone. Within about 2⁻¹⁰⁰ of zero, the last bit may differ from a CPU's.
#pragma once

#include <cmath>

#include "core/portable.hpp"

namespace meshlens {

ML_SHARED inline float inverseInRange(float value) {
#ifdef __CUDA_ARCH__
  float estimate;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
  return fmaf(estimate, fmaf(-value, estimate, 1), estimate);
#else
  return 1 / value;
#endif
}

/// The dividend may also be zero or negative.
ML_SHARED inline float quotientInRange(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
  const float inverse = inverseInRange(divisor), estimate = dividend * inverse;
  return fmaf(inverse, fmaf(-divisor, estimate, dividend), estimate);
#else
  return dividend / divisor;
#endif
}

ML_SHARED inline float rootInRange(float value) {
#ifdef __CUDA_ARCH__
  float inverseRoot;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverseRoot) : "f"(value));
  const float estimate = value * inverseRoot;
  return fmaf(fmaf(-estimate, estimate, value), inverseRoot * 0.5f, estimate);
#else
  return std::sqrt(value);
#endif
}

}  // namespace meshlens
