#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace meshlens {

/// One request's line to its caller. Only `cancelled` may be used from several threads.
struct Job {
  std::atomic<bool> cancelled{false};
  /// Bytes that chunked work may use beside the mesh; 0 leaves it to the device.
  uint64_t memoryLimit = 0;
  /// As the caller saw it when the job began.
  uint64_t freeHostMemory = UINT64_MAX;
  /// Spent copying to and from the device.
  double transferMilliseconds = 0;
  std::vector<std::string> warnings;
  std::function<void(std::string_view stage, double fraction)> onProgress;
  /// Set when the caller wants a large result piece by piece rather than in memory.
  std::function<void(std::span<const std::byte>)> stream;

  void throwIfCancelled() const {
    if (cancelled.load(std::memory_order_relaxed)) throw Error(ErrorKind::cancelled, "cancelled");
  }

  /// `stage` is shown to the user, as in "Simplifying". Cheap enough to call often.
  void progress(std::string_view stage, double fraction) const {
    throwIfCancelled();
    if (onProgress) onProgress(stage, fraction);
  }

  void warn(std::string warning) { warnings.push_back(std::move(warning)); }
};

}  // namespace meshlens
