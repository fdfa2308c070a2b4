// Included by each back end, after its Buffer.
#pragma once

namespace meshlens::ML_BACKEND {

/// Lists of indices, packed end to end: `for (Index member : groups[g])`.
struct Groups {
  /// Where each group starts in `members`, and then their total.
  Buffer<Index> starts;
  Buffer<Index> members;

  struct Members {
    const Index *first, *last;
    ML_DEVICE const Index* begin() const { return first; }
    ML_DEVICE const Index* end() const { return last; }
    ML_DEVICE Index size() const { return static_cast<Index>(last - first); }
    ML_DEVICE Index operator[](size_t i) const { return first[i]; }
  };

  ML_SHARED size_t size() const { return starts.size() - 1; }
  ML_DEVICE Members operator[](size_t group) const {
    return {members.data() + starts[group], members.data() + starts[group + 1]};
  }
};

}  // namespace meshlens::ML_BACKEND
