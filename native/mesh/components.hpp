// Connected components, and sums over them.
#pragma once

#include "core/bits.hpp"
#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {

/// Union-find without locks (Jaiganesh and Burtscher, "A high-performance connected components implementation
/// for GPUs", 2018). A set's root is its lowest item, whatever the order of the unions.
struct DisjointSets {
  Buffer<Index> parents;

  static DisjointSets of(Exec& exec, size_t count) {
    return {exec.tabulate<Index>(count, [] ML_DEVICE(size_t item) { return static_cast<Index>(item); })};
  }

  ML_DEVICE Index find(Index item) const {
    for (;;) {
      const Index parent = loadRelaxed(parents[item]);
      const Index grandparent = loadRelaxed(parents[parent]);
      if (parent == grandparent) return parent;
      // Any ancestor will do as a parent, so it does not matter which of two threads' stores lasts.
      storeRelaxed(parents[item], grandparent);
      item = grandparent;
    }
  }

  ML_DEVICE void unite(Index a, Index b) const {
    for (a = find(a), b = find(b); a != b; a = find(a), b = find(b)) {
      if (a < b) exchange(a, b);
      const Index seen = compareExchange(parents[a], a, b);
      if (seen == a) return;
      a = seen;
    }
  }

  /// Once all unions are done.
  ML_DEVICE bool isRoot(Index item) const { return parents[item] == item; }
};

/// Items sorted into numbered groups.
struct Partition : Groups {
  /// For each item, its group, or kNone.
  Buffer<Index> groupOf;

  /// Items with the same label, which is below `labelCount` or is kNone, make a group. Groups are in the
  /// order of their labels, and their members ascend.
  static Partition of(Exec& exec, const Buffer<Index>& labels, size_t labelCount);
};

/// For each group, the `merged` of map(group, member) over its members, in a fixed order. Groups may be of
/// any size but empty. `starts` is as in Groups, and a member is given by its place.
template <class T, class Map>
Buffer<T> reduceRuns(Exec& exec, Buffer<Index> starts, Map map) {
  constexpr Index kShare = 64;
  const size_t runs = starts.size() - 1;
  Buffer<T> partials;
  for (bool first = true; first || partials.size() > runs; first = false) {
    const Buffer<Index> shares = exec.offsets(
        runs, [=] ML_DEVICE(size_t run) { return divideUp(starts[run + 1] - starts[run], kShare); });
    partials = exec.tabulate<T>(exec.last(shares), [=] ML_DEVICE(size_t share) {
      const size_t run = runHolding(shares, share);
      const Index begin = starts[run] + (share - shares[run]) * kShare;
      const Index end = begin + min(kShare, starts[run + 1] - begin);
      T sum = first ? map(run, begin) : partials[begin];
      for (Index i = begin + 1; i < end; ++i) sum = sum.merged(first ? map(run, i) : partials[i]);
      return sum;
    });
    starts = shares;
  }
  return partials;
}

}  // namespace meshlens::ML_BACKEND
