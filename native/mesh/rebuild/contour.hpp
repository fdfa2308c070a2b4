#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

struct Contour {
  /// It has no faces where nothing is inside.
  Mesh mesh;
  /// In the file's units.
  double cellSize;
  uint64_t chunks;
};

/// The surface on which the signed distance is zero, by marching cubes with `resolution` cells along the
/// longest side. It is closed and manifold, and the same for any memory limit.
Contour contourOf(Exec& exec, const Mesh& mesh, uint64_t resolution);

}  // namespace meshlens::ML_BACKEND
