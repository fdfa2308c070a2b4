// How far a mended mesh is from what it was made of.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The input's *outer* surface is all of it that was not buried. What is buried does not count as lost.
struct Deviation {
  /// The farthest that the outer surface is from the result, in the file's units.
  double max = 0;
  /// The shares of the outer surface that the result has left, and of the result that is away from the input.
  double lostArea = 0, addedArea = 0;
  /// Of their boxes.
  Vec3d sizeBefore{0, 0, 0}, sizeAfter{0, 0, 0};

  Value toValue() const { return record({{"max", max}, {"lostArea", lostArea}, {"addedArea", addedArea}}); }
};

/// From samples. Surfaces count as the same within 1e-4 of the input's diagonal, or within `slack` where that
/// is more. Both must have faces.
Deviation deviationOf(Exec& exec, const Mesh& input, const Mesh& result, double slack = 0);

/// Where the size or the surface changed notably.
void warnOfDeviation(Job& job, const Deviation& deviation);

}  // namespace meshlens::ML_BACKEND
