#include "io/vtk/vtk_cells.hpp"

#include <set>

#include "io/assembly.hpp"

namespace meshlens::io {
namespace {

bool isWholePolyhedron(std::span<Index> stream) {
  if (stream.empty()) return false;
  uint64_t at = 1;
  for (Index side = 0; side < stream[0]; ++side) {
    if (at >= stream.size()) return false;
    at += uint64_t{stream[at]} + 1;
  }
  return at == stream.size();
}

template <class Take>
void forEachNode(const CellMesh& cells, size_t cell, const Take& take) {
  if (cells.types[cell] != vtkType::polyhedron) {
    for (Index& node : cells.nodesOf(cell)) take(node);
    return;
  }
  for (const Index side : cells.sidesOfPolyhedron(cell)) {
    for (Index& node : cells.ringOf(cell, side)) take(node);
  }
}

void checkCells(const Job& job, const CellMesh& cells) {
  const size_t points = cells.points.size();
  parallelBlocks(job, cells.cellCount(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; ++cell) {
      const auto fail = [&](const std::string& cause) {
        refuse("cell " + std::to_string(cell) + " " + cause);
      };
      const CellShape& shape = cells.shapeOf(cell);
      const size_t size = cells.nodesOf(cell).size();
      if (shape.nodes > 0 ? size != shape.nodes : size < shape.corners) {
        fail("has " + counted(size, "point") + ", but its type, " + std::to_string(cells.types[cell]) +
             ", needs " + std::to_string(max(shape.nodes, shape.corners)));
      }
      if (shape.kind == CellKind::polyhedron && !isWholePolyhedron(cells.nodesOf(cell)))
        fail("is a polyhedron, but does not list its faces");
      Index highest = 0;
      forEachNode(cells, cell, [&](Index node) { highest = max(highest, node); });
      if (highest == kNone) fail("refers to a point by a number that is negative, too large or not whole");
      if (highest >= points && size > 0)
        fail("refers to point " + std::to_string(highest) + ", but the file has only " +
             counted(points, "point"));
    }
  });
}

/// The type of a Lagrange or Bézier cell by its number of nodes. A Bézier cell's are on its surface only at
/// order 1.
uint8_t typeOfOrder(uint8_t type, size_t nodes) {
  constexpr std::array<uint8_t, 3> kOlder[] = {{5, 22, 34}, {9, 28}, {10, 24}, {12, 29}, {13, 32}, {14}};
  const auto fits = [&](int candidate) { return vtkShapes()[candidate].nodes == nodes; };
  if (type >= kFirstBezier)
    return fits(kOlder[type - kFirstBezier][0]) ? kOlder[type - kFirstBezier][0] : type;
  for (const uint8_t older : kOlder[type - kFirstLagrange]) {
    if (fits(older)) return older;
  }
  for (int order = 3; order <= kHighestOrder && type < kFirstLagrange + kLatticeKinds; ++order) {
    if (fits(latticeType(type, order))) return latticeType(type, order);
  }
  return type;
}

/// VTK 9 exchanged a Lagrange hexahedron's last two edges, and not every writer says which order it follows.
void orderLastEdges(const CellMesh& cells, size_t cell) {
  const size_t within = max(cells.shapeOf(cell).lattice.order, 2) - 1;
  const std::span<Index> nodes = cells.nodesOf(cell);
  const size_t first = 8 + 10 * within, second = first + within;
  const auto point = [&](size_t k) { return cells.points[nodes[k]]; };
  if (dot(point(second) - point(first), point(3) + point(7) - point(2) - point(6)) < 0)
    std::swap_ranges(&nodes[first], &nodes[second], &nodes[second]);
}

void findOrders(const Job& job, const CellMesh& cells) {
  const auto degrees = std::ranges::find_if(cells.arrays, [&](const DataArray& array) {
    return array.name == "HigherOrderDegrees" && array.values.size() == 3 * uint64_t{cells.cellCount()};
  });
  parallelBlocks(job, cells.cellCount(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; ++cell) {
      const CellShape& shape = cells.shapeOf(cell);
      if (!shape.straightened) continue;
      // The number of nodes does not tell the order of a cell that has another one along each axis.
      const auto differs = [&](int axis) {
        return degrees->values[3 * cell + axis] != degrees->values[3 * cell];
      };
      if (degrees != cells.arrays.end() && (differs(1) || (shape.isVolume() && differs(2)))) continue;
      cells.types[cell] = typeOfOrder(cells.types[cell], cells.nodesOf(cell).size());
      if (shape.corners == 8 && !cells.shapeOf(cell).straightened && cells.nodesOf(cell).size() > 8)
        orderLastEdges(cells, cell);
    }
  });
}

