// From a mesh to its first draft, and from the last draft back to a mesh.
#pragma once

#include "ops/simplify/draft.hpp"

namespace meshlens::ML_BACKEND {

/// Whether nearly every face is a UV island of its own. Holding so many seams would ruin the shape and still
/// not save the texture, so they are ignored.
bool hasScatteredUvs(Exec& exec, const Mesh& mesh);

/// Leaves out the triangles that repeat a vertex.
Draft draftOf(Exec& exec, const Mesh& mesh);

/// With the attributes, materials and parts of `original`. Vertices that did not move keep its coordinates.
Mesh meshOf(Exec& exec, const Draft& draft, const Mesh& original);

}  // namespace meshlens::ML_BACKEND
