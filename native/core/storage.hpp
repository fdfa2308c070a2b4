#pragma once

#include <atomic>

#include "core/portable.hpp"

namespace meshlens {

/// Owns memory somewhere; a subclass's destructor gives it back.
struct Storage {
  virtual ~Storage() = default;
  std::atomic<long> owners{1};
};

/// A shared pointer to Storage that kernels can capture: copies made on the device do not count.
class SharedStorage {
 public:
  SharedStorage() = default;
  explicit SharedStorage(Storage* storage) : storage_(storage) {}
  ML_SHARED SharedStorage(const SharedStorage& other) : storage_(other.storage_) {
#ifndef __CUDA_ARCH__
    if (storage_) storage_->owners.fetch_add(1, std::memory_order_relaxed);
#endif
  }
  ML_SHARED SharedStorage& operator=(SharedStorage other) {
    exchange(storage_, other.storage_);
    return *this;
  }
  ML_SHARED ~SharedStorage() {
#ifndef __CUDA_ARCH__
    if (storage_ && storage_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete storage_;
#endif
  }

 private:
  Storage* storage_ = nullptr;
};

struct Allocation {
  void* data = nullptr;
  SharedStorage storage;
};

/// Uninitialised host memory. Throws a `memory` Error.
Allocation allocateHost(uint64_t count, size_t bytesEach);

}  // namespace meshlens
