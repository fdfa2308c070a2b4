#include "mesh/rounding/remedies.hpp"

#include <utility>

#include "core/bits.hpp"

namespace meshlens {
namespace {

using Change = Workbench::Change;

double widthOf(const Workbench& bench, Triangle face) { return widthOf(bench.cornersOf(face)); }

double narrowestAdded(const Workbench& bench, const Change& change) {
  double least = kInfinity;
  for (const Successor& face : change.added) least = min(least, widthOf(bench, face.corners));
  return least;
}

/// With its longest edge from x to y.
Triangle longestEdgeFirst(const Workbench& bench, Triangle v) {
  const auto [a, b, c] = bench.cornersOf(v);
  const int first = largestAxis(Vec3d{squaredLength(b - a), squaredLength(c - b), squaredLength(a - c)});
  return {v[first], v[nextCorner(first)], v[previousCorner(first)]};
}

Vec3d normalOf(const Workbench& bench, Index face) {
  return normalized(bench.cornersOf(bench.pointsOf(face)).areaVector());
}

/// The direction that is most clearly in front of all the faces: that of the point of their normals' hull
/// that is nearest to zero, by Gilbert's iteration.
Vec3d outwardFrom(const Workbench& bench, std::span<const Index> faces) {
  std::vector<Vec3d> normals;
  Vec3d nearest{0, 0, 0};
  for (const Index face : faces) {
    if (const Vec3d normal = normalOf(bench, face); normal != Vec3d{0, 0, 0}) normals.push_back(normal);
  }
  for (const Vec3d normal : normals) nearest += normal / static_cast<double>(normals.size());
  for (int step = 0; step < 32 && !normals.empty(); ++step) {
    const Vec3d worst = std::ranges::min(normals, {}, [&](Vec3d normal) { return dot(normal, nearest); });
    nearest = closestOnSegment(Vec3d{0, 0, 0}, nearest, worst);
  }
  return normalized(nearest);
}

Vec3d randomDirection(uint64_t seed) {
  seed = mix(seed);
  return normalized(Vec3d{randomUnit(seed) - 0.5, randomUnit(seed + 1) - 0.5, randomUnit(seed + 2) - 0.5});
}

/// The neighbours that a needless point could merge into. None where it is needed.
std::vector<Index> refugesOf(const Workbench& bench, Index point, std::span<const Index> origins,
                             double tolerance) {
  const std::vector<Index>& faces = bench.facesAt(point);
  const auto originOf = [&](Index face) { return origins[bench.parentOf(face)]; };
  Index second = kNone;
  for (const Index face : faces) {
    if (originOf(face) == originOf(faces[0]) || originOf(face) == second) continue;
    if (second != kNone) return {};
    second = originOf(face);
  }
  if (bench.pinchesAt(point) > 0) return {};
  // The neighbours within the first origin, of which those on the crease come up only once.
  std::vector<Index> neighbours, ends;
  for (const Index face : faces) {
    for (int k = 0; k < 3 && originOf(face) != second; ++k) {
      if (bench.pointsOf(face)[k] != point) neighbours.push_back(bench.pointsOf(face)[k]);
    }
  }
  std::ranges::sort(neighbours);
  if (second == kNone) return {neighbours.begin(), std::unique(neighbours.begin(), neighbours.end())};
  std::ranges::copy_if(neighbours, std::back_inserter(ends),
                       [&](Index other) { return std::ranges::equal_range(neighbours, other).size() == 1; });
  if (ends.size() != 2) return {};
  const Vec3d place = bench.position(point);
  const Vec3d onCrease = closestOnSegment(place, bench.position(ends[0]), bench.position(ends[1]));
  return length(onCrease - place) <= tolerance ? ends : std::vector<Index>();
}

bool foldsNoFace(const Workbench& bench, Index point, Index refuge) {
  return std::ranges::all_of(bench.facesAt(point), [&](Index face) {
    const Triangle v = bench.pointsOf(face);
    const Triangle merged{v.x == point ? refuge : v.x, v.y == point ? refuge : v.y,
                          v.z == point ? refuge : v.z};
    return repeatsVertex(merged) ||
           dot(normalized(bench.cornersOf(merged).areaVector()), normalOf(bench, face)) > 0.99;
  });
}

/// The best of the changes that are tried at one fault.
class Search {
 public:
  Search(Workbench& bench, Precision precision, double reach)
      : bench_(bench), precision_(precision), reach_(reach) {}

