#pragma once

#include "mesh/arrangement/cut.hpp"
#include "mesh/arrangement/soup.hpp"

namespace meshlens::ML_BACKEND {

/// All that is wrong with a balanced soup, decided exactly.
struct Audit {
  /// For each of the soup's points, as Screen has it.
  Buffer<uint8_t> calm;
  Excerpt suspects;
  /// Among the suspects.
  Array<FacePair> crossings;

  /// Throws an `input` Error where there are too many crossings.
  static Audit of(Exec& exec, const Soup& soup);

  /// The soup's triangles that cross, have no area, repeat another, or are where the surface is not a
  /// manifold.
  Buffer<Index> faulty(Exec& exec) const;
  /// Whether no two triangles cross or coincide that are both before `firstOfSecond`, or both not.
  bool meetsOnlyAcross(Exec& exec, Index firstOfSecond) const;
};

}  // namespace meshlens::ML_BACKEND