/// Empties the cells that are copies of another piece's, or are blanked out. Returns their number.
uint64_t dropGhosts(CellMesh& cells) {
  constexpr Index kDuplicate = 1, kHidden = 32;
  const auto isGhosts = [](const DataArray& array) { return array.name == "vtkGhostType"; };
  uint64_t count = 0;
  for (const DataArray& array : cells.arrays) {
    if (!isGhosts(array) || !array.onCells || array.values.bytes.size() != cells.cellCount()) continue;
    for (size_t cell = 0; cell < cells.cellCount(); ++cell) {
      if ((array.values.bytes[cell] & (kDuplicate | kHidden)) == 0) continue;
      cells.types[cell] = vtkType::empty;
      ++count;
    }
  }
  std::erase_if(cells.arrays, isGhosts);
  return count;
}

IndexLists joinLists(std::span<const IndexLists> all) {
  std::vector<Array<Index>> starts{Array<Index>(1, 0)}, items;
  uint64_t total = 0;
  for (const IndexLists& lists : all) {
    const Array<Index> moved(lists.size());
    for (size_t k = 0; k < moved.size(); ++k) moved[k] = lists.starts[k + 1] + total;
    total += lists.starts[lists.size()];
    checkCount(total, "indices");
    starts.push_back(moved);
    if (lists.size() > 0) items.push_back(lists.items.slice(0, lists.starts[lists.size()]));
  }
  IndexLists joined{joinArrays(starts), joinArrays(items)};
  checkCount(joined.size(), "cells");
  return joined;
}

/// Keeps the arrays that every piece has in the same form.
void joinFields(const std::vector<CellMesh>& pieces, CellMesh& whole) {
  for (const DataArray& first : pieces[0].arrays) {
    std::vector<Array<uint8_t>> bytes;
    for (const CellMesh& piece : pieces) {
      const uint64_t rows = first.onCells ? piece.cellCount() : piece.points.size();
      const auto own = std::ranges::find_if(piece.arrays, [&](const DataArray& array) {
        return array.name == first.name && array.onCells == first.onCells &&
               array.values.type == first.values.type && array.values.bigEndian == first.values.bigEndian &&
               array.values.size() == rows * first.width;
      });
      if (own != piece.arrays.end()) bytes.push_back(own->values.bytes);
    }
    if (bytes.size() < pieces.size()) continue;
    whole.arrays.push_back(first);
    whole.arrays.back().values.bytes = joinArrays(bytes);
  }
  std::set<std::string> named(whole.unread.begin(), whole.unread.end());
  for (const DataArray& array : whole.arrays) named.insert(array.name);
  for (const CellMesh& piece : pieces) {
    for (const DataArray& array : piece.arrays) {
      if (named.insert(array.name).second) whole.unread.push_back(array.name);
    }
  }
}

