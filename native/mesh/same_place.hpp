#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// For each vertex, the first at the same coordinates, and of the same solid where `solids` gives each one.
Buffer<Index> firstAtSamePlace(Exec& exec, const Source& source, const Buffer<Index>& solids = {});

}  // namespace meshlens::ML_BACKEND
