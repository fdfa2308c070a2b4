// The grid is never held whole. Its points are found by halving blocks of them, and a block is dropped once
// the height at its middle shows that the level is too far away. So the work grows with the level's area.
#include "mesh/offset/level.hpp"

#include "core/bits.hpp"
#include "mesh/distance/for_each_nearest.hpp"
#include "mesh/rebuild/cube_cases.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Bounds a launch's time.
constexpr size_t kMostQueries = 1 << 21;
/// A cube's diagonal, and a little for rounding.
constexpr float kDiagonal = 1.75f;
/// Of an edge, how near a vertex may come to its ends. Nearer, triangles would lose their area in float32.
constexpr float kMargin = 1.0f / 256;

/// Blocks of 2ⁿ × 2ⁿ × 2ⁿ points, where n is `halvings`. Their keys are Morton codes, and ascend.
struct Blocks {
  Vec3f origin;
  float cell;
  int halvings;
  Buffer<uint64_t> keys;

  static Blocks covering(Exec& exec, Box3f box, float cell) {
    // By no round share of a cell, so that the faces of a made part miss the grid's points.
    const Vec3f origin = box.low - Vec3f{1.37f, 1.59f, 1.43f} * cell;
    return {origin, cell, bitsFor(largestComponent(box.high - origin) / cell + 2), exec.zeroed<uint64_t>(1)};
  }

  /// From a block's middle to its farthest point.
  float radius() const { return ((1 << halvings) - 1) * cell * kDiagonal / 2; }

  ML_DEVICE Vec3f middleOf(uint64_t key) const {
    Vec3<Index> place{0, 0, 0};
    for (int bit = halvings; key != 0; key >>= 3, ++bit)
      place += Vec3<uint64_t>{key & 1, key >> 1 & 1, key >> 2 & 1}.as<Index>() * (Index{1} << bit);
    const float half = ((1 << halvings) - 1) / 2.0f;
    return origin + (place.as<float>() + Vec3f{half, half, half}) * cell;
  }

  /// The next block along an axis, or kNone where that was dropped.
  ML_DEVICE Index after(size_t block, int axis) const {
    const uint64_t mask = 0x1249249249249249ull << axis, key = keys[block];
    const uint64_t wanted = (((key | ~mask) + 1) & mask) | (key & ~mask);
    const size_t within = min<uint64_t>(wanted - key + 1, keys.size() - block);
    const size_t found = block + partitionPoint(within, [&](size_t i) { return keys[block + i] >= wanted; });
    return found < keys.size() && keys[found] == wanted ? found : kNone;
  }
};

/// Puts eight blocks in place of each, and reads the level at their middles.
Buffer<Bearing> halve(Exec& exec, const Level& level, Blocks& blocks) {
  const Buffer<uint64_t> parents = blocks.keys;
  blocks.keys = exec.tabulate<uint64_t>(8 * parents.size(),
                                        [=] ML_DEVICE(size_t i) { return parents[i / 8] << 3 | i % 8; });
  --blocks.halvings;
  return level.bearingsAt(exec, exec.tabulate<Vec3f>(blocks.keys.size(), [blocks] ML_DEVICE(size_t i) {
    return blocks.middleOf(blocks.keys[i]);
  }));
}

/// Keeps the blocks whose middles have a height between the two.
void keepBetween(Exec& exec, Blocks& blocks, Buffer<Bearing>& bearings, float low, float high) {
  const Buffer<Index> kept = exec.select(bearings.size(), [bearings, low, high] ML_DEVICE(size_t i) {
    return bearings[i].height >= low && bearings[i].height <= high;
  });
  blocks.keys = exec.gather(blocks.keys, kept);
  bearings = exec.gather(bearings, kept);
}

/// The grid's points near the level, among which are all the corners of each cube that it crosses.
struct Band {
  Buffer<Bearing> bearings;
  /// For each point and axis, the next point. So this also numbers the edges.
  Buffer<Index> ends;

  ML_DEVICE bool isInside(Index point) const { return bearings[point].height < 0; }
  ML_DEVICE bool isCrossed(size_t edge) const {
    return ends[edge] != kNone && isInside(edge / 3) != isInside(ends[edge]);
  }
  ML_DEVICE Index cornerOf(Index point, int corner) const {
    for (int axis = 0; axis < 3 && point != kNone; ++axis) {
      if (corner >> axis & 1) point = ends[3 * point + axis];
    }
    return point;
  }
  ML_DEVICE int cubeAt(Index point) const {
    int inside = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Index at = cornerOf(point, corner);
      if (at == kNone) return 0;
      inside |= isInside(at) << corner;
    }
    return inside;
  }
};

Band bandAround(Exec& exec, const Level& level, float cell) {
  const float growth = max(level.distance, 0.0f);
  Blocks blocks =
      Blocks::covering(exec, derive<Surface>(exec, level.solid).box.grown({growth, growth, growth}), cell);
  Buffer<Bearing> bearings;
  while (blocks.halvings > 0) {
    exec.job.progress("Finding the surface", std::ldexp(1.0, -2 * blocks.halvings));
    bearings = halve(exec, level, blocks);
    const float reach = blocks.radius() + kDiagonal * cell;
    keepBetween(exec, blocks, bearings, -reach, reach);
  }
  return {bearings, exec.tabulate<Index>(3 * bearings.size(), [=] ML_DEVICE(size_t edge) {
            return blocks.after(edge / 3, edge % 3);
          })};
}

/// The stretch of an edge that holds its crossing, in shares of the way from its inner end.
struct Bracket {
  Vec3f from, along;
  float low, high, guess;

