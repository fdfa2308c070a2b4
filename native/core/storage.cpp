#include "core/storage.hpp"

#include <cstdlib>

#include "core/error.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace meshlens {
namespace {

struct HeapStorage : Storage {
  HeapStorage(void* data, size_t bytes) : Storage(hostMemory, bytes), data(data) {}
  ~HeapStorage() override { std::free(data); }
  void* data;
};

[[noreturn]] void refuse(uint64_t bytes) {
  throw Error(ErrorKind::memory, "out of memory: " + formatBytes(hostMemory.held()) +
                                     " is in use, and another " + formatBytes(bytes) + " was needed");
}

#ifdef __linux__
constexpr size_t kHugePage = 2 << 20;

/// Large arrays take their own mapping: it goes back to the system when freed, and huge pages spare most
/// page faults, which otherwise cost more than a pass over the array.
struct MappedStorage : Storage {
  MappedStorage(void* base, size_t bytes) : Storage(hostMemory, bytes), base(base) {}
  ~MappedStorage() override { munmap(base, bytes); }
  void* base;
};

Allocation mapPages(size_t bytes) {
  const size_t mapped = (divideUp(bytes, kHugePage) + 1) * kHugePage;
  void* base = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (base == MAP_FAILED) refuse(bytes);
  madvise(base, mapped, MADV_HUGEPAGE);
  const uintptr_t aligned = divideUp(reinterpret_cast<uintptr_t>(base), kHugePage) * kHugePage;
  return {reinterpret_cast<void*>(aligned), SharedStorage(new MappedStorage(base, mapped))};
}
#endif

}  // namespace

Allocation allocateHost(uint64_t count, size_t bytesEach) {
  if (count == 0) return {};
  if (count > SIZE_MAX / 2 / bytesEach)
    refuse(count > UINT64_MAX / bytesEach ? UINT64_MAX : count * bytesEach);
  const size_t bytes = count * bytesEach;
  if (hostMemory.held() + bytes > hostMemory.ceiling) refuse(bytes);
#ifdef __linux__
  if (bytes >= kHugePage) return mapPages(bytes);
#endif
  constexpr size_t kCacheLine = 64;
  void* data = std::aligned_alloc(kCacheLine, divideUp(bytes, kCacheLine) * kCacheLine);
  if (!data) refuse(bytes);
  return {data, SharedStorage(new HeapStorage(data, bytes))};
}

}  // namespace meshlens
