// Searches among points. Their tree is a Bvh in which each leaf is a triangle with one point for all corners.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// `triangleOf` gives each leaf's point. `box` need only be roughly the points'.
Bvh treeOfPoints(Exec& exec, const Buffer<Vec3f>& points, Box3f box);

/// What distances to a mesh are measured to, in its Surface's frame: its triangles, or a point cloud's
/// points.
const Bvh& treeToMeasureTo(Exec& exec, const Mesh& mesh);

}  // namespace meshlens::ML_BACKEND
