#pragma once

#include "exec/exec.hpp"
#include "ops/display/layout.hpp"

namespace meshlens::ML_BACKEND {

/// For the `budget` and the `focus` in `params`. The same request always gives the same layout.
DisplayLayout layoutOf(Exec& exec, const Mesh& mesh, const Value& params);

}  // namespace meshlens::ML_BACKEND
