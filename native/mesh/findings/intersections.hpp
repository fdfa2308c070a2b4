#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The pairs of triangles that meet anywhere but in shared vertices or a shared edge, decided exactly on the
/// file's coordinates. Degenerate and duplicate triangles are left out. The pairs themselves are not kept.
struct Intersections {
  uint64_t pairs = 0;
  /// For each triangle, the lowest that it meets, or kNone.
  Buffer<Index> partner;
  /// For each triangle, how many later ones it meets.
  Buffer<Index> laterPartners;

  static Intersections build(Exec& exec, const Mesh& mesh);
};

}  // namespace meshlens::ML_BACKEND
