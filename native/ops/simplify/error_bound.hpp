#pragma once

#include "mesh/reduce/round.hpp"
#include "ops/simplify/appearance.hpp"
#include "ops/simplify/scope.hpp"

namespace meshlens::ML_BACKEND {

/// A draft with few triangles that is nowhere further than the scope's reach from the mesh, nor the mesh from
/// it. Its appearance is held likewise. Empty when only the mesh itself will do.
Draft reduceWithin(Exec& exec, const Mesh& mesh, Draft first, const Appearance& appearance, Method method,
                   const Scope& scope);

}  // namespace meshlens::ML_BACKEND
