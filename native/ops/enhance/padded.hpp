#pragma once

#include "core/vec.hpp"
#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {

/// A vector and a fourth number, which one load fetches. A CPU also works on all four with one instruction.
struct alignas(16) Padded {
#ifdef __CUDACC__
  struct Lanes {
    float x, y, z, w;
    ML_DEVICE float operator[](int lane) const { return lane == 0 ? x : lane == 1 ? y : lane == 2 ? z : w; }
  } lanes;

  ML_DEVICE Padded operator+(Padded b) const {
    return {{lanes[0] + b.lanes[0], lanes[1] + b.lanes[1], lanes[2] + b.lanes[2], lanes[3] + b.lanes[3]}};
  }
  ML_DEVICE Padded operator-(Padded b) const {
    return {{lanes[0] - b.lanes[0], lanes[1] - b.lanes[1], lanes[2] - b.lanes[2], lanes[3] - b.lanes[3]}};
  }
  ML_DEVICE Padded operator*(Padded b) const {
    return {{lanes[0] * b.lanes[0], lanes[1] * b.lanes[1], lanes[2] * b.lanes[2], lanes[3] * b.lanes[3]}};
  }
#else
  using Lanes = float __attribute__((vector_size(16)));
  Lanes lanes;

  Padded operator+(Padded b) const { return {lanes + b.lanes}; }
  Padded operator-(Padded b) const { return {lanes - b.lanes}; }
  Padded operator*(Padded b) const { return {lanes * b.lanes}; }
#endif

  ML_DEVICE static Padded of(Vec3f vector, float fourth = 0) {
    return {Lanes{vector.x, vector.y, vector.z, fourth}};
  }
  ML_DEVICE Vec3f vector() const { return {lanes[0], lanes[1], lanes[2]}; }
  /// The same, read from memory, so that a loop over many becomes vector code.
  ML_DEVICE Vec3f stored() const {
    const float* values = reinterpret_cast<const float*>(this);
    return {values[0], values[1], values[2]};
  }
  ML_DEVICE Padded operator*(float scale) const { return *this * of({scale, scale, scale}, scale); }
  template <int A, int B, int C, int D>
  ML_DEVICE Padded shuffled() const {
    return {Lanes{lanes[A], lanes[B], lanes[C], lanes[D]}};
  }
  /// The fourth number, four times.
  ML_DEVICE Padded fourth() const { return shuffled<3, 3, 3, 3>(); }
  /// (y, z, x)
  ML_DEVICE Padded turned() const { return shuffled<1, 2, 0, 3>(); }
  /// The cross product, once it is turned. Its fourth number is 0.
  ML_DEVICE Padded unturnedCross(Padded b) const { return *this * b.turned() - turned() * b; }
};

}  // namespace meshlens::ML_BACKEND
