#pragma once

#include "ops/simplify/round.hpp"

namespace meshlens::ML_BACKEND {

/// Runs rounds one after another, and decides how each should go.
class Reducer {
 public:
  Reducer(Exec& exec, Method method, size_t triangles)
      : exec_(exec), workLeft_(kMostSweeps * (triangles + kCarefulBelow)) {
    plan.method = method;
  }

  RoundPlan plan;

  /// The next round's collapses towards `target` triangles. None when there can be no more.
  Buffer<Collapse> choose(const Draft& draft, const Stars& stars, size_t target) {
    const size_t triangles = draft.triangles.size();
    if (triangles > workLeft_) return {};
    workLeft_ -= triangles;
    plan.excess = triangles - target;
    while (true) {
      ++plan.number;
      plan.careful = stalling_ || triangles < kCarefulBelow;
      const Choice choice = chooseCollapses(exec_, draft, stars, plan);
      stalling_ = !plan.careful && choice.collapses.size() <= choice.candidates / 32;
      if (plan.careful || !choice.collapses.empty()) return choice.collapses;
    }
  }

  /// Down to `target` triangles or one fewer, or as far as the mesh allows.
  Draft reduce(Draft draft, size_t target) {
    const double first = draft.triangles.size();
    while (draft.triangles.size() > target) {
      exec_.job.progress("Simplifying", (first - draft.triangles.size()) / (first - target));
      const Stars stars = Stars::of(exec_, draft);
      const Buffer<Collapse> collapses = choose(draft, stars, target);
      if (collapses.empty()) break;
      draft = applyCollapses(exec_, draft, stars, collapses);
    }
    return draft;
  }

 private:
  /// Care costs little on this few triangles.
  static constexpr size_t kCarefulBelow = 8192;
  /// An ordinary mesh takes about ten. One that yields an edge at a time must not take for ever.
  static constexpr size_t kMostSweeps = 400;

  Exec& exec_;
  size_t workLeft_;
  /// The cheapest edges are mostly not allowed, and keep the others from winning.
  bool stalling_ = false;
};

}  // namespace meshlens::ML_BACKEND
