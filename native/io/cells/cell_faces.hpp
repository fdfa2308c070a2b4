#pragma once

#include "io/cells/skin.hpp"

namespace meshlens::io {

/// The polygons that cells are drawn as.
struct CellFaces {
  /// Indices of points.
  std::vector<Index> corners;
  std::vector<Index> sizes;
  /// For each face, the cell whose values it has, and the one that stands in where the first has none.
  std::vector<Index> cells, fallbacks;
};

/// In the order of the cells. Warns of the cells that have no faces, or not their true shape.
CellFaces facesOfCells(Job& job, const CellMesh& cells, const CellSkin& skin);

/// Gives the mesh an attribute for each array. `pointRows` has each vertex's point.
void addFields(Job& job, const CellMesh& cells, const CellFaces& faces, const Array<Index>& pointRows,
               Reading& reading);

}  // namespace meshlens::io
