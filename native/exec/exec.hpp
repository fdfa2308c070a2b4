// The parallel primitives under every operation. Include this only from *.kernels.cpp files and their
// headers.
#pragma once

#include <type_traits>

#include "core/padding.hpp"
#include "core/registry.hpp"
#include "exec/chunks.hpp"

// Each back end defines ML_BACKEND, ML_DEVICE, kBackend, Buffer, the atomics, and Primitives.
#ifdef __CUDACC__
#include "exec/cuda/primitives.hpp"
#else
#include "exec/cpu/primitives.hpp"
#endif

namespace meshlens::ML_BACKEND {

struct Sum {
  template <class T>
  ML_DEVICE T operator()(const T& a, const T& b) const {
    return a + b;
  }
};
struct Min {
  template <class T>
  ML_DEVICE T operator()(T a, T b) const {
    return min(a, b);
  }
};
struct Max {
  template <class T>
  ML_DEVICE T operator()(T a, T b) const {
    return max(a, b);
  }
};
/// For boxes, and any other type with a `merged` method.
struct Merge {
  template <class T>
  ML_DEVICE T operator()(const T& a, const T& b) const {
    return a.merged(b);
  }
};

/// The first index in [0, count) for which `isPast` holds, or `count`. It must hold from there on.
template <class Predicate>
ML_DEVICE size_t partitionPoint(size_t count, const Predicate& isPast) {
  size_t low = 0;
  while (low < count) {
    const size_t middle = (low + count) / 2;
    if (isPast(middle))
      count = middle;
    else
      low = middle + 1;
  }
  return low;
}

/// The run that holds `item`, where `starts` gives each run's first item and then the total.
template <class T>
ML_DEVICE size_t runHolding(const Buffer<T>& starts, uint64_t item) {
  return partitionPoint(starts.size(), [&](size_t run) { return starts[run] > item; }) - 1;
}

/// One job's way to its back end. It adds what is the same on both to their Primitives:
///
///     forEach(n, kernel)                  kernel(i) for each i, in any order
///     reduce(n, identity, combine, map)   in an order fixed by n alone
///     select(n, predicate)                the indices that pass, ascending
///     scan(buffer)                        exclusive sums, in place
///     sortPairs(keys, values, bits)       stable, by the keys' low bits
///     group(keys, groupCount)             the indices that have each key, ascending
///     upload, download, downloadInto, read, zeroed, freeMemory, launchShare
class Exec : public Primitives {
 public:
  using Primitives::Primitives;

  /// Element i is make(i).
  template <class T, class Make>
  Buffer<T> tabulate(size_t count, Make make) {
    const Buffer<T> result(count);
    forEach(count, [=] ML_DEVICE(size_t i) { result[i] = make(i); });
    return result;
  }

  template <class T>
  Buffer<T> filled(size_t count, T value) {
    return tabulate<T>(count, [=] ML_DEVICE(size_t) { return value; });
  }

  /// Element i is values[indices[i]].
  template <class T>
  Buffer<T> gather(const Buffer<T>& values, const Buffer<Index>& indices) {
    return tabulate<T>(indices.size(), [=] ML_DEVICE(size_t i) { return values[indices[i]]; });
  }

  template <class T>
  Buffer<T> copy(const Buffer<T>& values) {
    return tabulate<T>(values.size(), [=] ML_DEVICE(size_t i) { return values[i]; });
  }

  /// Where each item's sizeOf(i) outputs start, and then their total.
  template <class T = Index, class SizeOf>
  Buffer<T> offsets(size_t count, SizeOf sizeOf) {
    const Buffer<T> starts =
        tabulate<T>(count + 1, [=] ML_DEVICE(size_t i) { return i < count ? static_cast<T>(sizeOf(i)) : 0; });
    scan(starts);
    return starts;
  }

  template <class T>
  T last(const Buffer<T>& values) {
    return read(values, values.size() - 1);
  }

  template <class Predicate>
  uint64_t countIf(size_t count, Predicate passes) {
    return reduce(count, uint64_t{0}, Sum{},
                  [=] ML_DEVICE(size_t i) -> uint64_t { return passes(i) ? 1 : 0; });
  }

  /// Bytes that chunked work may use now.
  uint64_t budget() { return memoryBudget(freeMemory(), job.memoryLimit); }

  /// Runs work(chunk) over all items, in order and within the budget, and returns how many chunks it took.
  /// `work` is tried again on half the size when memory runs out, so it must publish its results last.
  uint64_t forEachChunk(const char* stage, const ChunkRequest& request,
                        const std::function<void(Chunk)>& work) {
    return runInChunks(job, stage, scaledTo(request, launchShare()), budget(), work);
  }

  /// The same for work that needs no memory of its own, and is split only to keep each launch short.
  void forEachLaunch(const char* stage, uint64_t items, uint64_t mostItems,
                     const std::function<void(Chunk)>& work) {
    const ChunkRequest request{.items = items, .mostItems = mostItems};
    runInChunks(job, stage, scaledTo(request, launchShare()), UINT64_MAX, [&](Chunk chunk) {
      work(chunk);
      finish();
    });
  }
};

/// const Operation normalsOperation("normals", normals);
struct Operation : HostOperation {
  Operation(std::string name, Value (*run)(Exec&, const Value& params))
      : HostOperation(
            std::move(name),
            [run](Job& job, const Value& params) {
              Exec exec(job);
              Value result = run(exec, params);
              exec.finish();
              return result;
            },
            kBackend) {}
};

}  // namespace meshlens::ML_BACKEND
