// Vertex clustering: Rossignac and Borrel 1993. Each cell of a grid keeps the vertex nearest to its centre.
#include "ops/display/stand_in.hpp"

#include <bit>

#include "core/bits.hpp"
#include "ops/display/layout.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr size_t kAreaSamples = 20'000;
/// A surface of area A keeps about this many times A / cell² triangles.
constexpr double kTrianglesACell = 3;
constexpr int kAxisBits = 20;
constexpr uint64_t kEmpty = ~uint64_t{0};

double estimatedArea(const Mesh& mesh, const Triangulation& cut, const Placement& placement) {
  double sum = 0;
  for (size_t i = 0; i < kAreaSamples; ++i) {
    const Triangle t = cut.vertices[mix(i) % cut.size()];
    const auto at = [&](Index vertex) { return placement.toUnit(mesh.positions[vertex]); };
    sum += Triangle3f{at(t.x), at(t.y), at(t.z)}.area();
  }
  return sum / kAreaSamples * cut.size();
}

/// The occupied cells, in an open hash table that may be half filled.
struct Clusters {
  Buffer<uint64_t> cells;
  /// The nearest vertex so far, under its squared distance.
  Buffer<uint64_t> nearest;
  Buffer<Index> occupied;

  /// The cell's slot, or kNone once there are too many cells.
  ML_DEVICE Index slotOf(uint64_t cell) const {
    for (size_t probe = mix(cell);; ++probe) {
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

/// For each vertex, the one that stands for its cell. Empty when more than `mostCells` are occupied.
Buffer<Index> representatives(Exec& exec, const Source& source, const Placement& placement, double cellSize,
                              uint64_t mostCells) {
  const size_t slots = std::bit_ceil(2 * mostCells);
  const Clusters clusters{exec.filled(slots, kEmpty), exec.filled(slots, kEmpty), exec.filled<Index>(1, 0)};
  const Vec3d origin = placement.origin;
  const double scale = 1 / (placement.size * cellSize);
  const Buffer<Index> result = exec.tabulate<Index>(source.vertexCount(), [=] ML_DEVICE(size_t vertex) {
    const Vec3f at = ((source.position(vertex) - origin) * scale).as<float>();
    uint64_t cell = 0;
    float distance = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Only a vertex that no face uses can lie outside the box.
      const float index = clamp<float>(std::floor(at[axis]), 0, (1 << kAxisBits) - 1);
      cell = cell << kAxisBits | static_cast<uint64_t>(index);
      distance += (at[axis] - index - 0.5f) * (at[axis] - index - 0.5f);
    }
    const Index slot = clusters.slotOf(cell);
    if (slot != kNone) fetchMin(clusters.nearest[slot], uint64_t{bitCast<uint32_t>(distance)} << 32 | vertex);
    return slot;
  });
  if (exec.read(clusters.occupied, 0) > slots / 2) return {};
  exec.forEach(result.size(), [=] ML_DEVICE(size_t vertex) {
    result[vertex] = static_cast<Index>(clusters.nearest[result[vertex]]);
  });
  return result;
}

StandIn compacted(Exec& exec, const Source& source, const Placement& placement, const Buffer<Index>& standing,
                  const Buffer<Index>& kept) {
  const Buffer<Index> fileVertices =
      exec.select(standing.size(), [=] ML_DEVICE(size_t vertex) { return standing[vertex] == vertex; });
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(fileVertices.size(), [=] ML_DEVICE(size_t i) {
    return placement.toUnit(source.position(fileVertices[i]));
  });
  const Buffer<Triangle> triangles = exec.tabulate<Triangle>(kept.size(), [=] ML_DEVICE(size_t i) {
    Triangle triangle = source.triangles[kept[i]];
    for (int k = 0; k < 3; ++k) {
      const Index vertex = standing[triangle[k]];
      triangle[k] =
          partitionPoint(fileVertices.size(), [&](size_t at) { return fileVertices[at] >= vertex; });
    }
    return triangle;
  });
  return {points, fileVertices, triangles, kept};
}

}  // namespace

StandIn makeStandIn(Exec& exec, const Mesh& mesh, uint64_t budget) {
  const Source& source = derive<Source>(exec, mesh);
  const Placement placement = Placement::around(boundsOf(exec.job, mesh));
  // Layers of duplicate or buried faces make the area overstate the cells, so the first try is kept fine.
  const double area = min(estimatedArea(mesh, triangulationOf(exec.job, mesh), placement), 30.0);
  double cellSize = max(std::sqrt(kTrianglesACell * area / budget), 2.0 / (1 << kAxisBits));
  for (;;) {
    const Buffer<Index> standing =
        representatives(exec, source, placement, cellSize, max<uint64_t>(budget, 64));
    if (standing.empty()) {
      cellSize *= 2;
      continue;
    }
    const Buffer<Index> kept = exec.select(source.triangles.size(), [=] ML_DEVICE(size_t t) {
      const Triangle triangle = source.triangles[t];
      return !repeatsVertex({standing[triangle.x], standing[triangle.y], standing[triangle.z]});
    });
    if (kept.size() <= budget) return compacted(exec, source, placement, standing, kept);
    cellSize *= 1.05 * std::sqrt(static_cast<double>(kept.size()) / budget);
  }
}

}  // namespace meshlens::ML_BACKEND
