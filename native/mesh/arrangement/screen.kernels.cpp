// Space is cut into cubic cells. Along an axis, take a run of cells that the surface touches, with an empty
// cell at each end. Where all its triangles face the same way along that axis, a surface without boundary
// covers each spot of the run's footprint equally often. If it covers one spot at most once, it is a height
// field there: it cannot cross, touch or repeat itself. A cell is calm when that holds along any of the three
// axes.
#include "mesh/arrangement/screen.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Below this, testing all pairs takes a few milliseconds.
constexpr size_t kFewestTriangles = 20'000;

/// Points are rounded down to *ticks*, of which a cell has 2¹¹ along each side, and a grid at most 2²¹.
constexpr int kTickBits = 11, kAxisBits = 21;
using Ticks = Vec3<int>;

// What a cell has seen, in four bits for each axis.
constexpr uint32_t kFacesUp = 1, kFacesDown = 2, kBothWays = 3, kCovered = 4, kCoveredAgain = 8;

/// The spot of a cell at which covering is counted. It is off centre, where a regular mesh has no edge.
ML_DEVICE constexpr int spotOn(int axis) { return axis == 0 ? 611 : axis == 1 ? 1409 : 977; }

/// The true points' turn as seen along an axis, or 0 where ticks cannot tell.
template <int Axis>
ML_DEVICE int turnAlong(Ticks first, Ticks second) {
  constexpr int x = (Axis + 1) % 3, y = (Axis + 2) % 3;
  const auto size = [](int ticks) { return max(ticks, -ticks); };
  const int64_t turn = int64_t{first[x]} * second[y] - int64_t{first[y]} * second[x];
  const int error = size(first[x]) + size(first[y]) + size(second[x]) + size(second[y]) + 2;
  return (turn > error) - (turn < -error);
}

struct Grid {
  /// A power of two, so that finding a point's tick rounds nothing.
  double ticksPerUnit;
  /// The lowest tick, counted from zero.
  Vec3d first;
  Vec3<int> size;

  uint64_t count() const { return uint64_t{1} * size.x * size.y * size.z; }
  ML_DEVICE Index indexOf(Vec3<int> cell) const { return (cell.x * size.y + cell.y) * size.z + cell.z; }
  ML_DEVICE static Vec3<int> cellOf(Ticks ticks) {
    return {ticks.x >> kTickBits, ticks.y >> kTickBits, ticks.z >> kTickBits};
  }

  ML_DEVICE uint64_t packed(Vec3d point) const {
    const auto tick = [&](double value, double lowest) {
      return static_cast<int64_t>(std::floor(value * ticksPerUnit) - lowest);
    };
    return (tick(point.x, first.x) << kAxisBits | tick(point.y, first.y)) << kAxisBits |
           tick(point.z, first.z);
  }
  ML_DEVICE static Ticks unpacked(uint64_t point) {
    constexpr uint64_t kMask = (1 << kAxisBits) - 1;
    return Vec3<uint64_t>{point >> 2 * kAxisBits, point >> kAxisBits & kMask, point & kMask}.as<int>();
  }

  template <class Visit>
  ML_DEVICE void forEachCell(Box<int> cells, const Visit& visit) const {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      for (int y = cells.low.y; y <= cells.high.y; ++y) {
        for (int z = cells.low.z; z <= cells.high.z; ++z) visit(indexOf({x, y, z}));
      }
    }
  }
};

/// With cells a few triangles wide: smaller ones cost more to mark, and larger ones make more suspects.
Grid gridFor(Exec& exec, const Soup& soup) {
  const Box3d box = exec.reduce(soup.points.size(), Box3d::empty(), Merge{},
                                [=] ML_DEVICE(size_t point) { return Box3d::around(soup.points[point]); });
  constexpr size_t kSample = 4096;
  const size_t stride = soup.size() / kSample;
  const double meanSize = exec.reduce(kSample, 0.0, Sum{}, [=] ML_DEVICE(size_t i) {
    return largestComponent(soup.corners(i * stride).box().size()) / kSample;
  });
  const double leastCell = max(2 * meanSize, largestComponent(box.size()) / 1000);
  for (Grid grid{std::ldexp(1.0, kTickBits - std::ilogb(leastCell) - 1)};; grid.ticksPerUnit /= 2) {
    for (int axis = 0; axis < 3; ++axis) {
      grid.first[axis] = std::floor(box.low[axis] * grid.ticksPerUnit);
      grid.size[axis] =
          (static_cast<int>(std::floor(box.high[axis] * grid.ticksPerUnit) - grid.first[axis]) >> kTickBits) +
          1;
    }
    if (grid.count() <= uint64_t{4} * soup.size()) return grid;
  }
}

