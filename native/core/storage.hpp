#pragma once

#include <atomic>

#include "core/portable.hpp"

namespace meshlens {

/// Counts the bytes that are allocated in one place, and their peak.
class MemoryGauge {
 public:
  void add(uint64_t bytes) {
    const uint64_t now = held_ += bytes;
    for (uint64_t peak = peak_; peak < now && !peak_.compare_exchange_weak(peak, now);) {
    }
  }
  void remove(uint64_t bytes) { held_ -= bytes; }
  uint64_t held() const { return held_; }
  /// Since the last call.
  uint64_t takePeak() { return peak_.exchange(held_); }

  /// The most that may be held. Linux grants more than it has, and kills a process when that is touched.
  uint64_t ceiling = UINT64_MAX;

 private:
  std::atomic<uint64_t> held_{0}, peak_{0};
};

inline MemoryGauge hostMemory, deviceMemory;

/// Owns memory somewhere; a subclass's destructor gives it back.
struct Storage {
  Storage(MemoryGauge& gauge, size_t bytes) : gauge(gauge), bytes(bytes) { gauge.add(bytes); }
  virtual ~Storage() { gauge.remove(bytes); }
  MemoryGauge& gauge;
  const size_t bytes;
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
