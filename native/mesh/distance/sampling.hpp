#pragma once

#include "mesh/field/field.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Area-uniform sites, stratified, in the order of the triangles. A surface with no area at all is sampled
/// triangle by triangle.
Buffer<Site> samplesOn(Exec& exec, const Surface& surface, size_t count);

/// A point on a triangle's side.
struct SideSite {
  Site site;
  /// In the triangle's plane, straight away from it, and as long as the side.
  Vec3f outward;
};

/// Sites on the triangles' sides, which is where a mesh shows its small features: a pinhole has little area,
/// but as many sides as a large bore. Each side gets one, in a mesh of up to about 5,000 triangles, and long
/// ones get more.
Buffer<SideSite> sitesOnSides(Exec& exec, const Surface& surface);

/// The samples that every survey of a mesh starts from.
struct Samples {
  Array<Site> sites;
  /// Between neighbouring samples, in the frame.
  double spacing;
  /// Whether any triangle is long enough to hide something from both the samples and its own corners.
  bool hasLongTriangles;

  static Samples build(Exec& exec, const Mesh& mesh);

  Survey survey(const Field& field) const {
    Survey survey{{}, sites.size(), spacing};
    survey.read(field, sites);
    return survey;
  }
};

}  // namespace meshlens::ML_BACKEND
