#include "mesh/rebuild/cube_cases.hpp"

#include <array>
#include <utility>

namespace meshlens {
namespace {

constexpr uint8_t kNoEdge = 0xff;
using Loop = std::vector<uint8_t>;

uint8_t edgeBetween(int a, int b) { return 8 * ((a ^ b) >> 1) + min(a, b); }

Vec3f middleOf(uint8_t edge) {
  Vec3f middle = Vec3<int>{edge & 1, edge >> 1 & 1, edge >> 2 & 1}.as<float>();
  middle[edge / 8] = 0.5f;
  return middle;
}

/// For each edge that the surface crosses, the next along its outline. Inside corners that face each other
/// across a face are joined, which keeps thin struts in one piece.
std::array<uint8_t, 24> outlineOf(int inside) {
  std::array<uint8_t, 24> next;
  next.fill(kNoEdge);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2, far = face % 2, base = far << axis;
    const int u = 1 << (far ? nextCorner(axis) : previousCorner(axis)), v = 7 ^ u ^ 1 << axis;
    // Counter-clockwise from outside the cube.
    const int corners[4] = {base, base | u, base | u | v, base | v};
    const auto isInside = [&](int i) { return inside >> corners[i % 4] & 1; };
    const auto edgeAfter = [&](int i) { return edgeBetween(corners[i % 4], corners[(i + 1) % 4]); };
    for (int leaves = 0; leaves < 4; ++leaves) {
      if (!isInside(leaves) || isInside(leaves + 1)) continue;
      int enters = leaves + 1;
      while (!isInside(enters + 1)) ++enters;
      next[edgeAfter(enters)] = edgeAfter(leaves);
    }
  }
  return next;
}

/// Of a fan from the loop's first edge. A diagonal in one of the cube's faces might be the neighbour's too.
float fanCost(const Loop& loop) {
  float cost = 0;
  for (size_t i = 2; i + 1 < loop.size(); ++i) {
    const Vec3f a = middleOf(loop[0]), b = middleOf(loop[i]);
    cost += squaredLength(b - a);
    for (int axis = 0; axis < 3; ++axis) cost += a[axis] == b[axis] && a[axis] != 0.5f ? 100 : 0;
  }
  return cost;
}

void addBestFan(Loop loop, CubeCase& cube) {
  Loop best = loop;
  for (size_t turns = 1; turns < loop.size(); ++turns) {
    std::ranges::rotate(loop, loop.begin() + 1);
    if (fanCost(loop) < fanCost(best)) best = loop;
  }
  for (size_t i = 2; i < best.size(); ++i) cube.triangles[cube.count++] = {best[0], best[i - 1], best[i]};
}

}  // namespace

Array<CubeCase> cubeCases() {
  const Array<CubeCase> cases(256, {});
  for (int inside = 0; inside < 256; ++inside) {
    std::array<uint8_t, 24> next = outlineOf(inside);
    for (uint8_t start = 0; start < next.size(); ++start) {
      Loop loop;
      for (uint8_t edge = start; next[edge] != kNoEdge; edge = std::exchange(next[edge], kNoEdge))
        loop.push_back(edge);
      addBestFan(loop, cases[inside]);
    }
  }
  return cases;
}

}  // namespace meshlens
