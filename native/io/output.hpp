#pragma once

#include <charconv>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

#include "core/job.hpp"
#include "core/vec.hpp"

namespace meshlens::io {

/// Some of a file, as one task formats it.
class Block {
 public:
  Block& operator<<(std::string_view text) { return append(text.data(), text.size()); }
  Block& operator<<(char c) { return append(&c, 1); }
  /// With the fewest digits that read back as the same value.
  template <class T>
    requires std::is_arithmetic_v<T>
  Block& operator<<(T number) {
    constexpr size_t kLongest = 32;
    char* at = reserve(kLongest);
    size_ += std::to_chars(at, at + kLongest, number).ptr - at;
    return *this;
  }
  template <class T>
  Block& operator<<(Vec3<T> vector) {
    return *this << vector.x << ' ' << vector.y << ' ' << vector.z;
  }
  /// Each with a space before it.
  Block& numbers(const float* values, size_t count) {
    for (size_t k = 0; k < count; ++k) *this << ' ' << values[k];
    return *this;
  }
  /// Little-endian.
  template <class T>
  Block& binary(const T& value) {
    return append(&value, sizeof value);
  }

  std::string_view bytes() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  char* reserve(size_t count) {
    if (size_ + count > bytes_.size()) bytes_.resize(2 * (size_ + count));
    return bytes_.data() + size_;
  }
  Block& append(const void* data, size_t count) {
    std::copy_n(static_cast<const char*>(data), count, reserve(count));
    size_ += count;
    return *this;
  }

  std::vector<char> bytes_;
  size_t size_ = 0;
};

/// A file being written. A failure, such as a full disk, throws an `input` Error.
class Output {
 public:
  Output(const Job& job, const std::string& path);

  void write(std::string_view bytes);
  /// Calls format(block, row) for each row on all cores, and writes the rows in order.
  template <class Format>
  void writeRows(size_t count, const Format& format) {
    writeBlocks(count, [&](Block& block, size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) format(block, row);
    });
  }
  /// Only a file that was closed is known to be whole.
  void close();

 private:
  void writeBlocks(size_t count, const std::function<void(Block&, size_t begin, size_t end)>& format);

  struct Closer {
    void operator()(FILE* file) const { std::fclose(file); }
  };
  const Job& job_;
  std::unique_ptr<FILE, Closer> file_;
};

}  // namespace meshlens::io