CellMesh joinPieces(const std::vector<CellMesh>& pieces) {
  if (pieces.size() == 1) return pieces[0];
  CellMesh whole{&vtkShapes()};
  const bool wide =
      std::ranges::any_of(pieces, [](const CellMesh& piece) { return !piece.points.wide.empty(); });
  uint64_t points = 0;
  for (const CellMesh& piece : pieces) points += piece.points.size();
  checkCount(points, "points");
  whole.points = {Array<Vec3f>(wide ? 0 : points), Array<Vec3d>(wide ? points : 0)};
  std::vector<IndexLists> lists;
  std::vector<Array<uint8_t>> types;
  Index first = 0;
  for (const CellMesh& piece : pieces) {
    for (size_t cell = 0; cell < piece.cellCount(); ++cell)
      forEachNode(piece, cell, [&](Index& node) { node += first; });
    for (size_t point = 0; point < piece.points.size(); ++point, ++first) {
      if (wide) {
        whole.points.wide[first] = piece.points[point];
      } else {
        whole.points.single[first] = piece.points.single[point];
      }
    }
    lists.push_back({piece.starts, piece.nodes});
    types.push_back(piece.types);
  }
  const IndexLists joined = joinLists(lists);
  whole.starts = joined.starts, whole.nodes = joined.items, whole.types = joinArrays(types);
  whole.unread = pieces[0].unread;
  whole.parts = pieces[0].parts;
  joinFields(pieces, whole);
  return whole;
}

/// Our own files number the parts in a field, and name them beside it.
void takePartsFromField(const Job& job, CellMesh& cells) {
  const auto numbers = std::ranges::find_if(cells.arrays, [&](const DataArray& array) {
    return array.name == "part" && array.onCells && array.values.size() == cells.cellCount();
  });
  if (numbers == cells.arrays.end()) cells.parts.clear();
  if (cells.parts.empty()) return;
  cells.cellParts = indicesOf(job, numbers->values);
  cells.arrays.erase(numbers);
}

}  // namespace

void IndexLists::check(const Job& job, const std::string& name) const {
  const size_t bad = starts[0] != 0 ? 0 : findFirst(job, size(), [&](size_t list) {
    return starts[list + 1] < starts[list] || starts[list + 1] > items.size();
  });
  if (bad < size() || starts[0] != 0) {
    refuse("offset " + std::to_string(bad) + " of " + name + " is wrong: they must rise from 0 to " +
           formatCount(items.size()));
  }
}

void setPolyCells(CellMesh& cells, const PolyLists& lists) {
  constexpr uint8_t kTypes[] = {2, 4, 7, 6};
  const IndexLists joined = joinLists(lists);
  cells.starts = joined.starts, cells.nodes = joined.items, cells.types = Array<uint8_t>(joined.size());
  uint8_t* type = cells.types.data();
  for (size_t k = 0; k < lists.size(); ++k) type = std::fill_n(type, lists[k].size(), kTypes[k]);
}

void setTypedCells(const Job& job, CellMesh& cells, const IndexLists& lists, const Numbers& types) {
  if (types.size() != lists.size())
    refuse("has " + counted(lists.size(), "cell") + ", but " + counted(types.size(), "cell type") +
           ". Is it truncated?");
  cells.starts = lists.starts, cells.nodes = lists.items, cells.types = Array<uint8_t>(types.size());
  parallelBlocks(job, types.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; ++cell) {
      const double type = types[cell];
      if (!(type >= 0 && type < kFirstLattice))
        refuse("cell " + std::to_string(cell) + " has a type that VTK does not know");
      cells.types[cell] = type;
    }
  });
}

Reading surfaceOfPieces(Job& job, std::vector<CellMesh> pieces) {
  uint64_t ghosts = 0;
  for (CellMesh& piece : pieces) {
    piece.shapes = &vtkShapes();
    checkCells(job, piece);
    findOrders(job, piece);
    ghosts += dropGhosts(piece);
  }
  std::erase_if(pieces, [](const CellMesh& piece) { return piece.points.size() == 0; });
  if (pieces.empty()) refuse("is empty: it holds no points");
  if (ghosts > 0) job.warn("Left out " + counted(ghosts, "ghost or hidden cell") + ".");
  CellMesh whole = joinPieces(pieces);
  pieces.clear();
  takePartsFromField(job, whole);
  return surfaceOf(job, whole);
}

}  // namespace meshlens::io
