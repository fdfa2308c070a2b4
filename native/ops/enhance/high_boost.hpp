// High-boost filtering (Yagou, Belyaev and Wei 2003), made independent of scale.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Where the Surface's points go. No triangle turns over.
Buffer<Vec3f> highBoost(Exec& exec, const Mesh& mesh, float boost);

}  // namespace meshlens::ML_BACKEND
