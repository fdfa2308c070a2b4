#pragma once

#include "io/cells/cell_mesh.hpp"

namespace meshlens::io {

/// A grid of VTK's, whose cells follow from its numbers of points along three axes.
struct StructuredGrid {
  std::array<uint64_t, 3> sizes{};
  Vec3d origin{0, 0, 0}, spacing{1, 1, 1};
  /// The matrix that turns the grid, row by row.
  std::array<Vec3d, 3> direction{Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}};
  /// Of the points along each axis, where they are not evenly spaced.
  std::array<Numbers, 3> coordinates;

  void addPoints(const Job& job, CellMesh& cells) const;
  void addCells(const Job& job, CellMesh& cells) const;
  /// Refuses a grid past the limit.
  uint64_t pointCount() const;
};

}  // namespace meshlens::io
