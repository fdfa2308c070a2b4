// The one thing that differs between oneTBB and plain threads. Operations use exec/threads.hpp.
#pragma once

#include <functional>

namespace meshlens {

/// What MESHLENS_THREADS asks for, or 0 where it is unset or no count from 1 to 1,024.
int chosenThreadCount();

/// Runs task(0) … task(count − 1) on all cores. A task must not throw, and may call this again.
void schedule(size_t count, const std::function<void(size_t)>& task);

}  // namespace meshlens
