// Runs the chunk planner against the limits of an imagined device.
#include "core/registry.hpp"
#include "exec/chunks.hpp"

namespace meshlens {
namespace {

const HostOperation plan("planChunks", [](Job& job, const Value& params) {
  const ChunkRequest request{params["items"].count(), params["bytesPerItem"].count(),
                             params["fixedBytes"].count(), params["overlap"].count(),
                             params["mostItems"].count()};
  const uint64_t budget = memoryBudget(params["freeBytes"].count(), job.memoryLimit);
  const uint64_t failAbove = params["failAbove"].count();
  const double share = launchShare(params["multiprocessors"].count(), params["watchdog"].flag());
  std::vector<double> firsts, counts;
  runInChunks(job, "Planning", scaledTo(request, share), budget, [&](Chunk chunk) {
    if (chunk.count > failAbove) throw Error(ErrorKind::deviceMemory, "out of memory");
    firsts.push_back(chunk.first);
    counts.push_back(chunk.count);
  });
  return record({{"budget", budget},
                 {"firsts", Array<double>::adopt(firsts)},
                 {"counts", Array<double>::adopt(counts)}});
});

}  // namespace
}  // namespace meshlens
