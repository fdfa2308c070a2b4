// Where separate solids meet. They may touch, and even overlap, and still each be sound.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Solids that reach into each other by more than the rounding of their coordinates.
struct Overlaps {
  /// The triangles that pass through another solid's surface or lie within it, ascending.
  Buffer<Index> triangles;
  /// How many solids share some of their inside with another.
  uint64_t solids = 0;

  static Overlaps build(Exec& exec, const Mesh& mesh);
};

/// As windingAtFaces, but each face sees only its own solid.
Buffer<float> windingAtFacesOfEachSolid(Exec& exec, const Mesh& mesh);

}  // namespace meshlens::ML_BACKEND
