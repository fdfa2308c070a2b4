#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND::remeshing {

/// What was asked for, in both ways.
struct Goal {
  /// In the file's unit.
  double edge;
  /// How many equal triangles of that size would cover the surface.
  double triangles;

  /// Refuses one that is out of reach.
  static Goal of(Exec& exec, const Mesh& mesh, const Value& params);

  void requireMemory(Exec& exec) const;
};

/// Of triangles in a frame. It is summed in whole numbers, and so is the same on every back end.
double areaOf(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles);

}  // namespace meshlens::ML_BACKEND::remeshing
