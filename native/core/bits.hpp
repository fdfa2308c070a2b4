// Bit tricks and hashes that give the same answer on every back end.
#pragma once

#include <cstring>

#include "core/portable.hpp"

namespace meshlens {

template <class To, class From>
ML_SHARED To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// 64 for zero.
ML_SHARED inline int leadingZeros(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __clzll(bits);
#else
  return bits ? __builtin_clzll(bits) : 64;
#endif
}

/// How many bits hold every value up to `largest`.
ML_SHARED inline int bitsFor(uint64_t largest) { return 64 - leadingZeros(largest); }

/// An integer that sorts as the float does.
ML_SHARED inline uint32_t orderedBits(float value) {
  const auto bits = bitCast<uint32_t>(value);
  return bits >> 31 ? ~bits : bits | 0x80000000u;
}

ML_SHARED inline float fromOrderedBits(uint32_t bits) {
  return bitCast<float>(bits >> 31 ? bits & 0x7fffffffu : ~bits);
}

/// The SplitMix64 finaliser: a bijection whose every output bit depends on every input bit.
ML_SHARED inline uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ull;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebull;
  return bits ^ (bits >> 31);
}

/// Uniform in [0, 1), and a pure function of the seed, so that kernels need no generator state.
ML_SHARED inline float randomUnit(uint64_t seed) {
  return static_cast<float>(mix(seed + 0x9e3779b97f4a7c15ull) >> 40) * 0x1p-24f;
}

}  // namespace meshlens
