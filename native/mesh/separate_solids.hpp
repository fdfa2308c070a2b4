// The solids that a file keeps apart, as a 3MF does its objects. They share no point, and each is judged
// alone.
#pragma once

#include <span>

#include "core/box.hpp"
#include "mesh/mesh.hpp"

namespace meshlens {

struct SeparateSolids {
  /// The solid of each of the Triangulation's triangles, and of each vertex. A vertex that no face uses has
  /// kNone. Both are empty when the mesh is one surface.
  Array<Index> ofTriangle, ofVertex;
  /// For each solid, its triangles in ascending order, and the box around them.
  std::vector<std::vector<Index>> triangles;
  std::vector<Box3d> boxes;

  size_t size() const { return triangles.size(); }
};

/// Cached on the mesh.
const SeparateSolids& separateSolidsOf(const Job& job, const Mesh& mesh);

/// Only the geometry of some of the Triangulation's triangles, in the order given.
MeshRef meshOfTriangles(const Job& job, const Mesh& mesh, std::span<const Index> triangles);

/// For work that joins the solids.
MeshRef asOneSurface(const MeshRef& mesh);

}  // namespace meshlens
