#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Covers for open bodies, in the Surface's frame.
struct Lids {
  Array<Triangle3f> triangles;
  /// For each of those, and for each of the mesh's triangles, its body.
  Array<Index> owners, bodyOf;
};

/// The bodies whose covers would shut in a notable part of what is seen of the mesh from outside, which
/// thickening them by `thickness`, in the frame, would not.
std::vector<Index> swallowers(Exec& exec, const Mesh& mesh, const Lids& lids, float thickness);

}  // namespace meshlens::ML_BACKEND
