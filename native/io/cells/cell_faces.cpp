#include "io/cells/cell_faces.hpp"

#include "io/assembly.hpp"
#include "io/cells/lattice.hpp"

namespace meshlens::io {
namespace {

class FaceMaker {
 public:
  explicit FaceMaker(const CellMesh& cells) : cells_(cells) {}

  /// A side of a volume, or a surface element.
  void add(const SkinSide& side) {
    side_ = side;
    const CellShape& shape = cells_.shapeOf(side.cell);
    const std::span<Index> nodes = cells_.nodesOf(side.cell);
    if (shape.lattice.order > 0) return addLattice(shape, nodes);
    if (!shape.sides.empty()) return addSide(shape, shape.sides[side.side], nodes);
    if (shape.kind == CellKind::strip) return addStrip(nodes);
    if (shape.kind == CellKind::curvedPolygon) {
      const size_t count = nodes.size() / 2;
      for (size_t k = 0; k < 2 * count; ++k) faces.corners.push_back(nodes[k / 2 + k % 2 * count]);
    } else {
      for (const Index node : cells_.ringOf(side.cell, side.side)) faces.corners.push_back(node);
    }
    endFace();
  }

  CellFaces faces;

 private:
  void addStrip(std::span<Index> nodes) {
    for (size_t k = 0; k + 2 < nodes.size(); ++k) {
      const Triangle triangle{nodes[k + k % 2], nodes[k + 1 - k % 2], nodes[k + 2]};
      // A strip repeats a node in order to turn a corner.
      if (repeatsVertex(triangle)) continue;
      faces.corners.insert(faces.corners.end(), {triangle.x, triangle.y, triangle.z});
      endFace();
    }
  }

  void addLattice(const CellShape& shape, std::span<Index> nodes) {
    std::vector<std::vector<Index>>& cuts = cuts_[cells_.types[side_.cell]];
    if (cuts.empty()) cuts = cutLattice(shape);
    for (const Index place : cuts[side_.side]) {
      faces.corners.push_back(nodes[place]);
      if (faces.corners.size() - start_ == shape.sides[side_.side].size) endFace();
    }
  }

  /// A quadratic side is cut from the middle of each edge to the next, by way of its centre if it has one.
  void addSide(const CellShape& shape, const CellShape::Side& side, std::span<Index> nodes) {
    const auto between = [&](uint16_t corners) {
      const size_t found = std::ranges::find(shape.middles, corners) - shape.middles.begin();
      return found < shape.middles.size() ? nodes[shape.corners + found] : kNone;
    };
    std::array<Index, 2 * kMostSideCorners> ring;
    std::array<size_t, kMostSideCorners> middles;
    size_t size = 0, middleCount = 0;
    uint16_t all = 0;
    for (size_t k = 0; k < side.size; ++k) {
      all |= 1 << side.corners[k];
      ring[size++] = nodes[side.corners[k]];
      const Index middle = between(1 << side.corners[k] | 1 << side.corners[(k + 1) % side.size]);
      if (middle != kNone) ring[middles[middleCount++] = size++] = middle;
    }
    if (middleCount == 0) {
      faces.corners.insert(faces.corners.end(), ring.begin(), ring.begin() + size);
      return endFace();
    }
    const Index centre = between(all);
    for (size_t m = 0; m < middleCount; ++m) {
      const size_t last = middles[(m + 1) % middleCount];
      for (size_t k = middles[m]; k != last; k = (k + 1) % size) faces.corners.push_back(ring[k]);
      faces.corners.push_back(ring[last]);
      if (centre != kNone) faces.corners.push_back(centre);
      endFace();
    }
    if (centre != kNone || middleCount < 3) return;
    for (size_t m = 0; m < middleCount; ++m) faces.corners.push_back(ring[middles[m]]);
    endFace();
  }

  /// Leaves a collapsed cell's side only its distinct corners. False if that leaves no face.
  bool dropRepeatedCorners() {
    std::vector<Index>& corners = faces.corners;
    const auto coincide = [&](Index a, Index b) { return cells_.points[a] == cells_.points[b]; };
    corners.erase(std::unique(corners.begin() + start_, corners.end(), coincide), corners.end());
    if (coincide(corners[start_], corners.back())) corners.pop_back();
    if (corners.size() < start_ + 3) corners.resize(start_);
    return corners.size() > start_;
  }

  void endFace() {
    if (cells_.shapeOf(side_.cell).isVolume() && !dropRepeatedCorners()) return;
    if (side_.turned) std::reverse(faces.corners.begin() + start_ + 1, faces.corners.end());
    faces.sizes.push_back(faces.corners.size() - start_);
    faces.cells.push_back(side_.cover == kNone ? side_.cell : side_.cover);
    faces.fallbacks.push_back(side_.cell);
    start_ = faces.corners.size();
  }

  const CellMesh& cells_;
  /// By type.
  std::array<std::vector<std::vector<Index>>, std::tuple_size_v<CellShapes>> cuts_;
  SkinSide side_{};
  /// Of the face that is being listed.
  size_t start_ = 0;
};

void warnOfCellTypes(Job& job, const CellMesh& cells, bool hasFaces) {
  std::array<uint64_t, std::tuple_size_v<CellShapes>> counts{};
  for (const uint8_t type : cells.types) ++counts[type];
  uint64_t points = 0, lines = 0, straightened = 0;
  for (size_t type = 0; type < counts.size(); ++type) {
    const CellShape& shape = (*cells.shapes)[type];
    if (shape.kind == CellKind::point && hasFaces) points += counts[type];
    if (shape.kind == CellKind::line) lines += counts[type];
    if (shape.straightened) straightened += counts[type];
    if (shape.kind == CellKind::unknown && counts[type] > 0)
      job.warn("Left out " + counted(counts[type], "cell") + " of type " + std::to_string(type) +
               ", which is not read.");
  }
  std::string thin = lines > 0 ? counted(lines, "line element") : "";
  if (points > 0) thin += (lines > 0 ? " and " : "") + counted(points, "point element");
  if (!thin.empty()) job.warn("Left out " + thin + ".");
  if (straightened > 0)
    job.warn("Used only the corners of " + counted(straightened, "higher-order cell") +
             ", so curved edges are straight.");
}

}  // namespace

CellFaces facesOfCells(Job& job, const CellMesh& cells, const CellSkin& skin) {
  FaceMaker maker(cells);
  auto next = skin.sides.begin();
  for (Index cell = 0; cell < cells.cellCount(); ++cell) {
    if (cell % kLightBlock == 0) job.throwIfCancelled();
    for (; next != skin.sides.end() && next->cell == cell; ++next) maker.add(*next);
    if (cells.shapeOf(cell).isSurface() && (skin.onVolume.empty() || !skin.onVolume[cell]))
      maker.add({cell, 0, kNone});
  }
  warnOfCellTypes(job, cells, !maker.faces.sizes.empty());
  return std::move(maker.faces);
}

}  // namespace meshlens::io
