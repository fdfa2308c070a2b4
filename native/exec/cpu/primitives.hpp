// The primitives on CPU threads. exec/exec.hpp says what each does.
#pragma once

#include <cstring>

#include "core/padding.hpp"
#include "exec/cpu/buffer.hpp"
#include "exec/groups.hpp"
#include "exec/threads.hpp"

namespace meshlens::cpu {

class Primitives {
 public:
  explicit Primitives(Job& job) : job(job) {}
  Job& job;

  template <class Kernel>
  void forEach(size_t count, const Kernel& kernel) {
    const size_t blockSize = clamp<size_t>(count / (16 * threadCount()), 16, kBlock);
    parallelBlocks(job, count, blockSize, [&](size_t begin, size_t end) {
      for (size_t first = begin; first < end; first += kStretch) {
        job.throwIfCancelled();
        for (size_t i = first, last = min(end, first + kStretch); i < last; ++i) kernel(i);
      }
    });
  }

  template <Gapless T, class Combine, class Map>
  T reduce(size_t count, T identity, const Combine& combine, const Map& map) {
    const size_t blockSize = clamp<size_t>(count / 256, 64, kBlock);
    const Array<T> partials(divideUp(count, blockSize));
    parallelBlocks(job, count, blockSize, [&](size_t begin, size_t end) {
      T partial = identity;
      for (size_t i = begin; i < end; ++i) partial = combine(partial, static_cast<T>(map(i)));
      partials[begin / blockSize] = partial;
    });
    for (const T& partial : partials) identity = combine(identity, partial);
    return identity;
  }

  template <class Predicate>
  Buffer<Index> select(size_t count, const Predicate& passes) {
    const Buffer<uint64_t> masks(divideUp(count, 64));
    parallelBlocks(job, masks.size(), kBlock / 64, [&](size_t firstWord, size_t endWord) {
      for (size_t word = firstWord; word < endWord; ++word) {
        uint64_t mask = 0;
        const size_t end = min(count, 64 * word + 64);
        for (size_t i = 64 * word; i < end; ++i) mask |= uint64_t{passes(i) ? 1u : 0u} << (i % 64);
        masks[word] = mask;
      }
    });
    return setBits(masks);
  }

  /// For uint32_t and uint64_t, as is sortPairs.
  template <class T>
  void scan(const Buffer<T>& values);
  /// May replace both buffers, and overwrites the old ones.
  template <class Key>
  void sortPairs(Buffer<Key>& keys, Buffer<Index>& values, int bits = 8 * sizeof(Key));
  /// Leaves out the indices whose key is kNone.
  Groups group(const Buffer<Index>& keys, size_t groupCount);

  template <class T>
  Buffer<T> zeroed(size_t count) {
    const Buffer<T> values(count);
    parallelBlocks(job, count, 64 * kBlock, [&](size_t begin, size_t end) {
      std::memset(static_cast<void*>(&values[begin]), 0, (end - begin) * sizeof(T));
    });
    return values;
  }

  /// Both share the memory here, so an uploaded buffer must not be written to.
  template <class T>
  Buffer<T> upload(const Array<T>& values) {
    return values;
  }
  template <Gapless T>
  Array<T> download(const Buffer<T>& values) {
    return values;
  }
  template <Gapless T>
  void downloadInto(T* target, const Buffer<T>& values) {
    parallelCopy(job, target, values.data(), values.size() * sizeof(T));
  }
  template <Gapless T>
  T read(const Buffer<T>& values, size_t index) {
    return values[index];
  }

  uint64_t freeMemory();
  double launchShare() const { return 1; }
  void finish() {}

 private:
  static constexpr size_t kBlock = 2048;
  /// Few enough that slow items, such as runs of distance queries from deep inside, notice cancelling
  /// promptly.
  static constexpr size_t kStretch = 128;

  Buffer<Index> setBits(const Buffer<uint64_t>& masks);
};

}  // namespace meshlens::cpu
