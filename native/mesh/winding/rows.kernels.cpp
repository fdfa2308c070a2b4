// Winding numbers on a lattice need no tree: each triangle marks its crossings in the rows that it covers,
// and a running sum turns the marks into counts.
#include "core/bits.hpp"
#include "mesh/winding/boundary.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A triangle that covers more rows than this is spread over threads, so that a warp does not wait for one
/// large triangle.
constexpr uint64_t kRowsForOneThread = 32;

struct Span {
  Index begin, end;
  ML_DEVICE Index size() const { return end > begin ? end - begin : 0; }
};

struct Scatter {
  Buffer<Vec3f> points;
  Buffer<Triangle> triangles;
  Lattice lattice;
  Chunk rows;
  /// The x indices that the chunk touches.
  Span columns;
  /// The changes in the count from cell to cell, through all the chunk's rows, modulo 2³².
  Buffer<uint32_t> steps;

  ML_DEVICE Triangle3f corners(size_t t) const {
    const Triangle v = triangles[t];
    return {points[v.x], points[v.y], points[v.z]};
  }
  ML_DEVICE Span columnsUnder(const Box3f& box) const {
    return {max(lattice.x.countBelow(box.low.x), columns.begin),
            min(lattice.x.countBelow(box.high.x), columns.end)};
  }
  ML_DEVICE Span rowsBetween(float low, float high) const {
    return {lattice.y.countBelow(low), lattice.y.countBelow(high)};
  }

  /// Those of a column that may be under the triangle, so that a long sliver costs its length and not its
  /// box.
  ML_DEVICE Span rowsUnder(const Triangle3f& triangle, Index column) const {
    const float x = lattice.x.at[column];
    float low = kInfinity, high = -kInfinity;
    for (int k = 0; k < 3; ++k) {
      const Vec3f a = triangle[k], b = triangle[nextCorner(k)];
      if ((a.x <= x) == (b.x <= x)) continue;
      const float y = a.y + (x - a.x) / (b.x - a.x) * (b.y - a.y);
      // Several units in the last place, so that no row is missed. Each row is then tested exactly.
      const float margin = (std::fabs(a.y) + std::fabs(b.y)) * 0x1p-20f + 0x1p-40f;
      low = min(low, y - margin), high = max(high, y + margin);
    }
    return rowsBetween(low, high);
  }

  ML_DEVICE void mark(const Triangle3f& triangle, Index column, Span span) const {
    for (Index j = span.begin; j < span.end; ++j) {
      const uint64_t row = uint64_t{column} * lattice.y.size() + j - rows.first;
      if (row >= rows.count) continue;
      const Crossing hit = crossing(triangle, lattice.x.at[column], lattice.y.at[j]);
      if (hit.sign == 0) continue;
      // It counts for the cells from the row's start up to the crossing.
      const size_t start = row * lattice.z.size();
      fetchAdd(steps[start], hit.sign);
      fetchAdd(steps[start + lattice.z.countBelow(hit.z)], -hit.sign);
    }
  }
};

void markCrossings(Exec& exec, const Scatter& scatter) {
  const Buffer<Index> large = exec.select(scatter.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle3f triangle = scatter.corners(t);
    const Box3f box = triangle.box();
    const Span columns = scatter.columnsUnder(box);
    if (columns.size() == 0) return false;
    const Span rows = scatter.rowsBetween(box.low.y, box.high.y);
    if (rows.size() == 0) return false;
    if (uint64_t{columns.size()} * rows.size() > kRowsForOneThread) return true;
    for (Index column = columns.begin; column < columns.end; ++column) scatter.mark(triangle, column, rows);
    return false;
  });
  if (large.empty()) return;

  const Buffer<uint64_t> firstColumn = exec.offsets<uint64_t>(large.size(), [=] ML_DEVICE(size_t i) {
    return scatter.columnsUnder(scatter.corners(large[i]).box()).size();
  });
  exec.forEach(exec.last(firstColumn), [=] ML_DEVICE(size_t item) {
    const size_t i = runHolding(firstColumn, item);
    const Triangle3f triangle = scatter.corners(large[i]);
    const Index column = scatter.columnsUnder(triangle.box()).begin + (item - firstColumn[i]);
    scatter.mark(triangle, column, scatter.rowsUnder(triangle, column));
  });
}

/// `values` holds counts on entry.
ML_VECTORISED ML_DEVICE void addBoundary(const Boundary& boundary, bool exact, const Lattice& lattice,
                                         const Lattice::Packet& packet, float* values) {
  constexpr int kLanes = Lattice::Packet::kCells;
  BoundarySum<kLanes> sum{packet.x, packet.y};
  for (int lane = 0; lane < kLanes; ++lane)
    sum.z[lane] = lattice.z.at[packet.firstCell + min(lane, packet.cells - 1)];
  boundary.addTo(sum, exact);
  for (int lane = 0; lane < kLanes; ++lane) {
    if (lane < packet.cells) values[lane] = bitCast<int32_t>(values[lane]) + sum.turns(lane);
  }
}

}  // namespace

Buffer<float> windingOnRows(Exec& exec, const Mesh& mesh, WindingMethod method, const Lattice& lattice,
                            Chunk rows) {
  const Surface& surface = derive<Surface>(exec, mesh);
  Buffer<Vec3f> points = surface.points;
  Boundary boundary = derive<Boundary>(exec, mesh);
  if (lattice.turned) {
    const Rotation rotation = lattice.rotation;
    points =
        exec.tabulate<Vec3f>(points.size(), [=] ML_DEVICE(size_t i) { return rotation.point(points[i]); });
    boundary = boundary.rotated(exec, rotation);
  }

  // The scan is exclusive, so cell c's count lands in place c + 1.
  const size_t cells = rows.count * lattice.z.size();
  const Buffer<uint32_t> steps = exec.zeroed<uint32_t>(cells + 1);
  const Span columns{static_cast<Index>(rows.first / lattice.y.size()),
                     static_cast<Index>(divideUp(rows.first + rows.count, lattice.y.size()))};
  markCrossings(exec, {points, surface.triangles, lattice, rows, columns, steps});
  exec.scan(steps);

  const Buffer<float> values = steps.slice(1, cells).as<float>();
  if (boundary.edgeCount == 0) {
    exec.forEach(cells, [=] ML_DEVICE(size_t cell) { values[cell] = bitCast<int32_t>(values[cell]); });
    return values;
  }
  exec.forEach(lattice.packetCount(rows), [=] ML_DEVICE(size_t index) {
    const Lattice::Packet packet = lattice.packet(rows, index);
    if (packet.cells > 0) addBoundary(boundary, method.exact, lattice, packet, &values[packet.offset]);
  });
  return values;
}

}  // namespace meshlens::ML_BACKEND
