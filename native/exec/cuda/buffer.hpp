#pragma once

#include "core/bits.hpp"
#include "core/registry.hpp"
#include "exec/cuda/context.hpp"

#define ML_BACKEND cuda
#define ML_DEVICE __device__
#define ML_VECTORISED

namespace meshlens::cuda {

inline constexpr Backend kBackend = Backend::cuda;

/// As Array, in device memory. It is freed in stream order, so it may go while a kernel still uses it.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// Uninitialised.
  explicit Buffer(uint64_t size) : Buffer(allocateDevice(size * sizeof(T)), size) {}
  Buffer(Allocation allocation, size_t size)
      : data_(static_cast<T*>(allocation.data)), size_(size), storage_(allocation.storage) {}

  ML_DEVICE T& operator[](size_t index) const { return data_[index]; }
  ML_SHARED T* data() const { return data_; }
  ML_SHARED size_t size() const { return size_; }
  ML_SHARED bool empty() const { return size_ == 0; }

  Buffer slice(size_t first, size_t count) const { return Buffer({data_ + first, storage_}, count); }
  template <class U>
  Buffer<U> as() const {
    return Buffer<U>({data_, storage_}, size_ * sizeof(T) / sizeof(U));
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
  SharedStorage storage_;
};

// Atomics, as in exec/cpu/buffer.hpp. CUDA has them for `unsigned long long`, which uint64_t is not.
template <class T>
using Word = std::conditional_t<std::is_same_v<T, uint64_t>, unsigned long long, T>;
template <class T>
ML_DEVICE Word<T>* wordAt(T& target) {
  return reinterpret_cast<Word<T>*>(&target);
}

template <class T>
ML_DEVICE T fetchAdd(T& target, std::type_identity_t<T> value) {
  return atomicAdd(wordAt(target), Word<T>(value));
}
template <class T>
ML_DEVICE T fetchOr(T& target, std::type_identity_t<T> value) {
  return atomicOr(wordAt(target), Word<T>(value));
}
template <class T>
ML_DEVICE T fetchMin(T& target, std::type_identity_t<T> value) {
  return atomicMin(wordAt(target), Word<T>(value));
}
template <class T>
ML_DEVICE T fetchMax(T& target, std::type_identity_t<T> value) {
  return atomicMax(wordAt(target), Word<T>(value));
}
template <class T>
ML_DEVICE T compareExchange(T& target, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return atomicCAS(wordAt(target), Word<T>(expected), Word<T>(value));
}
template <class T>
ML_DEVICE T loadRelaxed(const T& target) {
  return *static_cast<const volatile T*>(&target);
}
template <class T>
ML_DEVICE void storeRelaxed(T& target, std::type_identity_t<T> value) {
  *static_cast<volatile T*>(&target) = value;
}
ML_DEVICE inline void fence() { __threadfence(); }
ML_DEVICE inline void prefetch(const void*) {}

template <class T>
ML_DEVICE T loadPublished(const T& source) {
  struct Words {
    uint32_t each[sizeof(T) / 4];
  } words;
  for (size_t i = 0; i < sizeof(T) / 4; ++i)
    words.each[i] = loadRelaxed(reinterpret_cast<const uint32_t*>(&source)[i]);
  return bitCast<T>(words);
}

}  // namespace meshlens::cuda
