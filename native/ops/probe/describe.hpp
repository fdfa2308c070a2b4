// ProbedVertex and ProbedFace, as extension/protocol/operations/probe.ts has them. Indices are the file's.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// With a `corner`, the attributes on that corner are listed too.
Value describeVertex(Exec& exec, const Mesh& mesh, Index vertex, Index corner = kNone);
Value describeFace(Exec& exec, const Mesh& mesh, Index face, Vec3d up);

}  // namespace meshlens::ML_BACKEND
