// Splits work to fit a memory budget. Pure arithmetic: the limits come from the caller.
#pragma once

#include "core/job.hpp"
#include "core/portable.hpp"

namespace meshlens {

struct ChunkRequest {
  uint64_t items = 0;
  /// Summed over every buffer that grows with the chunk.
  uint64_t bytesPerItem = 1;
  uint64_t fixedBytes = 0;
  /// How many of its last items a chunk shares with the next.
  uint64_t overlap = 0;
  /// Bounds a launch's time, for display watchdogs and for prompt cancelling.
  uint64_t mostItems = UINT64_MAX;
};

struct Chunk {
  uint64_t first;
  uint64_t count;
};

/// The user's limit, if any, or 80% of free memory less a reserve, whichever is smaller.
uint64_t memoryBudget(uint64_t freeBytes, uint64_t userLimit);

/// Of the work that one launch may hold on the largest GPUs, the share that takes about as long on this one,
/// and half of that where a display waits for it.
double launchShare(int multiprocessors, bool watchdog);

/// With `mostItems` cut to that share.
ChunkRequest scaledTo(ChunkRequest request, double share);

/// The size of even chunks, of which the last may be smaller. Throws a `memory` Error, with both figures,
/// when not even the smallest chunk fits.
uint64_t planChunkSize(const ChunkRequest& request, uint64_t budget);

/// Calls `work` on each chunk in order, halving the size whenever memory runs out. Returns their number.
uint64_t runInChunks(const Job& job, const char* stage, const ChunkRequest& request, uint64_t budget,
                     const std::function<void(Chunk)>& work);

}  // namespace meshlens
