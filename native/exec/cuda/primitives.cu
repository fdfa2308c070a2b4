// The only file that includes CUB, which is slow to compile.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "exec/exec.hpp"

namespace meshlens::cuda {
namespace {

/// CUB's calls run twice: once to size their scratch memory, once to work.
template <class Call>
void withScratch(const Call& call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer<uint8_t> scratch(max<size_t>(bytes, 1));
  check(call(scratch.data(), bytes));
}

}  // namespace

template <class T>
void Primitives::scan(const Buffer<T>& values) {
  if (values.empty()) return;
  job.throwIfCancelled();
  withScratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), values.size(), stream());
  });
}

template <class Key>
void Primitives::sortPairs(Buffer<Key>& keys, Buffer<Index>& values, int bits) {
  if (keys.size() < 2 || bits == 0) return;
  job.throwIfCancelled();
  const Buffer<Key> otherKeys(keys.size());
  const Buffer<Index> otherValues(keys.size());
  cub::DoubleBuffer<Key> keyPair(keys.data(), otherKeys.data());
  cub::DoubleBuffer<Index> valuePair(values.data(), otherValues.data());
  withScratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keyPair, valuePair,
                                           static_cast<Index>(keys.size()), 0, bits, stream());
  });
  if (keyPair.selector) keys = otherKeys;
  if (valuePair.selector) values = otherValues;
}

Groups Primitives::group(const Buffer<Index>& keys, size_t groupCount) {
  Buffer<Index> sorted(keys.size()), members(keys.size());
  forEach(keys.size(), [=] ML_DEVICE(size_t i) {
    sorted[i] = min<size_t>(keys[i], groupCount);
    members[i] = i;
  });
  sortPairs(sorted, members, bitsFor(groupCount));
  const Buffer<Index> starts(groupCount + 1);
  forEach(starts.size(), [=] ML_DEVICE(size_t group) {
    starts[group] = partitionPoint(sorted.size(), [&](size_t i) { return sorted[i] >= group; });
  });
  return {starts, members.slice(0, read(starts, groupCount))};
}

Buffer<Index> Primitives::setBits(const Buffer<uint32_t>& masks, const Buffer<uint32_t>& counts) {
  scan(counts);
  const Buffer<Index> indices(read(counts, counts.size() - 1));
  if (indices.empty()) return indices;
  forEach(32 * masks.size(), [=] ML_DEVICE(size_t i) {
    const uint32_t mask = masks[i / 32], bit = 1u << (i % 32);
    if (mask & bit) indices[counts[i / 32] + __popc(mask & (bit - 1))] = i;
  });
  return indices;
}

template void Primitives::scan(const Buffer<uint32_t>&);
template void Primitives::scan(const Buffer<uint64_t>&);
template void Primitives::sortPairs(Buffer<uint32_t>&, Buffer<Index>&, int);
template void Primitives::sortPairs(Buffer<uint64_t>&, Buffer<Index>&, int);

}  // namespace meshlens::cuda
