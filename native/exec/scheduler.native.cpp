#include "exec/scheduler.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "exec/threads.hpp"

namespace meshlens {
namespace {

/// Null unless the user has chosen how many threads to use. It lasts as long as the process.
tbb::task_arena* chosenArena() {
  static tbb::task_arena* const arena = []() -> tbb::task_arena* {
    const int chosen = chosenThreadCount();
    if (chosen == 0) return nullptr;
    // Without this, oneTBB gives no arena more threads than there are cores.
    new tbb::global_control(tbb::global_control::max_allowed_parallelism, chosen);
    return new tbb::task_arena(chosen);
  }();
  return arena;
}

}  // namespace

int threadCount() {
  return chosenArena() ? chosenArena()->max_concurrency() : tbb::this_task_arena::max_concurrency();
}

void schedule(size_t count, const std::function<void(size_t)>& task) {
  const auto runAll = [&] {
    tbb::parallel_for(size_t{0}, count, [&](size_t index) noexcept { task(index); });
  };
  if (chosenArena())
    chosenArena()->execute(runAll);
  else
    runAll();
}

}  // namespace meshlens
