#pragma once

#include "io/cells/cell_mesh.hpp"

namespace meshlens::io {

struct SkinSide {
  Index cell;
  Index side;
  /// The first surface element with the same corners, or kNone.
  Index cover;
  /// Its corners must be reversed to face outward.
  bool turned = false;
};

struct CellSkin {
  /// In the order of the cells.
  std::vector<SkinSide> sides;
  /// For each cell, whether it is a surface element on a side of any volume.
  Array<uint8_t> onVolume;
};

/// Points at the same place count as one, so pieces, and cells that each have their own points, are joined.
CellSkin findSkin(Job& job, const CellMesh& cells);

/// Sets `turned`.
void turnOutward(Job& job, const CellMesh& cells, std::vector<SkinSide>& sides);

}  // namespace meshlens::io
