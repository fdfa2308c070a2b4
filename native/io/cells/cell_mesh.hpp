// A simulation's mesh, between its file and the Mesh of its surface. A cell is a point, a line, a surface
// element or a volume, and its nodes are indices of points. A side is a face of a volume, or the whole of a
// surface element. The skin is the sides that belong to just one volume.
#pragma once

#include <span>

#include "io/cells/numbers.hpp"
#include "io/cells/shapes.hpp"
#include "io/readers.hpp"

namespace meshlens::io {

/// The widest that an Attribute may be.
inline constexpr uint64_t kMostComponents = 16;

/// A field: `width` values for each point or cell.
struct DataArray {
  /// What the file marks it as.
  enum class Role { none, scalars, vectors, normals, uvs, colours };

  std::string name;
  bool onCells = false;
  uint64_t width = 1;
  Numbers values;
  Role role = Role::none;
};

struct CellMesh {
  const CellShapes* shapes = nullptr;
  Positions points;
  Array<uint8_t> types;
  /// Where each cell's nodes start, and then where the last one's end.
  Array<Index> starts;
  Array<Index> nodes;
  std::vector<DataArray> arrays;
  /// The names of the arrays that a reader could not use.
  std::vector<std::string> unread;
  std::vector<std::string> parts;
  /// For each cell, or kNone. Empty without parts.
  Array<Index> cellParts;

  size_t cellCount() const { return types.size(); }
  const CellShape& shapeOf(size_t cell) const { return (*shapes)[types[cell]]; }
  std::span<Index> nodesOf(size_t cell) const {
    return {nodes.data() + starts[cell], nodes.data() + starts[cell + 1]};
  }

  /// The nodes of a polygon, or of a polyhedron's side. Such a side is known by where its size is listed.
  std::span<Index> ringOf(size_t cell, Index side) const {
    const std::span<Index> own = nodesOf(cell);
    return shapeOf(cell).kind == CellKind::polyhedron ? own.subspan(side + 1, own[side]) : own;
  }
  std::vector<Index> sidesOfPolyhedron(size_t cell) const {
    const std::span<Index> own = nodesOf(cell);
    std::vector<Index> sides;
    for (Index side = 1; sides.size() < own[0]; side += own[side] + 1) sides.push_back(side);
    return sides;
  }
};

/// The surface elements and the skin, with their fields. Warns of what that leaves out.
Reading surfaceOf(Job& job, const CellMesh& cells);

}  // namespace meshlens::io
