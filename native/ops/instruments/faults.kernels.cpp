// Brings about the faults that the engine must survive, so that tests can meet real ones.
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Fails as a kernel with a bug would, which poisons CUDA in this process. On the CPU it does nothing.
Value provokeFault(Exec& exec, const Value&) {
  exec.forEach(1, [] ML_DEVICE(size_t) {
#ifdef __CUDA_ARCH__
    __trap();
#endif
  });
  return record({});
}

struct Hoard {
  Buffer<uint8_t> bytes;
};

/// Holds all but `leave` bytes of the GPU's free memory for as long as the mesh is cached, as a training job
/// might.
Value hoardMemory(Exec& exec, const Value& params) {
  if (kBackend != Backend::cuda) throw Error(ErrorKind::usage, "only a GPU's memory can be hoarded");
  const uint64_t free = exec.freeMemory(), wanted = free - min(free, params["leave"].count());
  params["mesh"].mesh()->derived.get<Hoard>(kBackend, [&] { return Hoard{Buffer<uint8_t>(wanted)}; });
  return record({});
}

const Operation provokeFaultOperation("provokeFault", provokeFault);
const Operation hoardMemoryOperation("hoardMemory", hoardMemory);

}  // namespace
}  // namespace meshlens::ML_BACKEND
