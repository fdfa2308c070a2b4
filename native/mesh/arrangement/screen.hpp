#pragma once

#include "mesh/arrangement/soup.hpp"

namespace meshlens::ML_BACKEND {

/// Proves most of a fine, balanced soup free of faults, without testing a pair of triangles. Around a *calm*
/// point the surface is one sheet, and every triangle that is not a suspect is calm throughout.
struct Screen {
  /// For each point.
  Buffer<uint8_t> calm;
  /// Ascending.
  Buffer<Index> suspects;

  static Screen of(Exec& exec, const Soup& soup);
};

}  // namespace meshlens::ML_BACKEND
