// The primitives on a CUDA device. exec/exec.hpp says what each does.
#pragma once

#include "exec/cuda/buffer.hpp"
#include "exec/groups.hpp"

namespace meshlens::cuda {

inline constexpr unsigned kBlockThreads = 256;

__device__ inline size_t threadIndex() { return size_t{blockIdx.x} * kBlockThreads + threadIdx.x; }

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    forEachKernel(size_t first, size_t count, const Kernel kernel) {
  const size_t i = first + threadIndex();
  if (i < count) kernel(i);
}

template <class T, class Combine, class Map>
__global__ void __launch_bounds__(kBlockThreads)
    reduceKernel(size_t count, T partial, const Combine combine, const Map map, T* partials) {
  __shared__ alignas(T) unsigned char bytes[kBlockThreads * sizeof(T)];
  T* shared = reinterpret_cast<T*>(bytes);
  for (size_t i = threadIndex(); i < count; i += size_t{gridDim.x} * kBlockThreads) {
    partial = combine(partial, static_cast<T>(map(i)));
  }
  shared[threadIdx.x] = partial;
  for (unsigned half = kBlockThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) shared[threadIdx.x] = combine(shared[threadIdx.x], shared[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) partials[blockIdx.x] = shared[0];
}

template <class T>
struct ElementOf {
  const T* values;
  __device__ T operator()(size_t i) const { return values[i]; }
};

/// Run over whole warps. `counts` has one more element than there are warps, for the total.
template <class Predicate>
struct MarkPassing {
  size_t count;
  Predicate passes;
  uint32_t *masks, *counts;

  __device__ void operator()(size_t i) const {
    const uint32_t mask = __ballot_sync(0xffffffffu, i < count && passes(i));
    if (i % 32 != 0) return;
    masks[i / 32] = mask;
    counts[i / 32] = __popc(mask);
  }
};

class Primitives {
 public:
  explicit Primitives(Job& job) : job(job) { enterDevice(); }
  Job& job;

  template <class Kernel>
  void forEach(size_t count, const Kernel& kernel) {
    const size_t mostThreads = size_t{mostBlocksPerLaunch()} * kBlockThreads;
    for (size_t first = 0; first < count; first += mostThreads) {
      job.throwIfCancelled();
      const unsigned blocks = divideUp(min(count - first, mostThreads), kBlockThreads);
      forEachKernel<<<blocks, kBlockThreads, 0, stream()>>>(first, count, kernel);
      check(cudaGetLastError());
    }
    queuedThreads_ += count;
    if (queuedThreads_ > kMostQueuedThreads) finish();
  }

  template <class T, class Combine, class Map>
  T reduce(size_t count, T identity, const Combine& combine, const Map& map) {
    if (count == 0) return identity;
    job.throwIfCancelled();
    const unsigned blocks = min<uint64_t>(divideUp(count, kBlockThreads), 2048);
    const Buffer<T> partials(blocks + 1);
    reduceKernel<<<blocks, kBlockThreads, 0, stream()>>>(count, identity, combine, map, partials.data());
    reduceKernel<<<1, kBlockThreads, 0, stream()>>>(size_t{blocks}, identity, combine,
                                                    ElementOf<T>{partials.data()}, partials.data() + blocks);
    check(cudaGetLastError());
    return read(partials, blocks);
  }

  template <class Predicate>
  Buffer<Index> select(size_t count, const Predicate& passes) {
    if (count == 0) return {};
    const size_t warps = divideUp(count, 32) + 1;
    const Buffer<uint32_t> masks(warps), counts(warps);
    forEach(32 * warps, MarkPassing<Predicate>{count, passes, masks.data(), counts.data()});
    return setBits(masks, counts);
  }

  template <class T>
  void scan(const Buffer<T>& values);
  template <class Key>
  void sortPairs(Buffer<Key>& keys, Buffer<Index>& values, int bits = 8 * sizeof(Key));
  Groups group(const Buffer<Index>& keys, size_t groupCount);

  template <class T>
  Buffer<T> zeroed(size_t count) {
    const Buffer<T> values(count);
    if (count > 0) check(cudaMemsetAsync(values.data(), 0, count * sizeof(T), stream()));
    return values;
  }

  template <class T>
  Buffer<T> upload(const Array<T>& values) {
    const Buffer<T> uploaded(values.size());
    const TransferTimer timer(job, values.size() * sizeof(T));
    copyToDevice(job, uploaded.data(), values.data(), values.size() * sizeof(T));
    return uploaded;
  }
  template <class T>
  Array<T> download(const Buffer<T>& values) {
    const TransferTimer timer(job, values.size() * sizeof(T));
    const Array<T> downloaded(values.size());
    copyToHost(job, downloaded.data(), values.data(), values.size() * sizeof(T));
    return downloaded;
  }
  template <class T>
  void downloadInto(T* target, const Buffer<T>& values) {
    const TransferTimer timer(job, values.size() * sizeof(T));
    copyToHost(job, target, values.data(), values.size() * sizeof(T));
  }
  template <class T>
  T read(const Buffer<T>& values, size_t index) {
    T value;
    copyToHost(job, &value, values.data() + index, sizeof(T));
    return value;
  }

  uint64_t freeMemory() { return freeDeviceMemory(); }
  double launchShare() const { return deviceLaunchShare(); }
  /// Waits for the job's kernels, so that their faults and their time are its own.
  void finish() {
    check(cudaStreamSynchronize(stream()));
    queuedThreads_ = 0;
  }

  // Public only because nvcc allows no kernel lambda in a private method.
  Buffer<Index> setBits(const Buffer<uint32_t>& masks, const Buffer<uint32_t>& counts);

 private:
  /// A launch cannot be called back, so a loop must not run far ahead of the device.
  static constexpr uint64_t kMostQueuedThreads = 1 << 28;
  uint64_t queuedThreads_ = 0;
};

}  // namespace meshlens::cuda
