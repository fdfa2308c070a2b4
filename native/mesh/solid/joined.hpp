#pragma once

#include "mesh/mesh.hpp"

namespace meshlens {

/// One mesh with the faces of both, the first's first, and the first's unit. Where only one has colours or
/// texture coordinates, the other's are plain. Any other attribute that only one has is left out, with a
/// warning.
MeshRef joined(Job& job, const Mesh& first, const Mesh& second);

}  // namespace meshlens
