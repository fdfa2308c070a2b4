// Stands in for the engine's allocator and threads. An array gets exactly its own bytes, so that
// AddressSanitizer sees the first step past them, and tasks run in order, so that an input always takes the
// same path.
#include "core/storage.hpp"
#include "exec/threads.hpp"

namespace meshlens {

Allocation allocateHost(uint64_t count, size_t bytesEach) {
  struct ExactStorage : Storage {
    explicit ExactStorage(size_t bytes) : Storage(hostMemory, bytes), data(operator new(bytes)) {}
    ~ExactStorage() override { operator delete(data); }
    void* data;
  };
  if (count == 0) return {};
  if (count > SIZE_MAX / bytesEach) std::abort();
  auto* storage = new ExactStorage(count * bytesEach);
  return {storage->data, SharedStorage(storage)};
}

int threadCount() { return 1; }

void parallelTasks(const Job&, size_t count, const std::function<void(size_t)>& task) {
  for (size_t index = 0; index < count; ++index) task(index);
}

}  // namespace meshlens