struct Marker {
  Buffer<Triangle> triangles;
  Grid grid;
  /// Packed.
  Buffer<uint64_t> points;
  /// Two cells to a word, which is the least that a GPU changes atomically.
  Buffer<uint32_t> marks;
  /// For each triangle, whether it is *large*: it spans more than two cells along some axis.
  Buffer<uint8_t> isLarge;
  /// The cells of the large triangles so far. Past `budget` they are left out, and the screen is of no use.
  Buffer<uint64_t> spent;
  uint64_t budget;

  ML_DEVICE uint32_t marksOf(Index cell) const {
    return loadRelaxed(marks[cell / 2]) >> cell % 2 * 16 & 0xffff;
  }
  /// Returns the marks that it had.
  ML_DEVICE uint32_t add(Index cell, uint32_t mark) const {
    return fetchOr(marks[cell / 2], mark << cell % 2 * 16) >> cell % 2 * 16;
  }

  ML_DEVICE TrianglePoints<int> cornersOf(size_t triangle) const {
    const Triangle v = triangles[triangle];
    return {Grid::unpacked(points[v.x]), Grid::unpacked(points[v.y]), Grid::unpacked(points[v.z])};
  }
  ML_DEVICE static Box<int> cellsOf(Box<int> ticks) {
    return {Grid::cellOf(ticks.low), Grid::cellOf(ticks.high)};
  }

  /// Marks a cell of each run along the axis whose spot the triangle may cover. Returns the way that it
  /// faces.
  template <int Axis>
  ML_DEVICE uint32_t cover(const TrianglePoints<int>& face, const Box<int>& box) const {
    constexpr int u = (Axis + 1) % 3, v = (Axis + 2) % 3, kCell = 1 << kTickBits;
    const int way = turnAlong<Axis>(face.b - face.a, face.c - face.a);
    const auto firstSpot = [&](int axis) {
      return box.low[axis] + ((spotOn(axis) - box.low[axis]) & (kCell - 1));
    };
    const uint32_t facing = (way > 0 ? kFacesUp : way < 0 ? kFacesDown : kBothWays) << 4 * Axis;
    if (firstSpot(u) > box.high[u] || firstSpot(v) > box.high[v] || way == 0) return facing;
    Ticks spot = box.low;
    for (spot[u] = firstSpot(u); spot[u] <= box.high[u]; spot[u] += kCell) {
      for (spot[v] = firstSpot(v); spot[v] <= box.high[v]; spot[v] += kCell) {
        const auto misses = [&](Ticks from, Ticks to) {
          return turnAlong<Axis>(to - from, spot - from) == -way;
        };
        if (misses(face.a, face.b) || misses(face.b, face.c) || misses(face.c, face.a)) continue;
        const Index cell = grid.indexOf(Grid::cellOf(spot));
        if (add(cell, kCovered << 4 * Axis) >> 4 * Axis & kCovered) add(cell, kCoveredAgain << 4 * Axis);
      }
    }
    return facing;
  }

  ML_DEVICE void mark(size_t triangle) const {
    if (const size_t ahead = triangle + 16; ahead < triangles.size()) {
      for (int k = 0; k < 3; ++k) prefetch(&points[triangles[ahead][k]]);
    }
    const TrianglePoints<int> face = cornersOf(triangle);
    const Box<int> box = face.box(), cells = cellsOf(box);
    const Vec3<int> span = cells.size();
    const bool large = (span.x | span.y | span.z) > 1;
    isLarge[triangle] = large;
    if (large) {
      // One thread would take too long over more.
      constexpr uint64_t kMostCells = 1 << 18;
      const uint64_t count = uint64_t{1} * (span.x + 1) * (span.y + 1) * (span.z + 1),
                     cost = count > kMostCells ? budget + 1 : count;
      if (fetchAdd(spent[0], cost) + cost > budget) return;
    }
    const uint32_t seen = cover<0>(face, box) | cover<1>(face, box) | cover<2>(face, box);
    // Mostly a neighbour has marked all its cells, which can be seen without a branch to mispredict.
    const Index low = grid.indexOf(cells.low), x = span.x * grid.size.y * grid.size.z,
                y = span.y * grid.size.z;
    const auto inRow = [&](Index cell) { return marksOf(cell) & marksOf(cell + span.z); };
    if (!large && (seen & ~(inRow(low) & inRow(low + x) & inRow(low + y) & inRow(low + x + y))) == 0) return;
    grid.forEachCell(cells, [&](Index cell) {
      if (~marksOf(cell) & seen) add(cell, seen);
    });
  }
};