  void tryMerging(Index a, Index b) {
    if (a == b ||
        length(bench_.position(a) - bench_.position(b)) > reach_ * precision_.unitAt(bench_.position(a)))
      return;
    for (const auto& [from, to] : {std::pair(max(a, b), min(a, b)), std::pair(min(a, b), max(a, b))}) {
      if (bench_.isFree(from) && !settled_) consider(bench_.merging(from, to));
    }
  }

  void tryBending(Index from, Index to, Index via) {
    if (settled_ || via == from || via == to || (!bench_.isFree(from) && !bench_.isFree(to))) return;
    const Vec3d place = bench_.position(via);
    if (length(closestOnSegment(place, bench_.position(from), bench_.position(to)) - place) <=
        reach_ * precision_.unitAt(place))
      consider(bench_.bending(from, to, via));
  }

  /// Into the solid first, which widens a gap and parts what touches.
  void tryMoving(Index point, std::span<const Index> faces, Vec3d hint, double distance) {
    if (settled_ || !bench_.isFree(point)) return;
    const Vec3d outward = outwardFrom(bench_, faces), place = bench_.position(point);
    const uint64_t seed = bench_.effort();
    for (const Vec3d way :
         {-outward, outward, hint, -hint, randomDirection(seed), randomDirection(seed + 1)}) {
      const Vec3d moved = precision_.rounded(place + way * (distance * precision_.unitAt(place)));
      if (moved != place && !settled_) consider(bench_.moving(point, faces, moved));
    }
  }

  bool applyBest() {
    if (gain_ > 0) bench_.apply(best_);
    return gain_ > 0;
  }

 private:
  void consider(Change change) {
    const auto [gain, left] = bench_.score(change, gain_);
    if (gain <= gain_) return;
    best_ = std::move(change), gain_ = gain, settled_ = left == 0;
  }

