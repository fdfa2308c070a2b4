// ProbedVertex and ProbedFace, as extension/protocol/operations/probe.ts has them. Indices are the file's.
#pragma once

#include "mesh/field/field.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// With a `corner`, the attributes on that corner are listed too.
Value describeVertex(Exec& exec, const Mesh& mesh, Index vertex, Index corner = kNone);
/// The face that a site is on, with the wall thickness at that very site.
Value describeFace(Exec& exec, const Mesh& mesh, Site site, Vec3d up);

}  // namespace meshlens::ML_BACKEND
