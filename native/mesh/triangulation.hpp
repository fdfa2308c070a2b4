#pragma once

#include "mesh/mesh.hpp"

namespace meshlens {

/// The mesh's faces cut into triangles, in face order, n − 2 for an n-gon. Concave faces are cut inside
/// their outline.
struct Triangulation {
  Array<Triangle> vertices;
  /// Both empty when every face is a triangle already.
  Array<Triangle> corners;
  Array<Index> faces;

  size_t size() const { return vertices.size(); }
  Index face(size_t triangle) const { return faces.empty() ? triangle : faces[triangle]; }
  Index corner(size_t triangle, int k) const {
    return corners.empty() ? 3 * triangle + k : corners[triangle][k];
  }
};

/// Cached on the mesh.
const Triangulation& triangulationOf(const Job& job, const Mesh& mesh);

}  // namespace meshlens
