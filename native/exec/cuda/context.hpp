// The device in use, with its stream, memory pool and staging buffers. There is one at a time.
#pragma once

#include <cuda_runtime.h>

#include "core/job.hpp"
#include "core/storage.hpp"

namespace meshlens::cuda {

/// Throws a `deviceMemory` or `device` Error.
void check(cudaError_t status);

/// Throws when the device cannot run our kernels.
void startDevice(int index);
/// Leaves the GPU altogether. Every buffer must be gone.
void stopDevice();
/// Makes the started device the calling thread's.
void enterDevice();
/// Hands the pool's unused memory back to the driver.
void trimDevice();

cudaStream_t stream();
unsigned mostBlocksPerLaunch();
double deviceLaunchShare();
uint64_t freeDeviceMemory();
Allocation allocateDevice(size_t bytes);

/// Waits for earlier kernels, so that they do not count, and then adds its own lifetime to the job's
/// transfers.
class TransferTimer {
 public:
  TransferTimer(Job& job, size_t bytes);
  ~TransferTimer();

 private:
  Job* job_;
  double startMilliseconds_;  // not a time_point: <chrono> would slow the compiling of every kernels file
};

/// Both return when the host's memory is no longer needed, or is filled.
void copyToDevice(Job& job, void* target, const void* source, size_t bytes);
void copyToHost(Job& job, void* target, const void* source, size_t bytes);

}  // namespace meshlens::cuda
