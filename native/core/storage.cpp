#include "core/storage.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "core/page_reuse.hpp"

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

/// Memory that is not an array's cannot use spare pages, so they may add this much to a job's peak.
constexpr size_t kMostSpare = 256 << 20;

/// Runs of huge pages that no array has. Together with the arrays they never exceed the arrays' own peak.
class SparePages {
 public:
  void keepFromNowOn(bool keeps) {
    const std::lock_guard lock(mutex_);
    keeps_ = keeps;
    giveBack(SIZE_MAX);
  }

  void add(char* start, size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (!keeps_) return void(munmap(start, bytes));
    if (const auto next = runs_.extract(start + bytes)) bytes += next.mapped();
    const auto endsHere = [&](const auto& run) { return run.first + run.second == start; };
    const auto previous = std::ranges::find_if(runs_, endsHere);
    (previous == runs_.end() ? runs_[start] : previous->second) += bytes;
    size_t spare = 0;
    for (const auto& run : runs_) spare += run.second;
    if (spare > kMostSpare) giveBack(spare - kMostSpare);
  }

  /// From the shortest run that is long enough. Null where there is none.
  char* take(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto best = std::ranges::min_element(
        runs_, {}, [&](const auto& run) { return run.second < bytes ? SIZE_MAX : run.second; });
    if (best == runs_.end() || best->second < bytes) return giveBack(bytes), nullptr;
    return cut(best, bytes);
  }

 private:
  using Runs = std::map<char*, size_t>;

  char* cut(Runs::iterator run, size_t bytes) {
    char* const start = run->first + (run->second -= bytes);
    if (run->second == 0) runs_.erase(run);
    return start;
  }

  void giveBack(size_t bytes) {
    while (bytes > 0 && !runs_.empty()) {
      const auto shortest = std::ranges::min_element(runs_, {}, &Runs::value_type::second);
      const size_t part = min(bytes, shortest->second);
      munmap(cut(shortest, part), part);
      bytes -= part;
    }
  }

  std::mutex mutex_;
  bool keeps_ = false;
  Runs runs_;
};

/// Never destroyed, as arrays may be freed while the process ends.
SparePages& sparePages = *new SparePages;

/// Large arrays take their own mapping: it goes back to the system when freed, and huge pages spare most
/// page faults, which otherwise cost more than a pass over the array.
struct MappedStorage : Storage {
  MappedStorage(char* start, size_t bytes) : Storage(hostMemory, bytes), start(start) {}
  ~MappedStorage() override { sparePages.add(start, bytes); }
  char* start;
};

Allocation mapPages(size_t bytes) {
  const size_t whole = divideUp(bytes, kHugePage) * kHugePage;
  char* start = sparePages.take(whole);
  if (!start) {
    void* base = mmap(nullptr, whole + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) refuse(bytes);
    // The higher of two aligned places, so that runs which were mapped one after the other adjoin.
    const size_t before = kHugePage - reinterpret_cast<uintptr_t>(base) % kHugePage;
    start = static_cast<char*>(base) + before;
    munmap(base, before);
    if (before < kHugePage) munmap(start + whole, kHugePage - before);
    madvise(start, whole, MADV_HUGEPAGE);
  }
  return {start, SharedStorage(new MappedStorage(start, whole))};
}
#endif

}  // namespace

#ifdef __linux__
PageReuse::PageReuse() { sparePages.keepFromNowOn(true); }
PageReuse::~PageReuse() { sparePages.keepFromNowOn(false); }
#else
PageReuse::PageReuse() = default;
PageReuse::~PageReuse() = default;
#endif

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
