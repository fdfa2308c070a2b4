#pragma once

#include <functional>

#include "core/job.hpp"
#include "core/portable.hpp"

namespace meshlens {

int threadCount();

/// Runs task(0) … task(count − 1) on all cores, and stops early when the job is cancelled. If tasks throw,
/// the lowest task's exception is rethrown, so that a reader reports a file's first fault.
void parallelTasks(const Job& job, size_t count, const std::function<void(size_t)>& task);

/// Runs body(begin, end) over [0, count) in blocks of `blockSize`.
template <class Body>
void parallelBlocks(const Job& job, size_t count, size_t blockSize, const Body& body) {
  parallelTasks(job, divideUp(count, blockSize),
                [&](size_t block) { body(block * blockSize, min(count, (block + 1) * blockSize)); });
}

void parallelCopy(const Job& job, void* target, const void* source, size_t bytes);

}  // namespace meshlens
