#pragma once

#include <numeric>
#include <vector>

#include "core/portable.hpp"

namespace meshlens {

/// Union-find for one thread of the host, where DisjointSets cannot be read. A set's root is its lowest item.
class HostSets {
 public:
  explicit HostSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  Index find(Index item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void unite(Index a, Index b) {
    a = find(a), b = find(b);
    parents_[max(a, b)] = min(a, b);
  }

 private:
  std::vector<Index> parents_;
};

}  // namespace meshlens
