#include "exec/threads.hpp"

#include <cstdlib>
#include <cstring>
#include <mutex>

#include "exec/scheduler.hpp"

namespace meshlens {

int chosenThreadCount() {
  const char* text = std::getenv("MESHLENS_THREADS");
  const long count = text ? std::strtol(text, nullptr, 10) : 0;
  return count >= 1 && count <= 1024 ? count : 0;
}

void parallelTasks(const Job& job, size_t count, const std::function<void(size_t)>& task) {
  job.throwIfCancelled();
  if (count == 0) return;
  if (count == 1) return task(0);

  // oneTBB uses the system's C++ runtime and we use our own, so no exception may pass through it.
  std::mutex mutex;
  std::exception_ptr failure;
  std::atomic<size_t> firstFailed = count;
  schedule(count, [&](size_t index) noexcept {
    if (index > firstFailed.load(std::memory_order_relaxed) || job.cancelled) return;
    try {
      task(index);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (index > firstFailed) return;
      firstFailed = index;
      failure = std::current_exception();
    }
  });
  job.throwIfCancelled();
  if (failure) std::rethrow_exception(failure);
}

void parallelCopy(const Job& job, void* target, const void* source, size_t bytes) {
  parallelBlocks(job, bytes, 1 << 20, [&](size_t begin, size_t end) {
    std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin, end - begin);
  });
}

}  // namespace meshlens
