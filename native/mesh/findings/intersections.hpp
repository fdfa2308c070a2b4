#pragma once

#include <optional>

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

/// The pairs themselves, in ascending order, each with its lower triangle in the upper 32 bits. The search
/// gives up, and returns nothing, once it has found more than `limit`.
std::optional<Buffer<uint64_t>> listIntersections(Exec& exec, const Mesh& mesh, uint64_t limit);

}  // namespace meshlens::ML_BACKEND
