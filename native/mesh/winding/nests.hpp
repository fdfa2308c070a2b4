// Winding numbers among very many shells, where a ray to infinity from each face would cross most of them.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// A mesh's winding numbers in two parts.
struct Nests {
  /// For each triangle but duplicates, what the closed components add to the number at its centroid.
  Buffer<float> ofClosed;
  /// Over the triangles of the other components, which have all the boundary.
  Bvh open;

  static Nests of(Exec& exec, const Mesh& mesh);
};

}  // namespace meshlens::ML_BACKEND
