// Wall thickness: how far it is from a site straight through the wall, to the first face that leads out. In
// the file's units, and NaN where the way leads out through a hole.
#pragma once

#include "mesh/field/field.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// It lasts for the job.
Field thicknessField(Exec& exec, const Mesh& mesh);

struct Thickness {
  /// Its extremes are the least and the most, or none where no site has a wall behind it.
  Survey survey;
  /// Of the samples.
  Distribution distribution;
  /// At the middle of each triangle.
  Array<float> atTriangles;
  /// For each of the survey's readings: whether it could be the least, as `surveyThickness` decides that.
  std::vector<bool> isWall;

  static Thickness build(Exec& exec, const Mesh& mesh);
};

/// Any solid thins to nothing at an edge that is sharper than a right angle, however slightly. So the least
/// is that of a wall, whose two sides face away from each other, unless such edges make up 1% of the surface.
Thickness surveyThickness(Exec& exec, const Mesh& mesh);

inline Thickness Thickness::build(Exec& exec, const Mesh& mesh) { return surveyThickness(exec, mesh); }

}  // namespace meshlens::ML_BACKEND
