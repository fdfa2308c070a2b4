#include "mesh/findings/cracks.hpp"

#include "mesh/bulk.hpp"
#include "mesh/bvh.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/separate_solids.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Several times what rounding to the frame's floats can do to a point.
ML_DEVICE float roundingAt(Vec3f point) { return largestComponent(absolute(point)) * 0x1p-20f + 0x1p-36f; }

/// The points on open edges, as the leaves of a tree. Two are near when each is within the other's reach.
struct RimPoints {
  ExactSurface surface;
  Bvh bvh;
  Buffer<Index> pointOf;
  /// For each of the Surface's points, in its frame; zero off the rim.
  Buffer<float> reach;
  /// For each of the file's vertices, or empty.
  Buffer<Index> solidOf;

  ML_DEVICE bool areOfOneSolid(Index a, Index b) const {
    return solidOf.empty() || solidOf[surface.fileVertex[a]] == solidOf[surface.fileVertex[b]];
  }

  /// Calls visit(other, distance) for the leaves near `leaf`, until it returns false.
  template <class Visit>
  ML_DEVICE void forEachNear(Index leaf, const Visit& visit) const {
    const Index point = pointOf[leaf];
    // The tree holds rounded points, so the box is widened by their error. The test below is exact.
    const float margin = reach[point] * (1 + 0x1p-20f) + roundingAt(surface.points[point]);
    const Box3f around = Box3f::around(surface.points[point]).grown({margin, margin, margin});
    bool going = true;
    bvh.forEachLeaf([&](const Box3f& box) { return going && box.overlaps(around); },
                    [&](Index other) {
                      if (!going || other == leaf || !areOfOneSolid(point, pointOf[other])) return;
                      const double distance = length(surface.scaled(pointOf[other]) - surface.scaled(point));
                      if (distance <= min(reach[point], reach[pointOf[other]]))
                        going = visit(other, distance);
                    });
  }
};

/// Each point reaches as far as `most` says, or `share` of the longest side of its triangles on the rim if
/// that is less.
RimPoints rimPoints(Exec& exec, const Mesh& mesh, Rounding most, float share) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Buffer<Index> rim = derive<Topology>(exec, mesh).boundaryEdges;
  // Floats that are not negative order as their bits do.
  const Buffer<uint32_t> reach = exec.zeroed<uint32_t>(surface.points.size());
  exec.forEach(rim.size(), [=] ML_DEVICE(size_t i) {
    const float side = largestComponent(surface.corners(rim[i] / 3).box().size());
    for (int end = 0; end < 2; ++end) {
      const Index point = vertexAt(surface.triangles, end ? nextAround(rim[i]) : rim[i]);
      const float own = clamp(share * max(side, 1e-20f), 1e-37f, most.at(surface.points[point]));
      fetchMax(reach[point], bitCast<uint32_t>(own));
    }
  });
  const Buffer<Index> points = exec.select(reach.size(), [=] ML_DEVICE(size_t p) { return reach[p] != 0; });
  const Buffer<Triangle> dots = exec.tabulate<Triangle>(
      points.size(), [=] ML_DEVICE(size_t i) { return Triangle{points[i], points[i], points[i]}; });
  const Bvh bvh = Bvh::of(exec, surface.points, dots, surface.box);
  return {surface, bvh, exec.gather(points, bvh.triangleOf), reach.as<float>(),
          exec.upload(separateSolidsOf(exec.job, mesh).ofVertex)};
}

/// Chooses points to stay, no two of which are near each other (Luby's maximal independent set, 1986). Every
/// other point goes to the nearest of them. Joining all pairs that are near would instead run along a finely
/// cut rim, and shrink it to a point.
Buffer<Index> gatherNearPoints(Exec& exec, const RimPoints& rim) {
  constexpr uint64_t kUndecided = UINT64_MAX;
  const size_t count = rim.pointOf.size();
  // For each leaf, the nearest point that stays, below the bits of its distance.
  const Buffer<uint64_t> nearest = exec.filled(count, kUndecided);
  for (Buffer<Index> open = DisjointSets::of(exec, count).parents; !open.empty();) {
    const Buffer<Index> staying = exec.select(open.size(), [=] ML_DEVICE(size_t i) {
      bool isFirst = true;
      rim.forEachNear(open[i], [&](Index other, double) {
        return isFirst = nearest[other] != kUndecided || mix(rim.pointOf[other]) > mix(rim.pointOf[open[i]]);
      });
      return isFirst;
    });
    exec.forEach(staying.size(), [=] ML_DEVICE(size_t i) {
      const Index leaf = open[staying[i]], point = rim.pointOf[leaf];
      nearest[leaf] = point;
      rim.forEachNear(leaf, [&](Index other, double distance) {
        fetchMin(nearest[other], uint64_t{bitCast<uint32_t>(static_cast<float>(distance))} << 32 | point);
        return true;
      });
    });
    open = exec.gather(
        open, exec.select(open.size(), [=] ML_DEVICE(size_t i) { return nearest[open[i]] == kUndecided; }));
  }
  const Buffer<Index> target = DisjointSets::of(exec, rim.surface.points.size()).parents;
  exec.forEach(count,
               [=] ML_DEVICE(size_t leaf) { target[rim.pointOf[leaf]] = static_cast<Index>(nearest[leaf]); });
  return target;
}

