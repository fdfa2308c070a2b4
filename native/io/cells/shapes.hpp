// The types of cell in VTK and Gmsh files.
#pragma once

#include <array>
#include <vector>

#include "core/portable.hpp"

namespace meshlens::io {

/// A `face` and a `solid` have a fixed number of corners. A polyhedron lists its number of faces, and then
/// each one's size and nodes. A `curvedPolygon` lists its corners, and then the middles of its edges.
enum class CellKind { unknown, nothing, point, line, face, polygon, curvedPolygon, strip, solid, polyhedron };

/// Those of a hexagonal prism.
inline constexpr size_t kMostCorners = 12, kMostSides = 8, kMostSideCorners = 6;

struct CellShape {
  /// Some of a cell's corners, anticlockwise from outside.
  struct Side {
    uint8_t size = 0;
    std::array<uint8_t, kMostSideCorners> corners{};
  };

  /// The nodes of a cell of order 3 or more, after its corners.
  struct Lattice {
    int order = 0;
    /// The edges, and then the faces, in the order and direction in which the nodes within them are listed.
    std::vector<std::vector<uint8_t>> runs;
    /// A face with at least this many corners lists its nodes row by row, and any other ring by ring.
    size_t rowsFrom = 5;
  };

  CellKind kind = CellKind::unknown;
  /// 0 where it may have any number.
  Index nodes = 0;
  /// They come first among its nodes.
  Index corners = 0;
  /// A face has one.
  std::vector<Side> sides;
  /// For each node after the corners of a quadratic cell, a bit for each corner that it lies between.
  std::vector<uint16_t> middles;
  Lattice lattice;
  /// Only its corners are used.
  bool straightened = false;

  bool isSurface() const { return kind >= CellKind::face && kind <= CellKind::strip; }
  bool isVolume() const { return kind == CellKind::solid || kind == CellKind::polyhedron; }
};

/// By the number that the format gives the type.
using CellShapes = std::array<CellShape, 256>;

/// VTK has one type for each of its Lagrange cells, of any order. From order 3 on, five of them have types of
/// our own, past all of VTK's.
inline constexpr int kFirstLagrange = 69, kFirstBezier = 76, kLatticeKinds = 5, kHighestOrder = 10,
                     kFirstLattice = 200;
inline int latticeType(int lagrangeType, int order) {
  return kFirstLattice + (order - 3) * kLatticeKinds + lagrangeType - kFirstLagrange;
}

const CellShapes& vtkShapes();
const CellShapes& gmshShapes();

}  // namespace meshlens::io
