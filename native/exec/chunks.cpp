#include "exec/chunks.hpp"

namespace meshlens {

uint64_t memoryBudget(uint64_t freeBytes, uint64_t userLimit) {
  const uint64_t reserve = min(uint64_t{64} << 20, freeBytes / 4);
  const uint64_t available = (freeBytes - reserve) / 5 * 4;
  return userLimit ? min(userLimit, available) : available;
}

double launchShare(int multiprocessors, bool watchdog) {
  return min(multiprocessors / 128.0, 1.0) * (watchdog ? 0.5 : 1);
}

ChunkRequest scaledTo(ChunkRequest request, double share) {
  if (share < 1) request.mostItems = static_cast<uint64_t>(request.mostItems * share);
  return request;
}

uint64_t planChunkSize(const ChunkRequest& request, uint64_t budget) {
  const auto& [items, bytesPerItem, fixedBytes, overlap, mostItems] = request;
  if (items == 0) return 0;
  const uint64_t smallest = min(items, overlap + 1);
  const uint64_t fitting = budget > fixedBytes ? (budget - fixedBytes) / max(bytesPerItem, uint64_t{1}) : 0;
  if (fitting < smallest) {
    throw Error(ErrorKind::memory, "needs at least " + formatBytes(fixedBytes + smallest * bytesPerItem) +
                                       " of working memory, and has " + formatBytes(budget));
  }
  const uint64_t largest = min(fitting, max(mostItems, smallest));
  if (largest >= items) return items;
  const uint64_t chunks = divideUp(items - overlap, largest - overlap);
  return divideUp(items - overlap, chunks) + overlap;
}

uint64_t runInChunks(const Job& job, const char* stage, const ChunkRequest& request, uint64_t budget,
                     const std::function<void(Chunk)>& work) {
  uint64_t size = planChunkSize(request, budget);
  uint64_t chunks = 0;
  for (uint64_t first = 0; first < request.items;) {
    job.progress(stage, static_cast<double>(first) / request.items);
    const uint64_t count = min(size, request.items - first);
    try {
      work({first, count});
    } catch (const Error& error) {
      const bool outOfMemory = error.kind == ErrorKind::memory || error.kind == ErrorKind::deviceMemory;
      if (!outOfMemory || count <= request.overlap + 1) throw;
      size = max(count / 2, request.overlap + 1);
      continue;
    }
    ++chunks;
    if (first + count == request.items) break;
    first += count - request.overlap;
  }
  return chunks;
}

}  // namespace meshlens
