#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Some of a mesh's triangles, stretched over some of its vertices.
struct StandIn {
  /// In the unit cube, and the file's index of each.
  Buffer<Vec3f> points;
  Buffer<Index> fileVertices;
  /// Over `points`, and the Triangulation's index of each.
  Buffer<Triangle> triangles;
  Buffer<Index> sourceTriangles;
};

/// At most `budget` triangles. It needs no weld or adjacency, and so comes long before anything else could.
StandIn makeStandIn(Exec& exec, const Mesh& mesh, uint64_t budget);

}  // namespace meshlens::ML_BACKEND
