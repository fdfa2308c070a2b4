// From a mesh to a soup, and back.
#pragma once

#include "mesh/arrangement/soup.hpp"
#include "mesh/edit/revision.hpp"

namespace meshlens::ML_BACKEND {

/// The mesh's triangles, rounded and then welded. Points are numbered as its vertices, and each place has the
/// first.
struct Start {
  MeshRef mesh;
  Soup soup;
  /// For each vertex, its point.
  Buffer<Index> pointOf;

  static Start of(Exec& exec, const MeshRef& mesh, Precision precision);

  /// The mesh that a later soup stands for, with its lineage in this one. Faces that are whole stay polygons,
  /// and pieces take their attributes from their origins. `single` says that all the soup's points are
  /// floats.
  Revision revisedTo(Exec& exec, const Soup& result, bool single) const;
};

}  // namespace meshlens::ML_BACKEND
