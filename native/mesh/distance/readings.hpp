// The distances from one mesh to another, before they are summed up. Either may be a point cloud.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

struct DistanceReadings {
  /// Without signs, at area-uniform samples or at each point of a cloud.
  Array<double> values;
  /// The extremes, which a local search and the vertices take beyond the samples'. Unsigned, `least` is 0.
  double least, most;

  double largest() const { return max(-least, most); }
};

/// Signed extremes are negative where `to`'s winding number is above 0.5, which a cloud's never is.
DistanceReadings readDistances(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned);

struct DistanceMeans {
  double rms, mean;
};

DistanceMeans meansOf(const DistanceReadings& readings);

}  // namespace meshlens::ML_BACKEND
