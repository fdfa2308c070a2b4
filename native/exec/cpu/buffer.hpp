#pragma once

#include "core/array.hpp"
#include "core/registry.hpp"

#define ML_BACKEND cpu
#define ML_DEVICE

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
/// Compiles a hot function, and all it calls, for wider vectors too. The loader picks by processor.
#define ML_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define ML_VECTORISED
#endif

namespace meshlens::cpu {

inline constexpr Backend kBackend = Backend::cpu;

template <class T>
using Buffer = Array<T>;

// Atomics on 32- and 64-bit integers. Each returns the value that it found. Only `fence` orders other memory.

template <class T>
T fetchAdd(T& target, std::type_identity_t<T> value) {
  return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
}
template <class T>
T fetchOr(T& target, std::type_identity_t<T> value) {
  return __atomic_fetch_or(&target, value, __ATOMIC_RELAXED);
}
template <class T>
T loadRelaxed(const T& target) {
  return __atomic_load_n(&target, __ATOMIC_RELAXED);
}
template <class T>
void storeRelaxed(T& target, std::type_identity_t<T> value) {
  __atomic_store_n(&target, value, __ATOMIC_RELAXED);
}
template <class T>
T compareExchange(T& target, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  __atomic_compare_exchange_n(&target, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
template <class T>
T fetchMin(T& target, std::type_identity_t<T> value) {
  T seen = loadRelaxed(target);
  while (value < seen &&
         !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return seen;
}
template <class T>
T fetchMax(T& target, std::type_identity_t<T> value) {
  T seen = loadRelaxed(target);
  while (value > seen &&
         !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return seen;
}
inline void fence() { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
/// Asks for memory that will be needed soon. GPUs hide latency in other ways, and ignore it.
inline void prefetch(const void* address) { __builtin_prefetch(address); }

/// Reads what another thread of the same kernel published before a fence.
template <class T>
T loadPublished(const T& source) {
  return source;
}

}  // namespace meshlens::cpu
