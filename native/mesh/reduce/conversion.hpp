// From a mesh to its first draft, and from the last draft back to a mesh.
#pragma once

#include "mesh/reduce/draft.hpp"

namespace meshlens::ML_BACKEND {

/// Leaves out the triangles that repeat a vertex.
Draft draftOf(Exec& exec, const Mesh& mesh);

/// With the attributes, materials and parts of `original`. Vertices that did not move keep its coordinates.
Mesh meshOf(Exec& exec, const Draft& draft, const Mesh& original);
/// The same, but `original` itself when the draft is empty or no smaller.
MeshRef meshIfSmaller(Exec& exec, const Draft& draft, const Mesh& original);

}  // namespace meshlens::ML_BACKEND
