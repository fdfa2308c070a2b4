#pragma once

#include <bit>
#include <cstring>
#include <functional>
#include <string>

#include "core/array.hpp"
#include "core/job.hpp"

namespace meshlens::io {

/// A file or bytes in memory, which several threads may read at once. A file is never mapped: a script that
/// rewrote it would kill the process.
class Source {
 public:
  explicit Source(const std::string& path);
  explicit Source(Array<uint8_t> bytes) : bytes_(bytes), size_(bytes.size()) {}
  Source(const Source&) = delete;
  ~Source();

  uint64_t size() const { return size_; }
  /// The range must lie within the source.
  void copy(uint64_t offset, size_t count, void* target) const;
  Array<uint8_t> read(uint64_t offset, size_t count) const;
  /// Up to `count` bytes from the start.
  std::string head(size_t count) const;

  /// How much one task reads. It fits a core's cache, and never changes the result.
  size_t blockSize = 256 << 10;

 private:
  int descriptor_ = -1;
  Array<uint8_t> bytes_;
  uint64_t size_ = 0;
};

/// Serves small reads at rising offsets from one block at a time.
class Window {
 public:
  explicit Window(const Source& source) : source_(source) {}

  /// Null when the range runs past the end.
  const uint8_t* at(uint64_t offset, size_t count) {
    if (offset < start_ || offset + count > start_ + block_.size()) {
      if (offset + count > source_.size()) return nullptr;
      start_ = offset;
      block_ = source_.read(offset, min<uint64_t>(max(count, source_.blockSize), source_.size() - offset));
    }
    return block_.data() + (offset - start_);
  }

 private:
  const Source& source_;
  uint64_t start_ = 0;
  Array<uint8_t> block_;
};

static_assert(std::endian::native == std::endian::little);

/// A value at any alignment.
template <class T>
T load(const uint8_t* bytes, bool bigEndian = false) {
  uint8_t ordered[sizeof(T)];
  std::memcpy(ordered, bytes, sizeof(T));
  if (bigEndian) std::reverse(ordered, ordered + sizeof(T));
  return std::bit_cast<T>(ordered);
}

/// parallelTasks in waves, between which it reports the stage "Reading".
void readInParallel(const Job& job, size_t count, const std::function<void(size_t)>& task);

}  // namespace meshlens::io
