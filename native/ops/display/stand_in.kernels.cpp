// Vertex clustering: Rossignac and Borrel 1993. Each cell of a grid keeps the vertex nearest to its centre.
#include "ops/display/stand_in.hpp"

#include <bit>

#include "core/bits.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr size_t kAreaSamples = 20'000;
/// A surface of area A keeps about this many times A / cell² triangles.
constexpr double kTrianglesACell = 3;
/// As a share of the box. Cells this small join only vertices that are at the same place.
constexpr double kFinestCell = 0x1p-22;
/// The share of the budget that a stand-in should fill. A try at a large mesh takes too long to be as choosy.
constexpr double kWellFilled = 0.9, kFairlyFilled = 0.5;
constexpr size_t kLargeMesh = 200'000;
/// The count can jump past the budget at one size of cell, so the search for a better one must end.
constexpr int kMostTries = 12;
constexpr uint64_t kEmpty = ~uint64_t{0};

/// The triangles to stand in for, and the box that they mostly lie in. Empty buffers mean all.
struct Chosen {
  Source source;
  Placement placement;
  size_t count;
  Buffer<Index> triangles;
  Buffer<uint8_t> used;

  ML_DEVICE Index operator[](size_t i) const { return triangles.empty() ? i : triangles[i]; }
  ML_DEVICE bool uses(size_t vertex) const { return used.empty() || used[vertex]; }
  ML_DEVICE Vec3f point(size_t vertex) const { return placement.toUnit(source.position(vertex)); }
};

Chosen within(Exec& exec, const Source& source, Focus focus) {
  const Buffer<Index> triangles = exec.select(source.triangles.size(), [=] ML_DEVICE(size_t t) {
    const auto [a, b, c] = source.corners(t);
    return Box3f::around(focus.toLocal(a), focus.toLocal(b), focus.toLocal(c)).squaredDistanceTo({0, 0, 0}) <=
           1;
  });
  const Buffer<uint8_t> used = exec.zeroed<uint8_t>(source.vertexCount());
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t i) {
    for (int k = 0; k < 3; ++k) used[source.triangles[triangles[i]][k]] = 1;
  });
  const Placement cube{focus.centre - Vec3d{1, 1, 1} * focus.radius, 2 * focus.radius};
  return {source, cube, triangles.size(), triangles, used};
}

/// Summed in fixed point, since a layer must find the same stand-in on either back end.
double estimatedArea(Exec& exec, const Chosen& chosen) {
  constexpr float kUnit = 0x1p48f;
  const uint64_t sum = exec.reduce(kAreaSamples, uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t i) {
    const Triangle t = chosen.source.triangles[chosen[mix(i) % chosen.count]];
    const float area = Triangle3f{chosen.point(t.x), chosen.point(t.y), chosen.point(t.z)}.area();
    // A large triangle that only reaches into the box counts for no more than can lie in it.
    return static_cast<uint64_t>((area < 1 ? area : 1) * kUnit);
  });
  return static_cast<double>(sum) / kUnit / kAreaSamples * chosen.count;
}

/// The occupied cells, in an open hash table that may be half filled.
struct Clusters {
  Buffer<uint64_t> cells;
  /// The nearest vertex so far, under its squared distance.
  Buffer<uint64_t> nearest;
  Buffer<Index> occupied;

  /// The slot of the cell with this hash, or kNone once there are too many cells.
  ML_DEVICE Index slotOf(uint64_t cell) const {
    for (size_t probe = cell;; ++probe) {
      const Index slot = probe & (cells.size() - 1);
      uint64_t seen = loadRelaxed(cells[slot]);
      if (seen == cell) return slot;
      if (loadRelaxed(occupied[0]) > cells.size() / 2) return kNone;
      if (seen == kEmpty) seen = compareExchange(cells[slot], kEmpty, cell);
      if (seen == kEmpty) fetchAdd(occupied[0], 1);
      if (seen == kEmpty || seen == cell) return slot;
    }
  }
};

