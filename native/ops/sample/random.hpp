// Random numbers that are the same in every bit on every back end. They use only the operations that IEEE 754
// fixes, since each maths library has its own last digits for `log` and `cos`.
#pragma once

#include "core/bits.hpp"
#include "core/vec.hpp"

namespace meshlens {

/// For a positive, normal number, to about 1e-12.
ML_SHARED inline double portableLog(double value) {
  const auto bits = bitCast<uint64_t>(value);
  const double fraction = bitCast<double>((bits & 0x000fffffffffffffull) | 0x3ff0000000000000ull) / 2;
  // The series of 2 atanh, which is quick for a fraction from a half to one.
  const double z = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int power = 23; power > 0; power -= 2) sum = sum * z * z + 1.0 / power;
  return 2 * z * sum + (static_cast<int>(bits >> 52) - 1022) * 0.6931471805599453;
}

/// SplitMix64, started anew for each sample. So a sample does not depend on how many others are asked for.
class Random {
 public:
  ML_SHARED Random(uint64_t seed, uint64_t stream, uint64_t sample)
      : state_(mix(mix(mix(seed + kStep) + stream) + sample)) {}

  ML_SHARED uint64_t bits() { return mix(state_ += kStep); }
  /// From 0, and below 1.
  ML_SHARED double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// With a standard deviation of 1, by Marsaglia's polar method.
  ML_SHARED double gaussian() {
    for (;;) {
      const double x = 2 * uniform() - 1, y = 2 * uniform() - 1, squared = x * x + y * y;
      if (squared > 0 && squared < 1) return x * std::sqrt(-2 * portableLog(squared) / squared);
    }
  }

 private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15ull;
  uint64_t state_;
};

}  // namespace meshlens
