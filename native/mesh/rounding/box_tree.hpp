#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/box.hpp"

namespace meshlens {

/// A tree over numbered boxes that may grow, which a Bvh's may not.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const std::vector<Box3d>& boxes) : items_(boxes.size()), leafOf_(boxes.size()) {
    while (firstLeaf_ < boxes.size()) firstLeaf_ *= 2;
    boxes_.assign(2 * firstLeaf_, Box3d::empty());
    std::iota(items_.begin(), items_.end(), 0);
    arrange(boxes, 0, firstLeaf_);
    for (Index leaf = 0; leaf < items_.size(); ++leaf) {
      leafOf_[items_[leaf]] = leaf;
      boxes_[firstLeaf_ + leaf] = boxes[items_[leaf]];
    }
    for (size_t node = firstLeaf_ - 1; node > 0; --node)
      boxes_[node] = boxes_[2 * node].merged(boxes_[2 * node + 1]);
  }

  void grow(Index item, Box3d box) {
    for (size_t node = firstLeaf_ + leafOf_[item]; node > 0; node /= 2)
      boxes_[node] = boxes_[node].merged(box);
  }

  template <class Visit>
  void forEachTouching(const Box3d& box, const Visit& visit, size_t node = 1) const {
    if (!boxes_[node].overlaps(box)) return;
    if (node >= firstLeaf_) return visit(items_[node - firstLeaf_]);
    forEachTouching(box, visit, 2 * node);
    forEachTouching(box, visit, 2 * node + 1);
  }

  /// A search for the least of something, nearer boxes first. bound(box) is a lower bound on what the box
  /// holds, and visit(item) lowers `least` when it finds better.
  template <class Bound, class Visit>
  void search(const double& least, const Bound& bound, const Visit& visit, size_t node = 1) const {
    if (node >= firstLeaf_) return visit(items_[node - firstLeaf_]);
    const auto boundAt = [&](size_t at) { return boxes_[at].isEmpty() ? kInfinity : bound(boxes_[at]); };
    const double bounds[2] = {boundAt(2 * node), boundAt(2 * node + 1)};
    const bool nearer = bounds[1] < bounds[0];
    for (const bool side : {nearer, !nearer}) {
      if (bounds[side] < least) search(least, bound, visit, 2 * node + side);
    }
  }

 private:
  void arrange(const std::vector<Box3d>& boxes, size_t first, size_t width) {
    const size_t middle = first + width / 2, end = min(first + width, items_.size());
    if (width <= 2 || first >= end) return;
    if (middle < end) {
      Box3d centres = Box3d::empty();
      for (size_t i = first; i < end; ++i) centres = centres.merged(Box3d::around(boxes[items_[i]].centre()));
      const int axis = largestAxis(centres.size());
      std::nth_element(
          items_.begin() + first, items_.begin() + middle, items_.begin() + end, [&](Index a, Index b) {
            return boxes[a].low[axis] + boxes[a].high[axis] < boxes[b].low[axis] + boxes[b].high[axis];
          });
    }
    arrange(boxes, first, width / 2);
    arrange(boxes, middle, width / 2);
  }

  /// Node n has the children 2n and 2n + 1.
  std::vector<Box3d> boxes_;
  size_t firstLeaf_ = 1;
  std::vector<Index> items_, leafOf_;
};

}  // namespace meshlens