/// For each vertex in use, the one that stands for its cell. Empty when more than `mostCells` are occupied.
Buffer<Index> representatives(Exec& exec, const Chosen& chosen, double cellSize, uint64_t mostCells) {
  const size_t slots = std::bit_ceil(2 * mostCells);
  const Clusters clusters{exec.filled(slots, kEmpty), exec.filled(slots, kEmpty), exec.filled<Index>(1, 0)};
  const double scale = 1 / (chosen.placement.size * cellSize);
  const Buffer<Index> result =
      exec.tabulate<Index>(chosen.source.vertexCount(), [=] ML_DEVICE(size_t vertex) {
        if (!chosen.uses(vertex)) return kNone;
        const Vec3f at = ((chosen.source.position(vertex) - chosen.placement.origin) * scale).as<float>();
        uint64_t cell = 0;
        float distance = 0;
        for (int axis = 0; axis < 3; ++axis) {
          const float index = std::floor(at[axis]);
          cell = mix(cell + 1) ^ bitCast<uint32_t>(index + 0.0f);
          distance += (at[axis] - index - 0.5f) * (at[axis] - index - 0.5f);
        }
        const Index slot = clusters.slotOf(mix(cell) >> 1);
        if (slot != kNone)
          fetchMin(clusters.nearest[slot], uint64_t{bitCast<uint32_t>(distance)} << 32 | vertex);
        return slot;
      });
  if (exec.read(clusters.occupied, 0) > slots / 2) return {};
  exec.forEach(result.size(), [=] ML_DEVICE(size_t vertex) {
    if (result[vertex] != kNone) result[vertex] = static_cast<Index>(clusters.nearest[result[vertex]]);
  });
  return result;
}

StandIn compacted(Exec& exec, const Chosen& chosen, const Buffer<Index>& standing,
                  const Buffer<Index>& kept) {
  const Buffer<Index> fileVertices =
      exec.select(standing.size(), [=] ML_DEVICE(size_t vertex) { return standing[vertex] == vertex; });
  const Buffer<Index> numbers(standing.size());
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(fileVertices.size(), [=] ML_DEVICE(size_t i) {
    numbers[fileVertices[i]] = i;
    return chosen.point(fileVertices[i]);
  });
  const Buffer<Index> sourceTriangles =
      exec.tabulate<Index>(kept.size(), [=] ML_DEVICE(size_t i) { return chosen[kept[i]]; });
  const Buffer<Triangle> triangles = exec.tabulate<Triangle>(kept.size(), [=] ML_DEVICE(size_t i) {
    const auto [a, b, c] = chosen.source.triangles[sourceTriangles[i]];
    return Triangle{numbers[standing[a]], numbers[standing[b]], numbers[standing[c]]};
  });
  return {points, fileVertices, triangles, sourceTriangles};
}

}  // namespace

StandIn makeStandIn(Exec& exec, const Mesh& mesh, uint64_t budget, const std::optional<Focus>& focus) {
  const Source& source = derive<Source>(exec, mesh);
  const Chosen chosen =
      focus ? within(exec, source, *focus)
            : Chosen{source, Placement::around(boundsOf(exec.job, mesh)), source.triangles.size()};
  if (chosen.count == 0) return {};
  const bool thinned = chosen.count > budget;
  // Layers of duplicate or buried faces make the area overstate the cells, so the first try is kept fine.
  const double area = thinned ? min(estimatedArea(exec, chosen), 30.0) : 0;
  const uint64_t mostCells = thinned ? max<uint64_t>(budget, 64) : 3 * chosen.count;
  double cellSize = max(std::sqrt(kTrianglesACell * area / budget), kFinestCell);
  const double enough = budget * (chosen.count < kLargeMesh ? kWellFilled : kFairlyFilled);
  // The area says little of a CAD export, whose vertices crowd along its edges. So the size is searched for.
  double tooFine = 0, fits = kInfinity;
  Buffer<Index> bestStanding, bestKept;
  for (int tries = 1;; ++tries) {
    const Buffer<Index> standing = representatives(exec, chosen, cellSize, mostCells);
    const Buffer<Index> kept = exec.select(standing.empty() ? 0 : chosen.count, [=] ML_DEVICE(size_t i) {
      const auto [a, b, c] = chosen.source.triangles[chosen[i]];
      return !repeatsVertex({standing[a], standing[b], standing[c]});
    });
    const bool isWithin = !standing.empty() && kept.size() <= budget;
    (isWithin ? fits : tooFine) = cellSize;
    if (isWithin && kept.size() >= bestKept.size()) bestStanding = standing, bestKept = kept;
    if (!bestStanding.empty() && (bestKept.size() >= enough || fits <= kFinestCell || tries >= kMostTries))
      break;
    cellSize = tooFine > 0 && fits < kInfinity ? std::sqrt(tooFine * fits)
               : isWithin                      ? max(cellSize / 2, kFinestCell)
               : standing.empty() ? cellSize * 2
                                  : cellSize * 1.05 * std::sqrt(static_cast<double>(kept.size()) / budget);
  }
  StandIn standIn = compacted(exec, chosen, bestStanding, bestKept);
  standIn.thinned = thinned;
  return standIn;
}

}  // namespace meshlens::ML_BACKEND
