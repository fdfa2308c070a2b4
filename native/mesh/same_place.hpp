#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// For each vertex, the first at the same coordinates.
Buffer<Index> firstAtSamePlace(Exec& exec, const Source& source);

}  // namespace meshlens::ML_BACKEND
