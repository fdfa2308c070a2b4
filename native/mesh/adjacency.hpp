// Who touches whom. Corner 3t + k is triangle t's vertex k, and also names the half-edge from there to the
// triangle's next vertex. Triangles that repeat a vertex take no part.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

ML_DEVICE inline Index nextAround(Index corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
ML_DEVICE inline Index previousAround(Index corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }
ML_DEVICE inline Index vertexAt(const Buffer<Triangle>& triangles, Index corner) {
  return reinterpret_cast<const Index*>(triangles.data())[corner];
}

/// The corners at each vertex, ascending.
struct VertexCorners : Groups {
  static VertexCorners of(Exec& exec, const Buffer<Triangle>& triangles, size_t vertexCount);
  static VertexCorners build(Exec& exec, const Mesh& mesh);
};

/// The half-edges on each edge, ascending. Edges are ordered by their lower and then their higher vertex.
struct Edges : Groups {
  /// For each half-edge, its edge, or kNone.
  Buffer<Index> edgeOf;

  static Edges of(Exec& exec, const Buffer<Triangle>& triangles, size_t vertexCount);
  static Edges build(Exec& exec, const Mesh& mesh);
};

}  // namespace meshlens::ML_BACKEND
