#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The Surface with its points along a space-filling curve and its triangles following them, for work that
/// visits neighbours many times and so wants them in cache. Triangles that repeat a vertex are left out.
struct OrderedSurface {
  Buffer<Vec3f> points;
  Buffer<Triangle> triangles;
  /// What each was in the Surface.
  Buffer<Index> sourcePoint, sourceTriangle;

  static OrderedSurface of(Exec& exec, const Surface& surface);
};

}  // namespace meshlens::ML_BACKEND
