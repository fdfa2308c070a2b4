#pragma once

#include "mesh/reduce/round.hpp"

namespace meshlens::ML_BACKEND {

/// Runs rounds one after another, and decides how each should go.
class Reducer {
 public:
  Reducer(Exec& exec, Method method, size_t triangles, size_t target)
      : exec_(exec), workLeft_(kMostSweeps * (triangles + kCarefulBelow)), target_(target) {
    plan.method = method;
  }

  RoundPlan plan;

  /// The next round's collapses towards `target` triangles. None when there can be no more.
  Buffer<Collapse> choose(const Draft& draft, const Stars& stars, size_t target) {
    const size_t triangles = draft.triangles.size();
    if (triangles > workLeft_) return {};
    workLeft_ -= triangles;
    plan.excess = draft.triangleCount() - target;
    // An inner edge of a two-sided sheet takes four triangles, so the last two come from its border if they
    // can.
    plan.mustFit = draft.backCount > 0 && plan.excess <= 2;
    while (true) {
      ++plan.number;
      const bool careful = stalling_ || triangles < kCarefulBelow;
      plan.pricing = careful ? Pricing::careful : pricingFor(draft);
      const Choice choice = chooseCollapses(exec_, draft, stars, plan);
      // A healthy round lets far more than one candidate in 32 win.
      stalling_ = !careful && choice.collapses.size() <= choice.candidates / 32;
      if (!choice.collapses.empty() || (careful && !plan.mustFit)) return choice.collapses;
      if (careful) plan.mustFit = false;
    }
  }

  /// Down to `target` triangles or one fewer, or as far as the mesh allows. `stars` may be the draft's.
  Draft reduce(Draft draft, size_t target, Stars stars = {}) {
    const double first = draft.triangleCount();
    while (draft.triangleCount() > target) {
      exec_.job.progress("Simplifying", (first - draft.triangleCount()) / (first - target));
      if (stars.vertices.empty()) stars = Stars::of(exec_, draft);
      const Buffer<Collapse> collapses = choose(draft, stars, target);
      if (collapses.empty()) break;
      draft = applyCollapses(exec_, draft, stars, collapses);
      stars = {};
    }
    return draft;
  }

 private:
  /// Careful pricing tests every edge, which takes little time on fewer triangles than this.
  static constexpr size_t kCarefulBelow = 8192;
  /// A limit on the work, in passes over the whole mesh. An ordinary mesh takes about ten, but one that gives
  /// up an edge at a time would take for ever.
  static constexpr uint64_t kMostSweeps = 400;
  /// The error is inversely proportional to the number of triangles. So rounds that have this many times the
  /// target add little of it, and can be priced roughly.
  static constexpr uint64_t kRoughFactor = 4, kHastyFactor = 8;

  Pricing pricingFor(const Draft& draft) const {
    const size_t triangles = draft.triangleCount();
    if (plan.method != Method::quadric || triangles <= kRoughFactor * target_) return Pricing::exact;
    // Without a target there is no telling which rounds are early. Haste blurs the outline of a colour.
    const bool mayHasten = target_ > 0 && draft.wedges.empty();
    return mayHasten && triangles > kHastyFactor * target_ ? Pricing::hasty : Pricing::rough;
  }

  Exec& exec_;
  uint64_t workLeft_, target_;
  /// The cheapest edges are mostly not allowed, and keep the others from winning.
  bool stalling_ = false;
};

}  // namespace meshlens::ML_BACKEND
