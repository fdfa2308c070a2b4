#pragma once

#include "mesh/arrangement/audit.hpp"

namespace meshlens::ML_BACKEND {

/// What is inside, by the winding numbers there.
struct Rule {
  /// The first three take an operand's inside to be wherever its number is not zero, so that a shell that is
  /// inside out is kept. `positive` is for a solid that was rounded, where such a shell is a sliver that
  /// folded over.
  enum Kind { either, firstOnly, both, positive };

  Kind kind;
  /// Triangles with origins from here on are the second operand's.
  Index firstOfSecond = kNone;

  bool holds(Winding winding) const {
    const bool first = winding.first != 0, second = winding.second != 0;
    return kind == either      ? first || second
           : kind == firstOnly ? first && !second
           : kind == both      ? first && second
                               : winding.first > 0;
  }
};

/// Cuts the soup along its crossings, keeps the pieces that have the inside on just one side, facing outward,
/// and rounds the new points. That may leave new faults, but the result is balanced.
Soup boundaryOf(Exec& exec, const Soup& soup, const Audit& audit, Rule rule, Precision precision);

}  // namespace meshlens::ML_BACKEND
