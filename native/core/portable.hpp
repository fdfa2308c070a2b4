// What lets one source compile for the host and for CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#ifdef __CUDACC__
/// Callable from host code and from kernels.
#define ML_SHARED __host__ __device__
#define ML_NOINLINE __noinline__
#else
#define ML_SHARED
#define ML_NOINLINE __attribute__((noinline))
#endif

namespace meshlens {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
using std::size_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

/// A vertex, corner, edge or face.
using Index = uint32_t;
inline constexpr Index kNone = 0xffffffffu;

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class T>
ML_SHARED constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
ML_SHARED constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
ML_SHARED constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}
template <class T>
ML_SHARED constexpr int signOf(T value) {
  return (value > 0) - (value < 0);
}
template <class T>
ML_SHARED constexpr void exchange(T& a, T& b) {
  const T kept = a;
  a = b;
  b = kept;
}
ML_SHARED constexpr uint64_t divideUp(uint64_t count, uint64_t size) {
  return count / size + (count % size != 0);
}

}  // namespace meshlens
