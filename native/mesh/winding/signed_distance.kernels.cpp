#include "mesh/distance/nearest.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// `unit` is the frame's, in the file's.
ML_DEVICE float signedDistance(float winding, Bvh::Closest closest, float unit) {
  return std::sqrt(closest.squaredDistance) * (winding > 0.5f ? -unit : unit);
}

/// Numbers a chunk's cells square by square, so that those which are searched together lie together.
struct Squares {
  static constexpr Index kSide = 4;

  Lattice lattice;
  Chunk rows;

  struct Cell {
    size_t row;
    Index inRow;
  };

  ML_SHARED size_t perRow() const { return divideUp(lattice.z.size(), kSide); }
  size_t cellCount() const { return divideUp(rows.count, kSide) * perRow() * kSide * kSide; }

  /// It may be past the last row, or past a row's end.
  ML_DEVICE Cell cell(size_t index) const {
    const size_t square = index / (kSide * kSide);
    return {square / perRow() * kSide + index / kSide % kSide,
            static_cast<Index>(square % perRow() * kSide + index % kSide)};
  }

  ML_DEVICE Vec3f pointOf(Cell cell) const {
    const uint64_t row = rows.first + min<uint64_t>(cell.row, rows.count - 1);
    const Vec3f point{lattice.x.at[row / lattice.y.size()], lattice.y.at[row % lattice.y.size()],
                      lattice.z.at[min(cell.inRow, lattice.z.size() - 1)]};
    return lattice.turned ? lattice.rotation.back(point) : point;
  }
};

}  // namespace

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values,
                      const Buffer<Vec3f>& points) {
  const Nearest& nearest = derive<Nearest>(exec, mesh);
  const Surface& surface = derive<Surface>(exec, mesh);
  const float unit = surface.frame.toWorldLength(1);
  const Buffer<Index> order = coherentOrder(exec, points, surface.box);
  exec.forEach(points.size(), [=] ML_DEVICE(size_t i) {
    values[order[i]] = signedDistance(values[order[i]], nearest.to(points[order[i]]), unit);
  });
}

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Lattice& lattice,
                      Chunk rows) {
  const float unit = derive<Surface>(exec, mesh).frame.toWorldLength(1);
  const Squares squares{lattice, rows};
  const Index rowLength = lattice.z.size();
  forEachNearest(
      exec, derive<Nearest>(exec, mesh), squares.cellCount(),
      [=] ML_DEVICE(size_t i) { return squares.pointOf(squares.cell(i)); },
      [=] ML_DEVICE(size_t i, Bvh::Closest closest) {
        const Squares::Cell cell = squares.cell(i);
        if (cell.row >= squares.rows.count || cell.inRow >= rowLength) return;
        float& value = values[cell.row * rowLength + cell.inRow];
        value = signedDistance(value, closest, unit);
      });
}

}  // namespace meshlens::ML_BACKEND
