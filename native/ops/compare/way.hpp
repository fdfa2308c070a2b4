// The figures of a comparison. A way is the distances from one mesh to the other, and a figure of two ways
// gives each the same weight, however many samples or points it has.
#pragma once

#include <optional>
#include <span>

#include "mesh/distance/readings.hpp"

namespace meshlens::ML_BACKEND {

struct Way {
  DistanceReadings readings;
  DistanceMeans means;
  Array<double> ascending;

  static Way of(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned);

  double shareWithin(double distance) const {
    return static_cast<double>(std::ranges::upper_bound(ascending, distance) - ascending.begin()) /
           ascending.size();
  }
};

/// The least of the distances that has this share of them at or below it.
double quantileOf(std::span<const Way> ways, double share);

/// The mean of |cos| between the normals at `from`'s samples and those at the nearest places on `to`. Empty
/// where either is a cloud without normals.
std::optional<double> normalAgreement(Exec& exec, const Mesh& from, const Mesh& to);

}  // namespace meshlens::ML_BACKEND
