// Each kind's findings, and their grouping by place.
#pragma once

#include "mesh/components.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Mirrors FindingKind in extension/protocol/operations/inspect.ts.
enum class Kind {
  holes,
  roundingCracks,
  nonManifoldEdges,
  misorientedEdges,
  nonManifoldVertices,
  strayVertices,
  selfIntersections,
  insideOutFaces,
  buriedFaces,
  duplicateTriangles,
  degenerateTriangles,
  overlappingObjects,
  components
};

inline Kind kindNamed(const Value& name) {
  return name.choice<Kind>({"holes", "roundingCracks", "nonManifoldEdges", "misorientedEdges",
                            "nonManifoldVertices", "strayVertices", "selfIntersections", "insideOutFaces",
                            "buriedFaces", "duplicateTriangles", "degenerateTriangles", "overlappingObjects",
                            "components"});
}

/// How many vertices one finding has.
inline int cornersOf(Kind kind) {
  return kind < Kind::nonManifoldVertices ? 2 : kind <= Kind::strayVertices ? 1 : 3;
}

/// A finding is given by a corner: that of a vertex, the start of a half-edge, or a triangle's first.
Buffer<Index> findingsOf(Exec& exec, const Mesh& mesh, Kind kind);

/// Groups of findings that touch, the largest first. Cached on the mesh.
const Groups& placesOf(Exec& exec, const Mesh& mesh, Kind kind);

}  // namespace meshlens::ML_BACKEND
