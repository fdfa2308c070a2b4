#include <span>

#include "mesh/bvh.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A point on a half-edge, `share` of the way along.
struct Junction {
  Vec3d position;
  double share;
  Index half;
  Padding<4> padding = {};
};

struct JunctionFinder {
  ExactSurface surface;
  Buffer<Index> rim, holeOf;
  /// Leaf by leaf, the start of each open edge.
  Bvh starts;
  double tolerance;

  template <class Visit>
  ML_DEVICE void forEachOn(size_t i, const Visit& visit) const {
    const Index half = rim[i];
    const Triangle3d face = surface.localCorners(half / 3);
    const Vec3d from = face[half % 3], to = face[nextCorner(half % 3)], along = to - from;
    // A point that is far off beside the face's height would fold it.
    const double reach = min(tolerance, 0.2 * face.area() / length(along));
    const Vec3f roughFrom = from.as<float>(), roughTo = to.as<float>();
    const float margin = reach + 1e-6;
    const auto isNear = [&](const Box3f& box) {
      const Vec3f offset = closestOnSegment(box.centre(), roughFrom, roughTo) - box.centre();
      return length(offset) <= box.diagonal() / 2 + margin;
    };
    starts.forEachLeaf(isNear, [&](Index leaf) {
      const Index other = starts.triangleOf[leaf], point = vertexAt(surface.triangles, rim[other]);
      if (holeOf[other] != holeOf[i]) return;
      const Vec3d offset = surface.local(point) - from;
      const double share = dot(offset, along) / squaredLength(along), gap = length(offset - along * share);
      if (gap <= reach && gap < min(share, 1 - share) * length(along))
        visit(Junction{surface.position(point), share, half});
    });
  }
};

/// The sites on one side of a triangle, in order.
struct Side {
  Index first = 0, count = 0;
};

/// Halves the triangle from the middle site of a side to the opposite corner, until no side has any.
void cutAtSites(Edit& edit, Index donor, Triangle corners, Side ab, Side bc, Side ca) {
  const auto [a, b, c] = corners;
  if (ab.count + bc.count + ca.count == 0) return edit.additions.push_back({corners, donor});
  if (ab.count == 0) return cutAtSites(edit, donor, {b, c, a}, bc, ca, ab);
  const Index before = ab.count / 2, middle = ab.first + before;
  cutAtSites(edit, donor, {a, middle, c}, {ab.first, before}, {}, ca);
  cutAtSites(edit, donor, {middle, b, c}, {middle + 1, ab.count - before - 1}, bc, {});
}

Array<Junction> findJunctions(Exec& exec, const Mesh& mesh, double tolerance) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Topology& topology = derive<Topology>(exec, mesh);
  const Buffer<Index> rim = topology.boundaryEdges;
  const Buffer<Triangle> dots = exec.tabulate<Triangle>(rim.size(), [=] ML_DEVICE(size_t i) {
    const Index point = vertexAt(surface.triangles, rim[i]);
    return Triangle{point, point, point};
  });
  const JunctionFinder finder{surface, rim, topology.holes.groupOf,
                              Bvh::of(exec, surface.points, dots, surface.box),
                              max(surface.frame.toLocalLength(tolerance), 1e-14)};
  const Buffer<Index> starts = exec.offsets(rim.size(), [=] ML_DEVICE(size_t i) {
    Index count = 0;
    finder.forEachOn(i, [&](const Junction&) { ++count; });
    return count;
  });
  const Buffer<Junction> junctions(exec.last(starts));
  exec.forEach(rim.size(), [=] ML_DEVICE(size_t i) {
    Index next = starts[i];
    if (next < starts[i + 1]) finder.forEachOn(i, [&](const Junction& found) { junctions[next++] = found; });
  });
  return exec.download(junctions);
}

}  // namespace

Edit weldPoints(Exec& exec, const Mesh& mesh, const Weld& weld) {
  Edit edit(mesh);
  const Buffer<Index> target = weld.target;
  if (target.empty()) return edit;
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Buffer<Index> points = surface.triangles.as<Index>();
  const Buffer<Index> moving =
      exec.select(points.size(), [=] ML_DEVICE(size_t i) { return target[points[i]] != points[i]; });
  const Array<Vec3d> places = exec.download(exec.tabulate<Vec3d>(
      moving.size(), [=] ML_DEVICE(size_t i) { return surface.position(target[points[moving[i]]]); }));
  const Array<Index> corners = exec.download(moving);
  for (size_t i = 0; i < corners.size(); ++i) edit.move(corners[i], places[i]);
  edit.count = exec.countIf(target.size(), [=] ML_DEVICE(size_t point) { return target[point] != point; });
  return edit;
}

Edit stitchJunctions(Exec& exec, const Mesh& mesh, double tolerance) {
  Edit edit(mesh);
  const Array<Junction> all = findJunctions(exec, mesh, tolerance);
  if (all.empty()) return edit;
  const auto place = [](const Junction& junction) { return std::pair(junction.half, junction.share); };
  std::ranges::stable_sort(all, {}, place);
  const std::span junctions(all.begin(), std::ranges::unique(all, {}, place).begin());

  edit.count = junctions.size();
  edit.fates = Array<Fate>(mesh.triangleCount(), Fate::keep);
  for (size_t i = 0; i < junctions.size();) {
    const Index t = junctions[i].half / 3;
    Side sides[3];
    for (; i < junctions.size() && junctions[i].half / 3 == t; ++i) {
      const auto [position, share, half, padding] = junctions[i];
      const Index site = edit.add({position, half, 3 * t + nextCorner(half % 3), static_cast<float>(share)});
      if (sides[half % 3].count++ == 0) sides[half % 3].first = site;
    }
    edit.fates[t] = Fate::drop;
    cutAtSites(edit, t, {3 * t, 3 * t + 1, 3 * t + 2}, sides[0], sides[1], sides[2]);
  }
  return edit;
}

}  // namespace meshlens::ML_BACKEND
