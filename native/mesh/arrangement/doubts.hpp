#pragma once

#include <functional>

#include "core/array.hpp"
#include "core/job.hpp"
#include "core/padding.hpp"
#include "core/triangle.hpp"
#include "mesh/arrangement/site.hpp"

namespace meshlens {

/// A ray and a triangle that doubles cannot decide.
struct Doubt {
  Triangle3d face;
  Index ray, operand;
  int axis;
  Padding<4> padding = {};
};

/// Each ray starts at the centroid of three sites.
struct RayStarts {
  Points points;
  /// Asked from any thread.
  std::function<CutSite(Index ray, int corner)> cornerOf;
};

/// Sorts the doubts by ray, and gives for each: 1 where the ray leaves through the face's front, −1 where it
/// enters there, and otherwise 0.
Array<int> crossingsOf(const Job& job, const Array<Doubt>& doubts, const RayStarts& starts);

}  // namespace meshlens
