#include "mesh/components.hpp"

namespace meshlens::ML_BACKEND {

// By sorting, since one group may hold nearly every item.
Partition Partition::of(Exec& exec, const Buffer<Index>& labels, size_t labelCount) {
  Buffer<Index> members = exec.select(labels.size(), [=] ML_DEVICE(size_t i) { return labels[i] != kNone; });
  Buffer<Index> sorted = exec.gather(labels, members);
  exec.sortPairs(sorted, members, bitsFor(labelCount));
  const size_t count = members.size();
  const Buffer<Index> starts = exec.select(
      count + 1, [=] ML_DEVICE(size_t i) { return i == 0 || i == count || sorted[i] != sorted[i - 1]; });
  const Buffer<Index> groupOf = exec.filled(labels.size(), kNone);
  exec.forEach(count, [=] ML_DEVICE(size_t i) { groupOf[members[i]] = runHolding(starts, i); });
  return {{starts, members}, groupOf};
}

}  // namespace meshlens::ML_BACKEND
