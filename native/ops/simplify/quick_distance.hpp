#pragma once

#include "mesh/distance/distance.hpp"

namespace meshlens::ML_BACKEND {

/// As distanceBetween, for one of a file's many meshes and its simplified copy: the samples are in proportion
/// to the triangles, and the largest distance is that of a sample, a vertex or a point on an edge.
TwoWayDistance quickDistanceBetween(Exec& exec, const Mesh& a, const Mesh& b);

/// In the mesh's own unit.
double areaOf(Exec& exec, const Mesh& mesh);

}  // namespace meshlens::ML_BACKEND
