#include <chrono>
#include <cstring>

#include "exec/chunks.hpp"
#include "exec/cuda/context.hpp"
#include "exec/threads.hpp"

namespace meshlens::cuda {
namespace {

using Clock = std::chrono::steady_clock;

double millisecondsNow() {
  return std::chrono::duration<double, std::milli>(Clock::now().time_since_epoch()).count();
}

/// Pinned copies are five times as fast as pageable ones, but pinning is slow: so two small buffers take
/// turns.
constexpr size_t kStageBytes = 16 << 20;
/// Below this a copy is part of an algorithm, such as reading a count, and is not reported as transfer time.
constexpr size_t kSmallCopy = 4096;

struct Context {
  int device = -1;
  cudaStream_t stream = nullptr;
  /// Null on the few devices without stream-ordered allocation.
  cudaMemPool_t pool = nullptr;
  char* stages[2] = {};
  cudaEvent_t stageDone[2] = {};
  int mostBlocks = 0, multiprocessors = 0, watchdog = 0;
  uint64_t freeBytes = 0;
  Clock::time_point freeBytesAt;
} context;

struct DeviceStorage : Storage {
  DeviceStorage(void* data, size_t bytes) : Storage(deviceMemory, bytes), data(data) {}
  ~DeviceStorage() override {
    cudaSetDevice(context.device);
    context.pool ? cudaFreeAsync(data, context.stream) : cudaFree(data);
  }
  void* data;
};

__global__ void probe() {}

/// What this process has taken from the driver for buffers, whether or not they are in use.
uint64_t reservedBytes() {
  uint64_t bytes = deviceMemory.held();
  if (context.pool) check(cudaMemPoolGetAttribute(context.pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
  return bytes;
}

void openContext(int index) {
  check(cudaSetDevice(index));
  context.device = index;
  check(cudaStreamCreateWithFlags(&context.stream, cudaStreamNonBlocking));
  probe<<<1, 1, 0, context.stream>>>();
  check(cudaGetLastError());
  check(cudaStreamSynchronize(context.stream));

  check(cudaDeviceGetAttribute(&context.mostBlocks, cudaDevAttrMaxGridDimX, index));
  check(cudaDeviceGetAttribute(&context.multiprocessors, cudaDevAttrMultiProcessorCount, index));
  check(cudaDeviceGetAttribute(&context.watchdog, cudaDevAttrKernelExecTimeout, index));
  int hasPools = 0;
  check(cudaDeviceGetAttribute(&hasPools, cudaDevAttrMemoryPoolsSupported, index));
  if (hasPools) {
    check(cudaDeviceGetDefaultMemPool(&context.pool, index));
    uint64_t keepEverything = UINT64_MAX;
    check(cudaMemPoolSetAttribute(context.pool, cudaMemPoolAttrReleaseThreshold, &keepEverything));
  }
  for (int i = 0; i < 2; ++i) {
    check(cudaMallocHost(&context.stages[i], kStageBytes));
    check(cudaEventCreateWithFlags(&context.stageDone[i], cudaEventDisableTiming));
  }
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the error, unless it is one that poisons the process.
  if (status == cudaErrorMemoryAllocation) throw Error(ErrorKind::deviceMemory, "the GPU is out of memory");
  throw Error(ErrorKind::device, std::string("CUDA failed: ") + cudaGetErrorString(status));
}

void startDevice(int index) {
  if (context.device == index) return;
  stopDevice();
  try {
    openContext(index);
  } catch (const Error&) {
    stopDevice();
    throw;
  }
}

void stopDevice() {
  if (context.device < 0) return;
  cudaSetDevice(context.device);
  if (context.stream) cudaStreamSynchronize(context.stream);
  if (context.pool) cudaMemPoolTrimTo(context.pool, 0);
  cudaDeviceReset();  // Ends this process's context; the card and other processes are untouched.
  context = {};
}

void enterDevice() {
  if (context.device < 0) throw Error(ErrorKind::internal, "no CUDA device has been started");
  check(cudaSetDevice(context.device));
}

void trimDevice() {
  if (!context.pool) return;
  enterDevice();
  check(cudaStreamSynchronize(context.stream));
  check(cudaMemPoolTrimTo(context.pool, 0));
}

cudaStream_t stream() { return context.stream; }

unsigned mostBlocksPerLaunch() { return context.mostBlocks; }

double deviceLaunchShare() { return launchShare(context.multiprocessors, context.watchdog); }

uint64_t freeDeviceMemory() {
  // Asking the driver can take longer than a slider's whole job. A stale answer only costs a retry.
  if (Clock::now() - context.freeBytesAt > std::chrono::seconds(1)) {
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    context.freeBytes = free + reservedBytes();
    context.freeBytesAt = Clock::now();
  }
  return context.freeBytes - min(context.freeBytes, deviceMemory.held());
}

Allocation allocateDevice(size_t bytes) {
  if (bytes == 0) return {};
  void* data = nullptr;
  const cudaError_t status =
      context.pool ? cudaMallocAsync(&data, bytes, context.stream) : cudaMalloc(&data, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    context.freeBytesAt = {};
    throw Error(ErrorKind::deviceMemory, "the GPU has " + formatBytes(freeDeviceMemory()) +
                                             " free, and another " + formatBytes(bytes) + " was needed");
  }
  check(status);
  return {data, SharedStorage(new DeviceStorage(data, bytes))};
}

TransferTimer::TransferTimer(Job& job, size_t bytes) : job_(bytes > kSmallCopy ? &job : nullptr) {
  if (job_) check(cudaStreamSynchronize(context.stream));
  startMilliseconds_ = millisecondsNow();
}

TransferTimer::~TransferTimer() {
  if (job_) job_->transferMilliseconds += millisecondsNow() - startMilliseconds_;
}

void copyToDevice(Job& job, void* target, const void* source, size_t bytes) {
  if (bytes == 0) return;
  // The driver has copied pageable memory by the time that this returns.
  if (bytes <= kSmallCopy)
    return check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, stream()));
  for (size_t first = 0, turn = 0; first < bytes; first += kStageBytes, turn ^= 1) {
    const size_t size = min(kStageBytes, bytes - first);
    check(cudaEventSynchronize(context.stageDone[turn]));
    parallelCopy(job, context.stages[turn], static_cast<const char*>(source) + first, size);
    check(cudaMemcpyAsync(static_cast<char*>(target) + first, context.stages[turn], size,
                          cudaMemcpyHostToDevice, stream()));
    check(cudaEventRecord(context.stageDone[turn], stream()));
  }
  check(cudaStreamSynchronize(stream()));
}

void copyToHost(Job& job, void* target, const void* source, size_t bytes) {
  if (bytes == 0) return;
  const auto request = [&](size_t first, size_t turn) {
    check(cudaMemcpyAsync(context.stages[turn], static_cast<const char*>(source) + first,
                          min(kStageBytes, bytes - first), cudaMemcpyDeviceToHost, stream()));
  };
  if (bytes <= kSmallCopy) {
    request(0, 0);
    check(cudaStreamSynchronize(stream()));
    std::memcpy(target, context.stages[0], bytes);
    return;
  }
  request(0, 0);
  for (size_t first = 0, turn = 0; first < bytes; first += kStageBytes, turn ^= 1) {
    check(cudaStreamSynchronize(stream()));
    if (first + kStageBytes < bytes) request(first + kStageBytes, turn ^ 1);
    parallelCopy(job, static_cast<char*>(target) + first, context.stages[turn],
                 min(kStageBytes, bytes - first));
  }
}

}  // namespace meshlens::cuda