  ML_DEVICE Vec3f point() const { return from + along * clamp(guess, kMargin, 1 - kMargin); }
};

/// By Newton's method, and by halving where that leaves the bracket.
Buffer<Bearing> crossingsOn(Exec& exec, const Level& level, const Band& band, const Buffer<Index>& edges,
                            float tolerance) {
  constexpr int kMostSteps = 10;
  const Buffer<Bracket> brackets = exec.tabulate<Bracket>(edges.size(), [=] ML_DEVICE(size_t i) {
    Bearing inner = band.bearings[edges[i] / 3], outer = band.bearings[band.ends[edges[i]]];
    if (outer.height < 0) exchange(inner, outer);
    return Bracket{inner.point, outer.point - inner.point, 0, 1,
                   inner.height / (inner.height - outer.height)};
  });
  const Buffer<Bearing> crossings(edges.size());
  Buffer<Index> open = exec.tabulate<Index>(edges.size(), [] ML_DEVICE(size_t i) { return i; });
  for (int step = 0; step < kMostSteps && !open.empty(); ++step) {
    exec.job.progress("Finding the surface", 1 - 0.4 * open.size() / edges.size());
    const Buffer<Bearing> found = level.bearingsAt(
        exec,
        exec.tabulate<Vec3f>(open.size(), [=] ML_DEVICE(size_t i) { return brackets[open[i]].point(); }));
    exec.forEach(open.size(), [=] ML_DEVICE(size_t i) {
      const Bearing here = crossings[open[i]] = found[i];
      Bracket& bracket = brackets[open[i]];
      const float at = clamp(bracket.guess, kMargin, 1 - kMargin);
      (here.height < 0 ? bracket.low : bracket.high) = at;
      const float next = at - here.height / dot(here.normal, bracket.along);
      bracket.guess = next > bracket.low && next < bracket.high ? next : (bracket.low + bracket.high) / 2;
    });
    open = exec.gather(open, exec.select(open.size(), [=] ML_DEVICE(size_t i) {
      return std::fabs(found[i].height) > tolerance && brackets[open[i]].point() != found[i].point;
    }));
  }
  return crossings;
}

}  // namespace

Buffer<Bearing> Level::bearingsAt(Exec& exec, const Buffer<Vec3f>& points) const {
  const Nearest& nearest = derive<Nearest>(exec, solid);
  const WindingMethod method = WindingMethod::choose(exec, solid, points.size());
  const Buffer<Bearing> bearings(points.size());
  const float offset = distance;
  for (size_t first = 0; first < points.size(); first += kMostQueries) {
    const Buffer<Vec3f> some =
        exec.tabulate<Vec3f>(min(kMostQueries, points.size() - first),
                             [=] ML_DEVICE(size_t i) { return snapped(points[first + i]); });
    const Buffer<float> winding = windingAtPoints(exec, solid, method, some);
    const auto queryAt = [=] ML_DEVICE(size_t i) { return some[i]; };
    forEachNearest(exec, nearest, some.size(), queryAt, [=] ML_DEVICE(size_t i, Bvh::Closest closest) {
      const float away = std::sqrt(closest.squaredDistance), side = winding[i] > 0.5f ? -1 : 1;
      // On the surface itself, the way to it is all rounding.
      const Vec3f normal =
          away > 1e-6f ? (some[i] - closest.point) * side : nearest.bvh.leaves[closest.leaf].areaVector();
      bearings[first + i] = {some[i], side * away - offset, normalized(normal)};
    });
  }
  return bearings;
}

Skin contourOf(Exec& exec, const Level& level, float cell) {
  const Band band = bandAround(exec, level, cell);
  const Buffer<Index> edges =
      exec.select(band.ends.size(), [=] ML_DEVICE(size_t edge) { return band.isCrossed(edge); });
  const Buffer<Index> vertexOn(band.ends.size());
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t i) { vertexOn[edges[i]] = i; });

  const Buffer<CubeCase> cases = exec.upload(cubeCases());
  const Buffer<Index> starts = exec.offsets(
      band.bearings.size(), [=] ML_DEVICE(size_t point) { return cases[band.cubeAt(point)].count; });
  const Buffer<Triangle> triangles(exec.last(starts));
  exec.forEach(band.bearings.size(), [=] ML_DEVICE(size_t point) {
    if (starts[point] == starts[point + 1]) return;
    const CubeCase& cube = cases[band.cubeAt(point)];
    for (int corner = 0; corner < 3 * cube.count; ++corner) {
      const int own = cube.triangles[corner / 3][corner % 3];
      triangles[starts[point] + corner / 3][corner % 3] =
          vertexOn[3 * band.cornerOf(point, own % 8) + own / 8];
    }
  });
  return {crossingsOn(exec, level, band, edges, min(cell, std::fabs(level.distance)) / 500), triangles};
}

float greatestDepth(Exec& exec, const Mesh& solid) {
  constexpr size_t kMostBlocks = 1 << 15;
  const Box3f box = derive<Surface>(exec, solid).box;
  Blocks blocks = Blocks::covering(exec, box, box.diagonal() / 4096);
  float depth = 0;
  while (blocks.halvings > 0 && blocks.radius() > depth / 10 && blocks.keys.size() < kMostBlocks) {
    Buffer<Bearing> bearings = halve(exec, {solid, 0}, blocks);
    depth =
        exec.reduce(bearings.size(), depth, Max{}, [=] ML_DEVICE(size_t i) { return -bearings[i].height; });
    keepBetween(exec, blocks, bearings, -kInfinity, blocks.radius() - depth);
  }
  return depth;
}

}  // namespace meshlens::ML_BACKEND
