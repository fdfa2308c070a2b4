// Rounding a cut can fold a sliver, or push it through a face nearby. Most such faults go with the slivers,
// and nearly all others with a small change that is tested exactly. What is left is moved and cut again, as
// in Valque and Lazard, "Resolving self-intersections in 3D triangle soups using floating-point coordinates",
// 2025.
#include "mesh/rounding/settle.hpp"

#include "mesh/arrangement/choose.hpp"
#include "mesh/bvh.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/rounding/remedies.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// In units. It doubles every other round, so that the surface moves no more than it must.
double reachIn(int round) { return std::ldexp(kLeastReach, round / 2); }

Buffer<uint8_t> pointsOf(Exec& exec, const Soup& soup, const Buffer<Index>& triangles) {
  const Buffer<uint8_t> marks = exec.zeroed<uint8_t>(soup.points.size());
  exec.forEach(3 * triangles.size(),
               [=] ML_DEVICE(size_t i) { storeRelaxed(marks[soup.triangles[triangles[i / 3]][i % 3]], 1); });
  return marks;
}

Buffer<Index> trianglesAt(Exec& exec, const Soup& soup, const Buffer<uint8_t>& marks) {
  return exec.select(soup.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = soup.triangles[t];
    return marks[v.x] || marks[v.y] || marks[v.z];
  });
}

/// Those whose boxes come within `distance` of one of theirs.
Buffer<Index> trianglesNear(Exec& exec, const Soup& soup, const Buffer<Index>& triangles, double distance) {
  const Frame frame = Frame::around(soup.bounds);
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(
      soup.points.size(), [=] ML_DEVICE(size_t point) { return frame.toLocal(soup.points[point]); });
  const Bvh bvh = Bvh::of(exec, points, exec.gather(soup.triangles, triangles),
                          {frame.toLocal(soup.bounds.low), frame.toLocal(soup.bounds.high)});
  const float margin = frame.toLocalLength(distance) + 0x1p-20;
  return exec.select(soup.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = soup.triangles[t];
    const Box3f box = Box3f::around(points[v.x], points[v.y], points[v.z]).grown({margin, margin, margin});
    bool found = false;
    bvh.forEachLeaf([&](const Box3f& other) { return !found && other.overlaps(box); },
                    [&](Index) { found = true; });
    return found;
  });
}

using Remedy = std::function<void(Workbench&, const Excerpt&)>;

/// `triangles` holds all those at the free points.
Soup remedied(Exec& exec, const Soup& soup, const Buffer<Index>& triangles, const Buffer<uint8_t>& isFree,
              const Remedy& remedy) {
  if (triangles.empty()) return soup;
  const Excerpt excerpt = Excerpt::of(exec, soup, triangles);
  Workbench bench(exec.job, excerpt.points, excerpt.triangles,
                  exec.download(exec.gather(isFree, excerpt.pointOf)));
  remedy(bench, excerpt);
  return replaced(exec, soup, excerpt, exec.upload(Array<Successor>::adopt(bench.successors())),
                  exec.upload(Array<Vec3d>::adopt(bench.newPoints())));
}

/// Where some of the soup's triangles are in an excerpt that has them.
Array<Index> placesIn(Exec& exec, const Excerpt& excerpt, const Buffer<Index>& triangles) {
  const Buffer<Index> triangleOf = excerpt.triangleOf;
  return exec.download(exec.tabulate<Index>(
      triangles.size(), [=] ML_DEVICE(size_t i) { return runHolding(triangleOf, triangles[i]); }));
}

/// Marks the points that are not corners of any of their triangles' origins.
Buffer<uint8_t> foreignPoints(Exec& exec, const Soup& soup, const Buffer<Triangle>& uncut) {
  const Buffer<uint8_t> foreign = exec.filled<uint8_t>(soup.points.size(), 1);
  exec.forEach(soup.size(), [=] ML_DEVICE(size_t t) {
    const Triangle own = uncut[soup.origin(t)];
    for (int k = 0; k < 3; ++k) {
      const Index point = soup.triangles[t][k];
      if (point == own.x || point == own.y || point == own.z) storeRelaxed(foreign[point], 0);
    }
  });
  return foreign;
}

Buffer<uint8_t> pointsFrom(Exec& exec, const Soup& soup, Index first) {
  return exec.tabulate<uint8_t>(soup.points.size(), [=] ML_DEVICE(size_t point) { return point >= first; });
}

/// Around the points that `isCut` marks. `piecesAreFlat` holds until points have been moved.
Soup withoutSlivers(Exec& exec, const Soup& soup, const Buffer<uint8_t>& isCut, bool piecesAreFlat,
                    Precision precision) {
  const Buffer<uint8_t> isFree = exec.zeroed<uint8_t>(soup.points.size());
  exec.forEach(soup.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = soup.triangles[t];
    if (!isCut[v.x] && !isCut[v.y] && !isCut[v.z]) return;
    const bool isSliver = widthOf(soup.corners(t)) <= sliverWidthAt(soup.corners(t), precision);
    for (int k = 0; k < 3; ++k) {
      if (isSliver || isCut[v[k]]) storeRelaxed(isFree[v[k]], 1);
    }
  });
  return remedied(
      exec, soup, trianglesAt(exec, soup, isFree), isFree, [&](Workbench& bench, const Excerpt& excerpt) {
        if (piecesAreFlat) {
          dropNeedlessPoints(bench, exec.download(exec.gather(isCut, excerpt.pointOf)),
                             exec.download(exec.gather(soup.origins, excerpt.triangleOf)), precision);
        }
        dropSlivers(bench, precision);
      });
}

