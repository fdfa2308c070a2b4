// What VTK's legacy and XML files share.
#pragma once

#include "io/cells/cell_mesh.hpp"

namespace meshlens::io {

namespace vtkType {
inline constexpr uint8_t empty = 0, polyhedron = 42;
}

/// Runs of indices.
struct IndexLists {
  Array<Index> starts{1, 0};
  Array<Index> items;

  size_t size() const { return starts.size() - 1; }
  std::span<Index> operator[](size_t list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
  /// Refuses starts that do not share out the items.
  void check(const Job& job, const std::string& name) const;
};

/// Vertices, lines, polygons and strips, which is the order of their cell data.
using PolyLists = std::array<IndexLists, 4>;

void setPolyCells(CellMesh& cells, const PolyLists& lists);
void setTypedCells(const Job& job, CellMesh& cells, const IndexLists& lists, const Numbers& types);

/// Checks each piece's cells, and joins the pieces.
Reading surfaceOfPieces(Job& job, std::vector<CellMesh> pieces);

}  // namespace meshlens::io
