// Winding numbers on a lattice need no tree: each triangle marks its crossings in the rows that it covers,
// and a running sum turns the marks into counts. Each mark is also added to its *group* of eight cells. So
// only the groups need a scan, and one pass over the cells finishes the sum and writes the values.
#include "core/bits.hpp"
#include "mesh/winding/boundary.hpp"
#include "mesh/winding/packets.hpp"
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

constexpr int kGroup = Packet::kCells;

/// A GPU moves it sixteen bytes at a time.
struct alignas(16) Group {
  float values[kGroup];
};

/// The changes in the count from cell to cell, through all of a chunk's rows, modulo 2³².
struct Steps {
  /// Later, the values take their place.
  Buffer<uint32_t> ofCells;
  Buffer<uint32_t> ofGroups;
  /// For each group. The cells of the others are zero, and need not be read.
  Buffer<uint8_t> isMarked;

  ML_DEVICE void add(size_t cell, int step) const {
    fetchAdd(ofCells[cell], step);
    fetchAdd(ofGroups[cell / kGroup], step);
    storeRelaxed(isMarked[cell / kGroup], 1);
  }
  ML_DEVICE Group& group(size_t index) const { return reinterpret_cast<Group*>(ofCells.data())[index]; }

  /// Once `ofGroups` is scanned.
  ML_DEVICE Group countsIn(size_t index) const {
    Group counts{};
    if (isMarked[index]) counts = group(index);
    uint32_t sum = ofGroups[index];
    for (float& value : counts.values) value = static_cast<int32_t>(sum += bitCast<uint32_t>(value));
    return counts;
  }
};

struct Scatter {
  Buffer<Vec3f> points;
  Buffer<Triangle> triangles;
  Lattice lattice;
  Chunk rows;
  /// The x indices that the chunk touches.
  Span columns;
  Steps steps;
  /// A bit for each triangle that is left for `markLarge`, and then a word that says whether there is any.
  /// Empty where none is left.
  Buffer<uint32_t> large;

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
      steps.add(start, hit.sign);
      steps.add(start + lattice.z.countBelow(hit.z), -hit.sign);
    }
  }

  ML_DEVICE bool mayCoverRows(size_t t) const {
    const Box3f box = corners(t).box();
    return lattice.x.mayHaveBetween(box.low.x, box.high.x) & lattice.y.mayHaveBetween(box.low.y, box.high.y);
  }

  ML_DEVICE void markIfSmall(size_t t) const {
    const Triangle3f triangle = corners(t);
    const Box3f box = triangle.box();
    const Span under = columnsUnder(box);
    if (under.size() == 0) return;
    const Span span = rowsBetween(box.low.y, box.high.y);
    if (!large.empty() && uint64_t{under.size()} * span.size() > kRowsForOneThread) {
      fetchOr(large[t / 32], 1u << t % 32);
      storeRelaxed(large[large.size() - 1], 1);
    } else if (span.size() > 0) {
      for (Index column = under.begin; column < under.end; ++column) mark(triangle, column, span);
    }
  }
};

/// Most triangles of a scan lie between the rows. A thread sifts several first, so that their loads overlap.
void markSmall(Exec& exec, const Scatter& scatter) {
  constexpr int kSifted = 4;
  exec.forEach(divideUp(scatter.triangles.size(), kSifted), [=] ML_DEVICE(size_t i) {
    const size_t first = i * kSifted, last = scatter.triangles.size() - 1;
    uint64_t left = 0;
    for (int k = 0; k < kSifted; ++k)
      left |= uint64_t(scatter.mayCoverRows(min(first + k, last)) & (first + k <= last)) << k;
    while (left != 0) {
      const int k = bitsFor(left) - 1;
      left ^= uint64_t{1} << k;
      scatter.markIfSmall(first + k);
    }
  });
}

