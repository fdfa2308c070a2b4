#pragma once

#include "mesh/surface.hpp"
#include "ops/display/layout.hpp"

namespace meshlens::ML_BACKEND {

/// Some of a mesh's triangles, stretched over some of its vertices.
struct StandIn {
  /// In about the unit cube, and the file's index of each.
  Buffer<Vec3f> points;
  Buffer<Index> fileVertices;
  /// Over `points`, and the Triangulation's index of each.
  Buffer<Triangle> triangles;
  Buffer<Index> sourceTriangles;
  /// False where a focus holds so few triangles that all of them fit.
  bool thinned = false;
};

/// At most `budget` triangles, for the whole mesh or for those that may reach into the focus. It needs no
/// weld or adjacency, and so comes long before anything else could.
StandIn makeStandIn(Exec& exec, const Mesh& mesh, uint64_t budget, const std::optional<Focus>& focus);

}  // namespace meshlens::ML_BACKEND
