#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Of the owners of these covers, which are in the Surface's frame, those that would shut in a notable part
/// of what is seen of the mesh from outside. Each owner's covers close one open body.
std::vector<Index> swallowers(Exec& exec, const Mesh& mesh, const Array<Triangle3f>& covers,
                              const Array<Index>& owners);

}  // namespace meshlens::ML_BACKEND
