// Sides, middles and runs are written as words, with a hexadecimal digit for each corner.
#include "io/cells/shapes.hpp"

#include <string>

namespace meshlens::io {
namespace {

std::vector<std::vector<uint8_t>> cornerLists(std::string_view words) {
  std::vector<std::vector<uint8_t>> lists(1);
  for (const char digit : words) {
    if (digit == ' ') {
      lists.emplace_back();
    } else {
      lists.back().push_back(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
  }
  return lists;
}

CellShape linearShape(std::string_view sides) {
  CellShape shape;
  for (const std::vector<uint8_t>& corners : cornerLists(sides)) {
    CellShape::Side& side = shape.sides.emplace_back();
    for (const uint8_t corner : corners) {
      side.corners[side.size++] = corner;
      shape.nodes = shape.corners = max<Index>(shape.corners, corner + 1);
    }
  }
  shape.kind = shape.sides.size() == 1 ? CellKind::face : CellKind::solid;
  return shape;
}

CellShape withMiddles(CellShape shape, std::string_view middles) {
  for (const std::vector<uint8_t>& corners : cornerLists(middles)) {
    uint16_t& bits = shape.middles.emplace_back();
    for (const uint8_t corner : corners) bits |= 1 << corner;
    ++shape.nodes;
  }
  return shape;
}

CellShape straightened(CellShape shape, Index nodes = 0) {
  shape.nodes = nodes;
  shape.straightened = true;
  return shape;
}

CellShape withLattice(CellShape shape, int order, std::string_view runs, size_t rowsFrom = 5) {
  const Index n = order + 1, triangle = n * (n + 1) / 2;
  const bool isFace = shape.kind == CellKind::face;
  shape.nodes = shape.corners == 3   ? triangle
                : shape.corners == 4 ? (isFace ? n * n : triangle * (n + 2) / 3)
                : shape.corners == 5 ? triangle * (2 * n + 1) / 3
                : shape.corners == 6 ? triangle * n
                                     : n * n * n;
  shape.lattice = {order, cornerLists(runs), rowsFrom};
  return shape;
}

/// Both formats number their corners alike.
struct LinearShapes {
  CellShape triangle = linearShape("012");
  CellShape quad = linearShape("0123");
  CellShape tetrahedron = linearShape("013 123 203 021");
  CellShape hexahedron = linearShape("0473 1265 0154 3762 0321 4567");
  CellShape wedge = linearShape("021 345 0143 1254 2035");
  CellShape pyramid = linearShape("0321 014 124 234 304");
};

CellShapes makeVtkShapes() {
  const auto [triangle, quad, tetrahedron, hexahedron, wedge, pyramid] = LinearShapes();
  CellShapes shapes;
  shapes[0] = {CellKind::nothing};
  shapes[1] = shapes[2] = {CellKind::point};
  for (const int type : {3, 4, 21, 35, 68, 75}) shapes[type] = {CellKind::line};
  shapes[5] = triangle;
  shapes[6] = {CellKind::strip};
  shapes[7] = {CellKind::polygon};
  shapes[8] = linearShape("0132");
  shapes[9] = quad;
  shapes[10] = tetrahedron;
  shapes[11] = linearShape("0462 1375 0154 2673 0231 4576");
  shapes[12] = hexahedron;
  shapes[13] = wedge;
  shapes[14] = pyramid;
  shapes[15] = linearShape("04321 56789 0165 1276 2387 3498 4059");
  shapes[16] = linearShape("054321 6789ab 0176 1287 2398 34a9 45ba 506b");
  shapes[22] = withMiddles(triangle, "01 12 20");
  shapes[23] = withMiddles(quad, "01 12 23 30");
  shapes[24] = withMiddles(tetrahedron, "01 12 20 03 13 23");
  shapes[25] = withMiddles(hexahedron, "01 12 23 30 45 56 67 74 04 15 26 37");
  shapes[27] = withMiddles(pyramid, "01 12 23 30 04 14 24 34");
  shapes[28] = withMiddles(shapes[23], "0123");
  shapes[30] = withMiddles(quad, "01 23");
  shapes[31] = withMiddles(wedge, "01 12 20 34 45 53");
  shapes[26] = withMiddles(shapes[31], "03 14 25");
  shapes[32] = withMiddles(shapes[26], "0143 1254 2035");
  shapes[33] = withMiddles(shapes[25], "0473 1265 0154 3762");
  shapes[29] = withMiddles(shapes[33], "0123 4567 01234567");
  shapes[34] = withMiddles(shapes[22], "012");
  shapes[36] = {CellKind::curvedPolygon};
  shapes[37] = withMiddles(shapes[27], "0123 014 124 234 304 01234");
  shapes[42] = {CellKind::polyhedron};
  int kind = 0;
  for (const CellShape& shape : {triangle, quad, tetrahedron, hexahedron, wedge, pyramid}) {
    shapes[kFirstLagrange + kind] = shapes[kFirstBezier + kind] = straightened(shape);
    ++kind;
  }
  for (int order = 3; order <= kHighestOrder; ++order) {
    CellShape* next = &shapes[latticeType(kFirstLagrange, order)];
    *next++ = withLattice(triangle, order, "01 12 20 012");
    *next++ = withLattice(quad, order, "01 12 32 03 0123", 4);
    *next++ = withLattice(tetrahedron, order, "01 12 20 03 13 23 013 231 032 021");
    *next++ = withLattice(hexahedron, order,
                          "01 12 32 03 45 56 76 47 04 15 26 37 0374 1265 0154 3267 0123 4567", 4);
    *next++ = withLattice(wedge, order, "01 12 20 34 45 53 03 14 25 012 345 0143 1254 2035", 3);
  }
  return shapes;
}

CellShapes makeGmshShapes() {
  const auto [triangle, quad, tetrahedron, hexahedron, wedge, pyramid] = LinearShapes();
  CellShapes shapes;
  shapes[15] = {CellKind::point, 1};
  Index lineNodes = 2;
  for (const int type : {1, 8, 26, 27, 28, 62, 63, 64, 65, 66}) shapes[type] = {CellKind::line, lineNodes++};
  shapes[2] = triangle;
  shapes[3] = quad;
  shapes[4] = tetrahedron;
  shapes[5] = hexahedron;
  shapes[6] = wedge;
  shapes[7] = pyramid;
  shapes[9] = withMiddles(triangle, "01 12 20");
  shapes[16] = withMiddles(quad, "01 12 23 30");
  shapes[10] = withMiddles(shapes[16], "0123");
  shapes[11] = withMiddles(tetrahedron, "01 12 20 03 23 13");
  shapes[17] = withMiddles(hexahedron, "01 03 04 12 15 23 26 37 45 47 56 67");
  shapes[12] = withMiddles(shapes[17], "0123 0145 0347 1256 2367 4567 01234567");
  shapes[18] = withMiddles(wedge, "01 02 03 12 14 25 34 35 45");
  shapes[13] = withMiddles(shapes[18], "0134 0235 1245");
  shapes[19] = withMiddles(pyramid, "01 03 04 12 14 23 24 34");
  shapes[14] = withMiddles(shapes[19], "0123");

  // Orders from 3 on: the complete elements, and those that have nodes only on their edges.
  using Types = std::initializer_list<int>;
  const auto addOrders = [&](const CellShape& shape, std::string_view runs, Types complete, Types onEdges) {
    int order = 3;
    for (const int type : complete) shapes[type] = withLattice(shape, order++, runs);
    const Index edges = shape.kind == CellKind::face ? shape.corners : shape.corners + shape.sides.size() - 2;
    order = 3;
    for (const int type : onEdges) shapes[type] = straightened(shape, shape.corners + edges * (order++ - 1));
  };
  addOrders(triangle, "01 12 20 012", {21, 23, 25, 42, 43, 44, 45, 46}, {20, 22, 24, 52, 53, 54, 55, 56});
  addOrders(quad, "01 12 23 30 0123", {36, 37, 38, 47, 48, 49, 50, 51}, {39, 40, 41, 57, 58, 59, 60, 61});
  addOrders(tetrahedron, "01 12 20 30 32 31 021 013 032 312", {29, 30, 31, 71, 72, 73, 74, 75},
            {137, 32, 33, 79, 80, 81, 82, 83});
  addOrders(hexahedron, "01 03 04 12 15 23 26 37 45 47 56 67 0321 0154 0473 1265 2376 4567",
            {92, 93, 94, 95, 96, 97, 98}, {99, 100, 101, 102, 103, 104, 105});
  addOrders(wedge, "01 02 03 12 14 25 34 35 45 021 345 0143 0352 1254", {90, 91, 106, 107, 108, 109, 110},
            {111, 112, 113, 114, 115, 116, 117});
  addOrders(pyramid, "01 03 04 12 14 23 24 34 014 304 124 234 0321", {118, 119, 120, 121, 122, 123, 124},
            {125, 126, 127, 128, 129, 130, 131});
  return shapes;
}

}  // namespace

const CellShapes& vtkShapes() {
  static const CellShapes shapes = makeVtkShapes();
  return shapes;
}

const CellShapes& gmshShapes() {
  static const CellShapes shapes = makeGmshShapes();
  return shapes;
}

}  // namespace meshlens::io