void markLarge(Exec& exec, const Scatter& scatter) {
  const Buffer<Index> large = exec.select(scatter.triangles.size(), [=] ML_DEVICE(size_t t) {
    return (scatter.large[t / 32] >> t % 32 & 1) != 0;
  });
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

/// The longest diagonal of a triangle's box.
struct WidestTriangle {
  float width;

  static WidestTriangle build(Exec& exec, const Mesh& mesh) {
    const Surface& surface = derive<Surface>(exec, mesh);
    return {exec.reduce(surface.triangles.size(), 0.0f, Max{},
                        [=] ML_DEVICE(size_t t) { return surface.corners(t).box().diagonal(); })};
  }
};

/// Only the time depends on it. To ask a GPU afterwards whether it met a large triangle takes an eighth of a
/// whole grid's time, and to ask a CPU nothing.
bool mayHaveLarge(Exec& exec, const Mesh& mesh, const Lattice& lattice) {
  if (kBackend == Backend::cpu) return true;
  const float width = derive<WidestTriangle>(exec, mesh).width;
  const auto mostUnder = [&](const Axis& axis) { return width * axis.cellsPerUnit + 2 * axis.slack + 1; };
  return mostUnder(lattice.x) * mostUnder(lattice.y) > 2 * kRowsForOneThread;
}

/// Over `points`, which are the Surface's in the lattice's frame.
Steps stepsOf(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& points, const Lattice& lattice, Chunk rows) {
  const Buffer<Triangle>& triangles = derive<Surface>(exec, mesh).triangles;
  // The last row's marks may fall just past its end.
  const size_t groups = rows.count * lattice.z.size() / kGroup + 1, flagWords = divideUp(groups, 4);
  const size_t words = mayHaveLarge(exec, mesh, lattice) ? divideUp(triangles.size(), 32) + 1 : 0;
  const Buffer<uint32_t> all = exec.zeroed<uint32_t>(groups * (kGroup + 1) + flagWords + words);
  const Steps steps{all.slice(0, groups * kGroup), all.slice(groups * kGroup, groups),
                    all.slice(groups * (kGroup + 1), flagWords).as<uint8_t>()};
  const Span columns{static_cast<Index>(rows.first / lattice.y.size()),
                     static_cast<Index>(divideUp(rows.first + rows.count, lattice.y.size()))};
  const Scatter scatter{
      points, triangles, lattice, rows, columns, steps, all.slice(all.size() - words, words)};
  markSmall(exec, scatter);
  if (words > 0 && exec.last(scatter.large)) markLarge(exec, scatter);
  exec.scan(steps.ofGroups);
  return steps;
}

void sumUp(Exec& exec, const Steps& steps) {
  exec.forEach(steps.ofGroups.size(), [=] ML_DEVICE(size_t i) {
    // Outside the mesh, the zeros are already there.
    if (steps.isMarked[i] || steps.ofGroups[i] != 0) steps.group(i) = steps.countsIn(i);
  });
}

ML_VECTORISED ML_DEVICE Group turnsIn(const Boundary& boundary, bool exact, const Axis& z,
                                      const Packet& packet) {
  BoundarySum<kGroup> sum{packet.x, packet.y};
  for (int lane = 0; lane < kGroup; ++lane)
    sum.z[lane] = z.at[packet.firstCell + min(lane, packet.cells - 1)];
  boundary.addTo(sum, exact);
  Group turns;
  for (int lane = 0; lane < kGroup; ++lane) turns.values[lane] = sum.turns(lane);
  return turns;
}

}  // namespace

Buffer<float> crossingsOnGrid(Exec& exec, const Mesh& mesh, const Lattice& lattice) {
  const Steps steps =
      stepsOf(exec, mesh, derive<Surface>(exec, mesh).points, lattice, {0, lattice.rowCount()});
  sumUp(exec, steps);
  return steps.ofCells.slice(0, lattice.rowCount() * lattice.z.size()).as<float>();
}

Buffer<float> windingOnRows(Exec& exec, const Mesh& mesh, WindingMethod method, const Lattice& lattice,
                            Chunk rows) {
  Buffer<Vec3f> points = derive<Surface>(exec, mesh).points;
  Boundary boundary = derive<Boundary>(exec, mesh);
  if (lattice.turned) {
    const Rotation rotation = lattice.rotation;
    points =
        exec.tabulate<Vec3f>(points.size(), [=] ML_DEVICE(size_t i) { return rotation.point(points[i]); });
    boundary = boundary.rotated(exec, rotation);
  }
  const Steps steps = stepsOf(exec, mesh, points, lattice, rows);
  const Buffer<float> values = steps.ofCells.slice(0, rows.count * lattice.z.size()).as<float>();
  // Where each packet is a group, the boundary's pass can finish the sum.
  const bool inOnePass = boundary.edgeCount > 0 && lattice.z.size() % kGroup == 0;
  if (!inOnePass) sumUp(exec, steps);
  if (boundary.edgeCount == 0) return values;

  const Packets packets(lattice, rows);
  exec.forEach(packets.size(), [=] ML_DEVICE(size_t index) {
    const Packet packet = packets[index];
    if (packet.cells == 0) return;
    const Group turns = turnsIn(boundary, method.exact, packets.lattice.z, packet);
    if (inOnePass) {
      Group sums = steps.countsIn(packet.offset / kGroup);
      for (int lane = 0; lane < kGroup; ++lane) sums.values[lane] += turns.values[lane];
      steps.group(packet.offset / kGroup) = sums;
    } else {
      for (int lane = 0; lane < kGroup; ++lane) {
        if (lane < packet.cells) values[packet.offset + lane] += turns.values[lane];
      }
    }
  });
  return values;
}

}  // namespace meshlens::ML_BACKEND