Soup untangled(Exec& exec, const Soup& soup, const Buffer<Index>& faulty, Precision precision, double reach) {
  const Buffer<Index> around = trianglesAt(exec, soup, pointsOf(exec, soup, faulty));
  const Buffer<uint8_t> isFree = pointsOf(exec, soup, around);
  const Buffer<Index> near =
      trianglesNear(exec, soup, trianglesAt(exec, soup, isFree), 4 * reach * precision.coarsestUnit);
  return remedied(exec, soup, near, isFree, [&](Workbench& bench, const Excerpt& excerpt) {
    untangle(bench, placesIn(exec, excerpt, faulty), precision, reach);
  });
}

Soup swollen(Exec& exec, const Soup& soup, const Buffer<Index>& faulty, Precision precision, double reach) {
  const Buffer<uint8_t> isFree = pointsOf(exec, soup, faulty);
  return remedied(exec, soup, trianglesAt(exec, soup, isFree), isFree,
                  [&](Workbench& bench, const Excerpt& excerpt) {
                    swell(bench, placesIn(exec, excerpt, faulty), precision, reach);
                  });
}

bool holdsWholePart(Exec& exec, const Excerpt& excerpt) {
  if (!excerpt.mesh) return false;
  const Buffer<Extent> extents = derive<Components>(exec, *excerpt.mesh).extents;
  return exec.countIf(extents.size(), [=] ML_DEVICE(size_t part) { return !extents[part].open; }) > 0;
}

/// A crumb is a closed part, or a cavity, that cutting made and that is no thicker than a sliver is wide.
Soup withoutCrumbs(Exec& exec, const Soup& soup, const Excerpt& suspects, Precision precision) {
  if (!suspects.mesh) return soup;
  const Components& components = derive<Components>(exec, *suspects.mesh);
  const Surface& surface = derive<Surface>(exec, *suspects.mesh);
  const Buffer<uint8_t> isCrumb = exec.zeroed<uint8_t>(components.size());
  const Buffer<Index> pointOf = suspects.pointOf;
  exec.forEach(components.members.size(), [=] ML_DEVICE(size_t i) {
    const Index t = components.members[i], part = components.groupOf[t];
    const Extent& extent = components.extents[part];
    const Index latest = pointOf[largestComponent(surface.triangles[t])];
    const double halfThickness =
        surface.frame.toLocalLength(kSliverWidth * precision.unitAt(soup.points[latest]));
    if (!extent.open && std::fabs(extent.volume) < extent.area * halfThickness &&
        latest >= soup.firstNewPoint)
      storeRelaxed(isCrumb[part], 1);
  });
  const Buffer<Index> kept = exec.select(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    return components.groupOf[t] == kNone || !isCrumb[components.groupOf[t]];
  });
  if (kept.size() == surface.triangles.size()) return soup;
  return replaced(
      exec, soup, suspects,
      exec.tabulate<Successor>(
          kept.size(), [=] ML_DEVICE(size_t i) { return Successor{surface.triangles[kept[i]], kept[i]}; }),
      {});
}

}  // namespace

Settled settled(Exec& exec, Soup soup, const Buffer<Triangle>& uncut, Precision precision, int rounds) {
  Audit audit;
  Buffer<Index> faulty;
  const auto adopt = [&](const Soup& next) {
    soup = next;
    audit = Audit::of(exec, soup);
    faulty = audit.faulty(exec);
  };
  Buffer<uint8_t> isCut =
      uncut.empty() ? pointsFrom(exec, soup, soup.firstNewPoint) : foreignPoints(exec, soup, uncut);
  for (int round = 0;; ++round) {
    exec.job.progress("Rounding", static_cast<double>(round) / (rounds + 1));
    adopt(withoutSlivers(exec, soup, isCut, round == 0 && !uncut.empty(), precision));
    if (!faulty.empty() && round < rounds) adopt(untangled(exec, soup, faulty, precision, reachIn(round)));
    if (const Soup swept = withoutCrumbs(exec, soup, audit.suspects, precision); swept.size() < soup.size())
      adopt(swept);
    // Without faults, all that can be wrong is that rounding has buried a whole part, or turned it inside
    // out. Such a part is thin, so it is all among the suspects.
    if (faulty.empty() && !holdsWholePart(exec, audit.suspects)) return {soup, {}};
    if (faulty.empty()) return {boundaryOf(exec, soup, audit, {Rule::positive}, precision), {}};
    if (round + 1 >= rounds) return {soup, faulty};
    if (round % 2 == 1) adopt(swollen(exec, soup, faulty, precision, reachIn(round)));
    const Index firstCut = soup.points.size();
    soup = boundaryOf(exec, soup, audit, {Rule::positive}, precision);
    isCut = pointsFrom(exec, soup, firstCut);
  }
}

}  // namespace meshlens::ML_BACKEND
