#pragma once

#include "io/cells/shapes.hpp"

namespace meshlens::io {

/// The triangles or quads between the nodes on each side of a shape of order 3 or more, one after the other,
/// as places in the cell's list of nodes.
std::vector<std::vector<Index>> cutLattice(const CellShape& shape);

}  // namespace meshlens::io
