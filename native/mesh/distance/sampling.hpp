#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Area-uniform points, stratified, in the order of the triangles. A surface with no area at all is sampled
/// triangle by triangle.
Buffer<Vec3f> samplesOn(Exec& exec, const Surface& surface, size_t count);

}  // namespace meshlens::ML_BACKEND
