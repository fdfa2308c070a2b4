#pragma once

#include "ops/remesh/guide.hpp"

namespace meshlens::ML_BACKEND::remeshing {

struct Target {
  /// In the frame.
  float edge;
  /// How many triangles of that size would cover the surface.
  double triangles;
  /// It is the count that was asked for, so the edge is steered toward it.
  bool isCounted;
};

struct Remeshed {
  /// Without gaps.
  Net net;
  /// As they came to be, in the frame.
  float edge, tolerance;
};

Remeshed runPasses(Exec& exec, const Guide& guide, const Target& target);

}  // namespace meshlens::ML_BACKEND::remeshing
