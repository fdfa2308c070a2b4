// What the welded surface's connections show, without a look at its coordinates.
#pragma once

#include "mesh/adjacency.hpp"
#include "mesh/components.hpp"

namespace meshlens::ML_BACKEND {

/// Whether the half-edge runs from its lower vertex to its higher.
ML_DEVICE inline bool ascends(const Buffer<Triangle>& triangles, Index half) {
  return vertexAt(triangles, half) < vertexAt(triangles, nextAround(half));
}

/// Whether the edge is run as often one way as the other.
ML_DEVICE inline bool isBalanced(const Buffer<Triangle>& triangles, Groups::Members halves) {
  Index up = 0;
  for (const Index half : halves) up += ascends(triangles, half);
  return 2 * up == halves.size();
}

/// Joins the corners of two half-edges on one edge, at each of its ends.
ML_DEVICE inline void joinCorners(const DisjointSets& fans, const Buffer<Triangle>& triangles, Index a,
                                  Index b) {
  const bool sameWay = vertexAt(triangles, a) == vertexAt(triangles, b);
  fans.unite(a, sameWay ? b : nextAround(b));
  fans.unite(nextAround(a), sameWay ? nextAround(b) : b);
}

/// An edge is given by its first half-edge, and a vertex by one of its corners. All ascend by vertex.
struct Topology {
  Buffer<Index> boundaryEdges, nonManifoldEdges, misorientedEdges, nonManifoldVertices;
  /// Groups of places in `boundaryEdges`.
  Partition holes;
  /// Over the points.
  DisjointSets connected;
  uint64_t vertices, edges, components;
  /// Every edge is run as often one way as the other.
  bool balanced;

  static Topology build(Exec& exec, const Mesh& mesh);
};

/// Groups of places in `halfEdges` that are connected through their ends.
Partition connectedEdges(Exec& exec, const Surface& surface, const Buffer<Index>& halfEdges);

}  // namespace meshlens::ML_BACKEND
