#pragma once

#include <optional>

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The volume inside both meshes over that inside either, where inside is a winding number above 0.5. Empty
/// when neither encloses any.
std::optional<double> volumeIoU(Exec& exec, const Mesh& a, const Mesh& b);

}  // namespace meshlens::ML_BACKEND
