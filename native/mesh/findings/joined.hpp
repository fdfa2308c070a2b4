#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The mesh with its rounding cracks shut, for operations that move vertices and would pull the two sides of
/// a crack apart. It has the same vertices and faces in the same order; only some coordinates differ.
struct Joined {
  /// Null where there is no crack.
  MeshRef changed;
  /// No vertex moved further than this, in the file's units.
  double tolerance = 0;

  static Joined build(Exec& exec, const Mesh& mesh);

  const Mesh& of(const Mesh& original) const { return changed ? *changed : original; }
};

}  // namespace meshlens::ML_BACKEND
