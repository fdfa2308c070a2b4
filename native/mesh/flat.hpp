#pragma once

#include "core/job.hpp"
#include "mesh/mesh.hpp"

namespace meshlens {

/// Whether all faces lie in one plane, to within a millionth of the mesh's size. Most meshes that do not are
/// known after a few of their corners.
bool liesInOnePlane(const Job& job, const Mesh& mesh);

}  // namespace meshlens
