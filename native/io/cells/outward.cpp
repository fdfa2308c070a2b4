// Which way a side faces is taken from its cell's signed volume, since writers disagree on the order of
// corners.
#include <cfloat>

#include "io/assembly.hpp"
#include "io/cells/skin.hpp"

namespace meshlens::io {
namespace {

/// A cell that is thinner than this share of its size may owe its sign to a file's six printed digits.
constexpr double kFlatCell = 1e-5;

/// Sums a cell's volume side by side. A bent side counts as a fan about its centre, which is the same from
/// both of its cells.
class SignedVolume {
 public:
  SignedVolume(const Positions& points, Index node) : points_(points), origin_(points[node]) {}

  void add(std::span<const Index> ring, bool turned = false) {
    if (ring.size() < 3) return;
    Vec3d sum{0, 0, 0}, area{0, 0, 0}, previous = points_[ring.back()] - origin_;
    for (const Index node : ring) {
      const Vec3d point = points_[node] - origin_;
      sum += point, area += cross(previous, point);
      previous = point;
    }
    volume_ += dot(sum, area) / ring.size() * (turned ? -1 : 1);
    area_ += length(area);
  }
  bool isNegative() const { return volume_ < 0; }
  bool isFlat() const {
    const double rounding =
        largestComponent(absolute(origin_)) * (points_.wide.empty() ? FLT_EPSILON : DBL_EPSILON);
    return std::fabs(volume_) <= area_ * (kFlatCell * std::sqrt(area_) + rounding);
  }

 private:
  const Positions& points_;
  Vec3d origin_;
  double volume_ = 0, area_ = 0;
};

SignedVolume volumeOfSolid(const CellMesh& cells, Index cell) {
  const std::span<Index> nodes = cells.nodesOf(cell);
  SignedVolume volume(cells.points, nodes[0]);
  for (const CellShape::Side& side : cells.shapeOf(cell).sides) {
    std::array<Index, kMostSideCorners> ring;
    for (size_t k = 0; k < side.size; ++k) ring[k] = nodes[side.corners[k]];
    volume.add({ring.data(), side.size});
  }
  return volume;
}

/// A polyhedron's sides may each run either way. Says which to turn so that neighbours agree.
std::vector<int8_t> turnsToAgree(const CellMesh& cells, Index cell, const std::vector<Index>& sides) {
  struct Edge {
    uint64_t ends;
    Index side;
    bool rises;
  };
  std::vector<Edge> edges;
  for (Index s = 0; s < sides.size(); ++s) {
    const std::span<Index> ring = cells.ringOf(cell, sides[s]);
    for (size_t k = 0; k < ring.size(); ++k) {
      const Index from = ring[k], to = ring[(k + 1) % ring.size()];
      if (from != to) edges.push_back({uint64_t{min(from, to)} << 32 | max(from, to), s, from < to});
    }
  }
  std::ranges::stable_sort(edges, {}, &Edge::ends);
  std::vector<std::vector<std::pair<Index, bool>>> neighbours(sides.size());
  for (size_t k = 1; k < edges.size(); ++k) {
    const Edge &a = edges[k - 1], &b = edges[k];
    if (a.ends != b.ends) continue;
    neighbours[a.side].emplace_back(b.side, a.rises == b.rises);
    neighbours[b.side].emplace_back(a.side, a.rises == b.rises);
  }
  constexpr int8_t kUnseen = -1;
  std::vector<int8_t> turns(sides.size(), kUnseen);
  for (Index seed = 0; seed < sides.size(); ++seed) {
    if (turns[seed] != kUnseen) continue;
    turns[seed] = 0;
    for (std::vector<Index> waiting{seed}; !waiting.empty();) {
      const Index side = waiting.back();
      waiting.pop_back();
      for (const auto& [neighbour, disagrees] : neighbours[side]) {
        if (turns[neighbour] != kUnseen) continue;
        turns[neighbour] = turns[side] != disagrees;
        waiting.push_back(neighbour);
      }
    }
  }
  return turns;
}

void turnPolyhedron(const CellMesh& cells, std::span<SkinSide> shown) {
  const Index cell = shown[0].cell;
  const std::vector<Index> sides = cells.sidesOfPolyhedron(cell);
  const std::vector<int8_t> turns = turnsToAgree(cells, cell, sides);
  SignedVolume volume(cells.points, cells.ringOf(cell, shown[0].side)[0]);
  for (size_t s = 0; s < sides.size(); ++s) volume.add(cells.ringOf(cell, sides[s]), turns[s]);
  for (SkinSide& side : shown)
    side.turned = turns[std::ranges::lower_bound(sides, side.side) - sides.begin()] != volume.isNegative();
}

}  // namespace

void turnOutward(Job& job, const CellMesh& cells, std::vector<SkinSide>& sides) {
  // For each type, how many cells are the right way out, and how many are not.
  std::array<std::array<uint64_t, 2>, std::tuple_size_v<CellShapes>> votes{};
  std::vector<SkinSide*> ofFlatCells;
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    job.throwIfCancelled();
    const Index cell = sides[first].cell;
    while (end < sides.size() && sides[end].cell == cell) ++end;
    const std::span<SkinSide> shown(&sides[first], end - first);
    if (cells.shapeOf(cell).kind == CellKind::polyhedron) {
      turnPolyhedron(cells, shown);
      continue;
    }
    const SignedVolume volume = volumeOfSolid(cells, cell);
    const bool flat = volume.isFlat();
    votes[cells.types[cell]][volume.isNegative()] += !flat;
    for (SkinSide& side : shown) {
      side.turned = volume.isNegative();
      if (flat) ofFlatCells.push_back(&side);
    }
  }
  for (SkinSide* side : ofFlatCells) {
    const auto [upright, inverted] = votes[cells.types[side->cell]];
    if (upright != inverted) side->turned = inverted > upright;
  }
  uint64_t unlike = 0;
  for (const auto [upright, inverted] : votes) unlike += min(upright, inverted);
  if (unlike > 0)
    job.warn("The surface faces outward, though the file has " + counted(unlike, "cell") +
             " there inside out.");
}

}  // namespace meshlens::io
