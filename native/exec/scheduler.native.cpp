#include "exec/scheduler.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "exec/threads.hpp"

namespace meshlens {

int threadCount() { return tbb::this_task_arena::max_concurrency(); }

void schedule(size_t count, const std::function<void(size_t)>& task) {
  tbb::parallel_for(size_t{0}, count, [&](size_t index) noexcept { task(index); });
}

}  // namespace meshlens
