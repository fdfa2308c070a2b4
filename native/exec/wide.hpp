// Short kernels that are all arithmetic. A CPU runs them in its newest instructions, which round the same.
#pragma once

#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {

/// The most items in a run.
inline constexpr int kRun = kBackend == Backend::cpu ? 32 : 1;

#ifndef __CUDACC__
template <class Kernel>
ML_VECTORISED void runWide(const Kernel& kernel, size_t begin, size_t end) {
  for (size_t first = begin; first < end; first += kRun) kernel(first, min<size_t>(kRun, end - first));
}
#endif

/// Calls kernel(first, size) for runs of items. A kernel that takes its whole run through one stage after
/// another lets a CPU overlap the items' waits for memory, and take their roots and quotients eight at a
/// time.
template <class Kernel>
void forEachRun(Exec& exec, size_t count, Kernel kernel) {
#ifdef __CUDACC__
  exec.forEach(count, [=] ML_DEVICE(size_t i) { kernel(i, 1); });
#else
  parallelBlocks(exec.job, count, 64 * kRun, [&](size_t begin, size_t end) { runWide(kernel, begin, end); });
#endif
}

}  // namespace meshlens::ML_BACKEND