/// Two bits for each cell.
struct Trouble {
  /// It is touched and not calm, or it is within one cell of such a one.
  static constexpr uint32_t kHere = 1, kNear = 2;
  Buffer<uint32_t> bits;

  ML_DEVICE uint32_t at(Index cell) const { return loadRelaxed(bits[cell / 16]) >> cell % 16 * 2 & 3; }
  ML_DEVICE void add(Index cell, uint32_t kind) const {
    if (!(at(cell) & kind)) fetchOr(bits[cell / 16], kind << cell % 16 * 2);
  }
};

Trouble troubleIn(Exec& exec, const Marker& marker) {
  const Vec3<Index> size = marker.grid.size.as<Index>(), strides{size.y * size.z, size.z, 1};
  const Trouble trouble{exec.zeroed<uint32_t>(divideUp(marker.grid.count(), 16))};
  const Buffer<Index> words =
      exec.select(marker.marks.size(), [=] ML_DEVICE(size_t word) { return marker.marks[word] != 0; });
  exec.forEach(2 * words.size(), [=] ML_DEVICE(size_t i) {
    const Index cell = 2 * words[i / 2] + i % 2, own = marker.marksOf(cell);
    if (own == 0) return;
    // A run that is longer than this is nearly along the surface, where another axis does better.
    constexpr int kLongest = 32;
    for (int axis = 2; axis >= 0; --axis) {
      uint32_t seen = own >> 4 * axis;
      const auto fails = [&] { return (seen & kBothWays) == kBothWays || seen & kCoveredAgain; };
      for (int way = -1; way <= 1; way += 2) {
        Index at = cell, place = cell / strides[axis] % size[axis];
        for (int step = 0; !fails() && (place += way) < size[axis]; ++step) {
          const uint32_t next = marker.marksOf(at += way * strides[axis]) >> 4 * axis & 15;
          if (next == 0) break;
          seen |= next | ((next & seen & kCovered) || step == kLongest ? kCoveredAgain : 0);
        }
      }
      if (!fails()) return;
    }
    trouble.add(cell, Trouble::kHere);
    const Vec3<int> at = Vec3<Index>{cell / strides.x, cell / strides.y % size.y, cell % size.z}.as<int>(),
                    one{1, 1, 1};
    marker.grid.forEachCell({highest(at, one) - one, lowest(at + one, marker.grid.size - one)},
                            [&](Index beside) { trouble.add(beside, Trouble::kNear); });
  });
  return trouble;
}

Screen suspectingAll(Exec& exec, const Soup& soup) {
  return {exec.zeroed<uint8_t>(soup.points.size()),
          exec.select(soup.size(), [] ML_DEVICE(size_t) { return true; })};
}

}  // namespace

Screen Screen::of(Exec& exec, const Soup& soup) {
  if (soup.size() < kFewestTriangles) return suspectingAll(exec, soup);
  const Grid grid = gridFor(exec, soup);
  // Large slanting faces fill their boxes with marks, and testing their pairs is then quicker.
  const uint64_t budget = uint64_t{32} * soup.size();
  const Marker marker{
      soup.triangles,
      grid,
      exec.tabulate<uint64_t>(soup.points.size(),
                              [=] ML_DEVICE(size_t point) { return grid.packed(soup.points[point]); }),
      exec.zeroed<uint32_t>(divideUp(grid.count(), 2)),
      Buffer<uint8_t>(soup.size()),
      exec.zeroed<uint64_t>(1),
      budget};
  exec.forEach(soup.size(), [=] ML_DEVICE(size_t t) { marker.mark(t); });
  if (exec.last(marker.spent) > budget) return suspectingAll(exec, soup);

  const Trouble trouble = troubleIn(exec, marker);
  const Buffer<uint8_t> atPoint = exec.tabulate<uint8_t>(soup.points.size(), [=] ML_DEVICE(size_t point) {
    return trouble.at(grid.indexOf(Grid::cellOf(Grid::unpacked(marker.points[point]))));
  });
  return {exec.tabulate<uint8_t>(atPoint.size(),
                                 [=] ML_DEVICE(size_t point) { return !(atPoint[point] & Trouble::kHere); }),
          exec.select(soup.size(), [=] ML_DEVICE(size_t t) {
            bool suspect = false;
            if (marker.isLarge[t] || atPoint[soup.triangles[t].x] != 0) {
              grid.forEachCell(Marker::cellsOf(marker.cornersOf(t).box()),
                               [&](Index cell) { suspect |= trouble.at(cell) & Trouble::kHere; });
            }
            return suspect;
          })};
}

}  // namespace meshlens::ML_BACKEND