  Workbench& bench_;
  Precision precision_;
  double reach_;
  Change best_;
  int gain_ = 0;
  /// The best leaves nothing to gain.
  bool settled_ = false;
};

bool uncross(Workbench& bench, Index face, Precision precision, double reach) {
  Search search(bench, precision, reach);
  const Triangle v = bench.pointsOf(face);
  const Index other = bench.crossedBy(face).empty() ? face : bench.crossedBy(face)[0];
  for (int k = 0; k < 3; ++k) {
    search.tryMerging(v[k], v[nextCorner(k)]);
    search.tryBending(v[k], v[nextCorner(k)], v[previousCorner(k)]);
  }
  for (int k = 0; k < 9 && other != face; ++k) {
    search.tryMerging(v[k / 3], bench.pointsOf(other)[k % 3]);
    search.tryBending(v[k / 3], v[nextCorner(k / 3)], bench.pointsOf(other)[k % 3]);
  }
  // The latest points first, since the earliest are the user's own.
  Index points[] = {v.x, v.y, v.z};
  std::ranges::sort(points, std::greater());
  for (const double distance : {reach / 4, reach}) {
    for (const Index point : points)
      search.tryMoving(point, bench.facesAt(point), normalOf(bench, other), distance);
  }
  return search.applyBest();
}

/// The mean direction of the faces from the point.
Vec3d pullOn(const Workbench& bench, Index point, std::span<const Index> faces) {
  Vec3d pull{0, 0, 0};
  for (const Index face : faces) {
    for (int k = 0; k < 3; ++k)
      pull += normalized(bench.position(bench.pointsOf(face)[k]) - bench.position(point));
  }
  return normalized(pull);
}

bool unpinch(Workbench& bench, Index point, Precision precision, double reach) {
  Search search(bench, precision, reach);
  const std::vector<std::vector<Index>> loops = bench.loopsAt(point);
  for (const double distance : {reach / 2, reach}) {
    for (const std::vector<Index>& loop : loops)
      search.tryMoving(point, loop, pullOn(bench, point, loop), distance);
  }
  for (const Index face : bench.facesAt(point)) {
    for (int k = 0; k < 3; ++k) search.tryMerging(point, bench.pointsOf(face)[k]);
  }
  return search.applyBest();
}

}  // namespace

void dropNeedlessPoints(Workbench& bench, std::span<const uint8_t> isCut, std::span<const Index> origins,
                        Precision precision) {
  // The rest are rare, and would take time that grows with the square of their faces.
  constexpr size_t kMostFaces = 48;
  for (bool dropped = true; std::exchange(dropped, false);) {
    for (Index point = 0; point < isCut.size(); ++point) {
      if (!isCut[point] || bench.facesAt(point).empty() || bench.facesAt(point).size() > kMostFaces) continue;
      const double sliver = kSliverWidth * precision.unitAt(bench.position(point));
      Change best;
      double widest = 4 * sliver;
      for (const Index refuge : refugesOf(bench, point, origins, sliver)) {
        if (!foldsNoFace(bench, point, refuge)) continue;
        Change change = bench.merging(point, refuge);
        if (const double width = narrowestAdded(bench, change); width > widest)
          widest = width, best = std::move(change);
      }
      dropped |= !best.removed.empty();
      bench.apply(best);
    }
  }
}

void dropSlivers(Workbench& bench, Precision precision) {
  // Faces that a change adds come last, and are looked at too.
  const size_t mostFaces = 16 * bench.faceCount();
  for (Index face = 0; face < min(bench.faceCount(), mostFaces); ++face) {
    if (!bench.has(face)) continue;
    const double width = widthOf(bench, bench.pointsOf(face));
    const double sliver = sliverWidthAt(bench.cornersOf(bench.pointsOf(face)), precision);
    if (width > sliver) continue;
    const auto [a, b, apex] = longestEdgeFirst(bench, bench.pointsOf(face));
    const auto distanceTo = [&](Index end) { return length(bench.position(end) - bench.position(apex)); };
    const Index nearer = distanceTo(a) < distanceTo(b) ? a : b;
    if (distanceTo(nearer) <= 2 * sliver) {
      const Index from = bench.isFree(max(nearer, apex)) ? max(nearer, apex) : min(nearer, apex);
      if (bench.isFree(from)) bench.apply(bench.merging(from, from == apex ? nearer : apex));
    } else if (bench.isFree(a) || bench.isFree(b)) {
      const Change change = bench.bending(a, b, apex);
      if (narrowestAdded(bench, change) > width) bench.apply(change);
    }
  }
}

void untangle(Workbench& bench, std::span<const Index> faulty, Precision precision, double reach) {
  // Far more than a fault that can be mended takes.
  const uint64_t mostEffort = 20'000'000 + 20'000 * uint64_t{faulty.size()};
  constexpr int kPasses = 3;
  bench.watch(faulty);
  std::vector<Index> pending(faulty.begin(), faulty.end());
  for (int pass = 0; pass < kPasses; ++pass) {
    std::vector<Index> stuck;
    std::vector<bool> tried;
    for (size_t i = 0; i < pending.size() && bench.effort() < mostEffort; ++i) {
      const Index face = pending[i], firstAdded = bench.faceCount();
      bool faulted = bench.has(face) && (!bench.hasArea(face) || !bench.crossedBy(face).empty());
      if (faulted) uncross(bench, face, precision, reach);
      tried.resize(bench.nextPoint());
      for (int k = 0; k < 3 && bench.has(face); ++k) {
        const Index point = bench.pointsOf(face)[k];
        if (tried[point] || bench.pinchesAt(point) == 0) continue;
        tried[point] = !unpinch(bench, point, precision, reach);
        faulted = true;
      }
      if (faulted && bench.has(face)) stuck.push_back(face);
      for (Index added = firstAdded; added < bench.faceCount(); ++added) pending.push_back(added);
    }
    pending = std::move(stuck);
  }
}

void swell(Workbench& bench, std::span<const Index> faulty, Precision precision, double reach) {
  std::vector<Index> points;
  for (const Index face : faulty)
    points.insert(points.end(), {bench.pointsOf(face).x, bench.pointsOf(face).y, bench.pointsOf(face).z});
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  for (const Index point : points) {
    while (bench.isFree(point) && !bench.facesAt(point).empty()) {
      const auto loops =
          bench.pinchesAt(point) > 0 ? bench.loopsAt(point) : std::vector<std::vector<Index>>();
      const std::vector<Index> faces = loops.empty() ? bench.facesAt(point) : loops[0];
      const Vec3d way = outwardFrom(bench, faces) * 0.75 + randomDirection(bench.nextPoint()) * 0.25;
      const Vec3d place = bench.position(point);
      bench.apply(
          bench.moving(point, faces, precision.rounded(place + way * (reach * precision.unitAt(place)))));
    }
  }
}

}  // namespace meshlens