/// For each open edge, whether it vanishes or meets another once its ends have moved.
Buffer<uint8_t> sealedEdges(Exec& exec, const Surface& surface, const Buffer<Index>& rim,
                            const Buffer<Index>& target) {
  const size_t count = rim.size();
  Buffer<Index> order = DisjointSets::of(exec, count).parents;
  Buffer<uint64_t> ends = exec.tabulate<uint64_t>(count, [=] ML_DEVICE(size_t i) {
    const Index from = target[vertexAt(surface.triangles, rim[i])];
    const Index to = target[vertexAt(surface.triangles, nextAround(rim[i]))];
    return uint64_t{min(from, to)} << 32 | max(from, to);
  });
  exec.sortPairs(ends, order);
  const Buffer<uint8_t> sealed(count);
  exec.forEach(count, [=] ML_DEVICE(size_t i) {
    sealed[order[i]] = ends[i] >> 32 == static_cast<Index>(ends[i]) || (i > 0 && ends[i] == ends[i - 1]) ||
                       (i + 1 < count && ends[i] == ends[i + 1]);
  });
  return sealed;
}

double roundedUp(double value) {
  const int exponent = std::floor(std::log10(value));
  // Through text, so that the result prints as one digit.
  const int digit = value / std::pow(10.0, exponent) * (1 + 1e-6) + 1;
  return std::strtod((std::to_string(digit) + "e" + std::to_string(exponent)).c_str(), nullptr);
}

double roundingIn(Box3d bounds) {
  const double furthest = largestComponent(highest(absolute(bounds.low), absolute(bounds.high)));
  // Six digits hold a coordinate to 10⁻⁵ of its value. Far from the origin that could span real detail, so it
  // is limited to a ten-thousandth of the mesh.
  return min(1e-5 * furthest, 1e-4 * largestComponent(bounds.size()));
}

}  // namespace

double roundingOf(const Job& job, const Mesh& mesh) { return roundingIn(bulkOf(job, mesh)); }

Rounding Rounding::of(const Job& job, const Mesh& mesh) {
  const Frame frame = frameOf(job, mesh);
  const auto local = [&](double length) {
    return static_cast<float>(min(frame.toLocalLength(length), 1e30));
  };
  return {local(roundingOf(job, mesh)), local(roundingIn(boundsOf(job, mesh)))};
}

Weld Weld::within(Exec& exec, const Mesh& mesh, double tolerance) {
  if (tolerance == 0 || derive<Topology>(exec, mesh).boundaryEdges.empty()) return {};
  // A reach of zero marks points off the rim, and the most spans any mesh in its frame.
  const double local = derive<Surface>(exec, mesh).frame.toLocalLength(tolerance);
  const float reach = clamp(local, 1e-37, 4.0 * kFarthestPoint) * (1 + 1e-7);
  return {gatherNearPoints(exec, rimPoints(exec, mesh, {reach, reach}, kInfinity))};
}

Cracks Cracks::build(Exec& exec, const Mesh& mesh) {
  const Topology& topology = derive<Topology>(exec, mesh);
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Buffer<Index> rim = topology.boundaryEdges;
  if (rim.empty()) return {};

  // A gap of more than a fiftieth of the faces beside it is a small hole, however fine the mesh.
  const Buffer<Index> near =
      gatherNearPoints(exec, rimPoints(exec, mesh, Rounding::of(exec.job, mesh), 0.02f));
  const Buffer<uint8_t> sealed = sealedEdges(exec, surface, rim, near);

  // Only the points that seal an edge move.
  const Buffer<Index> target = DisjointSets::of(exec, near.size()).parents;
  const Buffer<Index> holeOf = topology.holes.groupOf;
  const Buffer<uint8_t> closes = exec.filled<uint8_t>(topology.holes.size(), 1);
  exec.forEach(rim.size(), [=] ML_DEVICE(size_t i) {
    if (!sealed[i]) return storeRelaxed(closes[holeOf[i]], 0);
    const Index from = vertexAt(surface.triangles, rim[i]),
                to = vertexAt(surface.triangles, nextAround(rim[i]));
    storeRelaxed(target[from], near[from]);
    storeRelaxed(target[to], near[to]);
  });
  const double moved = exec.reduce(target.size(), 0.0, Max{}, [=] ML_DEVICE(size_t point) {
    return target[point] == point ? 0.0 : length(surface.scaled(target[point]) - surface.scaled(point));
  });
  if (moved == 0) return {{}, closes};
  return {{target},
          closes,
          exec.countIf(closes.size(), [=] ML_DEVICE(size_t hole) { return closes[hole] != 0; }),
          roundedUp(surface.frame.toWorldLength(moved))};
}

}  // namespace meshlens::ML_BACKEND
