#pragma once

#include <optional>

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

struct Rebuilt {
  MeshRef mesh;
  /// In the file's units.
  double cellSize;
  uint64_t chunks;
};

/// A closed, manifold surface around all that is inside, from a grid with `resolution` cells along the
/// longest side. It keeps the unit and nothing else. Without `triangles` it has as few as stay near the
/// contour and do not cross; 0 keeps them all. Throws where nothing is as thick as a cell.
Rebuilt rebuiltOnGrid(Exec& exec, const MeshRef& mesh, uint64_t resolution,
                      std::optional<size_t> triangles = {});

}  // namespace meshlens::ML_BACKEND
