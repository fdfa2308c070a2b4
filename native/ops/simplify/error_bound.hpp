#pragma once

#include "mesh/reduce/round.hpp"

namespace meshlens::ML_BACKEND {

/// A draft with few triangles that is nowhere further than `maxError` from the mesh, nor the mesh from it.
/// Empty when only the mesh itself will do.
Draft reduceWithin(Exec& exec, const Mesh& mesh, Method method, double maxError);

}  // namespace meshlens::ML_BACKEND
