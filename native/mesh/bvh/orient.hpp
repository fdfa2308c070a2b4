#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// The same tree, with an oriented box on each node of slivers or of stacked triangles that it fits better
/// than the node's own.
Bvh withOrientedBoxes(Exec& exec, Bvh bvh);

}  // namespace meshlens::ML_BACKEND
