// A node of a higher-order cell is known by how much each corner weighs in it, which is the same from every
// edge and face that it is on.
#include "io/cells/lattice.hpp"

#include <map>
#include <span>

namespace meshlens::io {
namespace {

using CornerWeights = std::array<int, kMostCorners>;
/// Along an edge, or from a face's first corner towards its second and its last.
using Steps = std::array<int, 2>;

CornerWeights weightsAt(std::span<const uint8_t> corners, int order, Steps steps) {
  const auto [i, j] = steps;
  CornerWeights weights{};
  const bool isQuad = corners.size() == 4;
  weights[corners[0]] = isQuad ? (order - i) * (order - j) : (order - i - j) * order;
  weights[corners[1]] = i * (isQuad ? order - j : order);
  if (isQuad) weights[corners[2]] = i * j;
  if (corners.size() > 2) weights[corners.back()] = j * (isQuad ? order - i : order);
  return weights;
}

std::vector<Steps> innerInRows(size_t corners, int order) {
  std::vector<Steps> inner;
  for (int j = 1; j < order; ++j) {
    for (int i = 1; i < (corners == 4 ? order : order - j); ++i) inner.push_back({i, j});
  }
  return inner;
}

/// Each ring is listed as a face of lower order: its corners, and then its edges.
std::vector<Steps> innerInRings(size_t corners, int order) {
  std::vector<Steps> inner;
  for (int low = 1, size; (size = order - low * (corners == 4 ? 2 : 3)) >= 0; ++low) {
    const int high = low + size;
    std::vector<Steps> ring{{low, low}, {high, low}, {high, high}, {low, high}};
    if (corners == 3) ring.erase(ring.begin() + 2);
    inner.insert(inner.end(), ring.begin(), size == 0 ? ring.begin() + 1 : ring.end());
    for (size_t k = 0; k < corners; ++k) {
      const Steps from = ring[k], to = ring[(k + 1) % corners];
      for (int step = 1; step < size; ++step)
        inner.push_back({from[0] + signOf(to[0] - from[0]) * step, from[1] + signOf(to[1] - from[1]) * step});
    }
  }
  return inner;
}

std::map<CornerWeights, Index> nodesByWeights(const CellShape& shape) {
  const int order = shape.lattice.order;
  std::map<CornerWeights, Index> nodes;
  for (Index corner = 0; corner < shape.corners; ++corner) {
    CornerWeights weights{};
    weights[corner] = order * order;
    nodes.emplace(weights, corner);
  }
  for (const std::vector<uint8_t>& corners : shape.lattice.runs) {
    std::vector<Steps> inner;
    if (corners.size() == 2) {
      for (int step = 1; step < order; ++step) inner.push_back({step, 0});
    } else {
      const bool inRows = corners.size() >= shape.lattice.rowsFrom;
      inner = (inRows ? innerInRows : innerInRings)(corners.size(), order);
    }
    for (const Steps steps : inner) nodes.emplace(weightsAt(corners, order, steps), nodes.size());
  }
  return nodes;
}

}  // namespace

std::vector<std::vector<Index>> cutLattice(const CellShape& shape) {
  const int order = shape.lattice.order;
  const std::map<CornerWeights, Index> nodes = nodesByWeights(shape);
  std::vector<std::vector<Index>> cuts;
  for (const CellShape::Side& side : shape.sides) {
    std::vector<Index>& cut = cuts.emplace_back();
    const auto add = [&](std::initializer_list<Steps> face) {
      for (const Steps steps : face)
        cut.push_back(nodes.at(weightsAt({side.corners.data(), side.size}, order, steps)));
    };
    for (int j = 0; j < order; ++j) {
      for (int i = 0; i < order; ++i) {
        if (side.size == 4) add({{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}});
        if (side.size == 3 && i + j < order) add({{i, j}, {i + 1, j}, {i, j + 1}});
        if (side.size == 3 && i + j + 1 < order) add({{i + 1, j}, {i + 1, j + 1}, {i, j + 1}});
      }
    }
  }
  return cuts;
}

}  // namespace meshlens::io
