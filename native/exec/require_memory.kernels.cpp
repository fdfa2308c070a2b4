// Refuses a job before it starts, where its back end could never hold it.
#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// What is held counts as available, since the job's own mesh and caches are among it.
Value requireMemory(Exec& exec, const Value& params) {
  constexpr bool onGpu = kBackend == Backend::cuda;
  const uint64_t needed = params["bytes"].count();
  const uint64_t available = exec.freeMemory() + (onGpu ? deviceMemory : hostMemory).held();
  if (needed <= available) return record({});
  throw Error(onGpu ? ErrorKind::deviceMemory : ErrorKind::memory,
              "this needs about " + formatBytes(needed) + " of memory, and " +
                  (onGpu ? "the GPU" : "the machine") + " has " + formatBytes(available) + " free");
}

const Operation requireMemoryOperation("requireMemory", requireMemory);

}  // namespace
}  // namespace meshlens::ML_BACKEND
