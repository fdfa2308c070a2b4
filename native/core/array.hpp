#pragma once

#include <algorithm>
#include <vector>

#include "core/storage.hpp"

namespace meshlens {

/// A fixed-size run of plain values in host memory. Copies share the values, as pointers do, so an array is
/// filled once by its maker and only read after that.
template <class T>
class Array {
 public:
  using Element = T;

  Array() = default;
  /// Uninitialised.
  explicit Array(uint64_t size) : Array(allocateHost(size, sizeof(T)), size) {}
  Array(uint64_t size, T value) : Array(size) { std::fill_n(data_, size_, value); }
  Array(Allocation allocation, size_t size)
      : data_(static_cast<T*>(allocation.data)), size_(size), storage_(allocation.storage) {}

  /// Takes over the vector's memory.
  static Array adopt(std::vector<T> values) {
    struct VectorStorage : Storage {
      explicit VectorStorage(std::vector<T> taken)
          : Storage(hostMemory, taken.capacity() * sizeof(T)), values(std::move(taken)) {}
      std::vector<T> values;
    };
    auto* storage = new VectorStorage(std::move(values));
    return Array({storage->values.data(), SharedStorage(storage)}, storage->values.size());
  }

  T& operator[](size_t index) const { return data_[index]; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// Shares part of the values.
  Array slice(size_t first, size_t count) const { return Array({data_ + first, storage_}, count); }
  /// The same bytes as another type, such as Vec3f as float.
  template <class U>
  Array<U> as() const {
    return Array<U>({data_, storage_}, size_ * sizeof(T) / sizeof(U));
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
  SharedStorage storage_;
};

}  // namespace meshlens
