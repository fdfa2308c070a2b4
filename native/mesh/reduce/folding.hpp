// Foliage and cloth are often made of two faces in each place, back to back. Welded, every edge of such a
// sheet has four faces, and none could collapse. So the draft is folded: it keeps the fronts alone, and each
// carries the values of its back. Both sides then stay in one place, whatever collapses.
#pragma once

#include "mesh/reduce/stars.hpp"

namespace meshlens::ML_BACKEND {

/// A mesh's first draft, folded, and that draft's stars.
struct Outset {
  Draft draft;
  Stars stars;

  static Outset of(Exec& exec, const Mesh& mesh);
};

/// With each back as a triangle again. `withOwnPoints` gives the backs copies of the fronts' points.
Draft unfolded(Exec& exec, const Draft& draft, bool withOwnPoints);

}  // namespace meshlens::ML_BACKEND
