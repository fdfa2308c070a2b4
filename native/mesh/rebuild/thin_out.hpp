// What a surface from a grid needs before it is of use.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Walls and gaps that are thinner than a cell leave crumbs and bubbles.
MeshRef withoutSpecks(Exec& exec, const MeshRef& contour, double cellSize);

/// How far a sample of the fine mesh's vertices may be from the coarse one, in the file's units.
struct Leeway {
  /// For 99% of them, and for all.
  double usual, most;
};

/// Halves the triangles for as long as they keep within the leeway, and none crosses another.
MeshRef thinnedOut(Exec& exec, const MeshRef& fine, Leeway leeway);

}  // namespace meshlens::ML_BACKEND
