#include "exec/cpu/primitives.hpp"

#include <numeric>
#include <utility>

namespace meshlens::cpu {
namespace {

/// One block a thread, unless that would make blocks too small to pay or too slow to cancel.
size_t blockSizeFor(size_t count) { return clamp<size_t>(divideUp(count, threadCount()), 1 << 15, 1 << 21); }

}  // namespace

template <class T>
void Primitives::scan(const Buffer<T>& values) {
  const size_t blockSize = blockSizeFor(values.size());
  std::vector<T> starts(divideUp(values.size(), blockSize));
  parallelBlocks(job, values.size(), blockSize, [&](size_t begin, size_t end) {
    if (end < values.size()) starts[begin / blockSize] = std::reduce(&values[begin], &values[end]);
  });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), T{0});
  parallelBlocks(job, values.size(), blockSize, [&](size_t begin, size_t end) {
    std::exclusive_scan(&values[begin], values.data() + end, &values[begin], starts[begin / blockSize]);
  });
}

/// Least-significant-digit radix sort.
template <class Key>
void Primitives::sortPairs(Buffer<Key>& keys, Buffer<Index>& values, int bits) {
  const size_t count = keys.size();
  if (count < 2 || bits == 0) return;
  const int digitBits = divideUp(bits, divideUp(bits, 11));
  const size_t blockSize = blockSizeFor(count), blocks = divideUp(count, blockSize);
  Buffer<Key> sortedKeys(count);
  Buffer<Index> sortedValues(count);
  for (int shift = 0; shift < bits; shift += digitBits) {
    const size_t digits = size_t{1} << min(digitBits, bits - shift);
    const auto digitOf = [shift, mask = digits - 1](Key key) { return (key >> shift) & mask; };
    std::vector<Index> places(blocks * digits);
    parallelBlocks(job, count, blockSize, [&](size_t begin, size_t end) {
      Index* counts = &places[begin / blockSize * digits];
      for (const Key key : std::span(&keys[begin], end - begin)) ++counts[digitOf(key)];
    });
    Index total = 0;
    for (size_t digit = 0; digit < digits; ++digit) {
      for (size_t block = 0; block < blocks; ++block)
        total += std::exchange(places[block * digits + digit], total);
    }
    parallelBlocks(job, count, blockSize, [&](size_t begin, size_t end) {
      Index* next = &places[begin / blockSize * digits];
      for (size_t i = begin; i < end; ++i) {
        const Key key = keys[i];
        const Index place = next[digitOf(key)]++;
        sortedKeys[place] = key;
        sortedValues[place] = values[i];
      }
    });
    std::swap(keys, sortedKeys);
    std::swap(values, sortedValues);
  }
}

/// A counting sort in which each thread owns a range of keys and reads them all: no atomics, and stable.
Groups Primitives::group(const Buffer<Index>& keys, size_t groupCount) {
  const size_t rangeSize = max<size_t>(divideUp(groupCount, threadCount()), 1 << 12);
  const auto forEachKey = [&](const auto& shared) {
    parallelBlocks(job, groupCount, rangeSize, [&](size_t lowest, size_t end) {
      // Copies stay in registers, where what is captured would be read again after every store.
      const auto visit = shared;
      const Index* const all = keys.data();
      constexpr size_t kStretch = 1 << 20;
      for (size_t first = 0; first < keys.size(); first += kStretch) {
        job.throwIfCancelled();
        for (size_t i = first, last = min(keys.size(), first + kStretch); i < last; ++i) {
          if (all[i] - lowest < end - lowest) visit(all[i], i);
        }
      }
    });
  };
  // Each cursor ends at the start of the next group, so the cursors are `starts` shifted by one.
  const Buffer<Index> starts = zeroed<Index>(groupCount + 2);
  const Buffer<Index> cursors = starts.slice(1, groupCount + 1);
  forEachKey([counts = cursors.data()](Index key, size_t) { ++counts[key]; });
  scan(cursors);
  const Buffer<Index> members(cursors[groupCount]);
  forEachKey([next = cursors.data(), out = members.data(), total = members.size()](Index key, size_t i) {
    const Index place = next[key]++;
    // Where keys come roughly in order, as a sorted mesh's do, this place is needed soon.
    prefetch(out + min<size_t>(place + size_t{512}, total));
    out[place] = i;
  });
  return {starts.slice(0, groupCount + 1), members};
}

Buffer<Index> Primitives::setBits(const Buffer<uint64_t>& masks) {
  const Buffer<Index> starts = zeroed<Index>(divideUp(masks.size(), kBlock) + 1);
  parallelBlocks(job, masks.size(), kBlock, [&](size_t begin, size_t end) {
    Index count = 0;
    for (size_t word = begin; word < end; ++word) count += __builtin_popcountll(masks[word]);
    starts[begin / kBlock] = count;
  });
  scan(starts);
  const Buffer<Index> indices(starts[starts.size() - 1]);
  parallelBlocks(job, masks.size(), kBlock, [&](size_t begin, size_t end) {
    Index next = starts[begin / kBlock];
    for (size_t word = begin; word < end; ++word) {
      for (uint64_t mask = masks[word]; mask; mask &= mask - 1)
        indices[next++] = 64 * word + __builtin_ctzll(mask);
    }
  });
  return indices;
}

uint64_t Primitives::freeMemory() { return job.freeHostMemory; }

template void Primitives::scan(const Buffer<uint32_t>&);
template void Primitives::scan(const Buffer<uint64_t>&);
template void Primitives::sortPairs(Buffer<uint32_t>&, Buffer<Index>&, int);
template void Primitives::sortPairs(Buffer<uint64_t>&, Buffer<Index>&, int);

}  // namespace meshlens::cpu
