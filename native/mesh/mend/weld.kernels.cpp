#include <span>

#include "mesh/bvh.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A point on a half-edge, `share` of the way along.
struct Junction {
  double share;
  Index half, point;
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
    const float margin = reach + 1e-6 * max(1.0, largestComponent(highest(absolute(from), absolute(to))) / 4);
    const auto isNear = [&](const Box3f& box) {
      const Vec3f offset = closestOnSegment(box.centre(), roughFrom, roughTo) - box.centre();
      return length(offset) <= box.diagonal() / 2 + margin;
    };
    starts.forEachLeaf(isNear, [&](Index leaf) {
      const Index other = starts.triangleOf[leaf], point = vertexAt(surface.triangles, rim[other]);
      if (holeOf[other] != holeOf[i]) return;
      const Vec3d offset = surface.local(point) - from;
      const double share = dot(offset, along) / squaredLength(along), gap = length(offset - along * share);
      if (gap <= reach && gap < min(share, 1 - share) * length(along)) visit(Junction{share, half, point});
    });
  }
};

struct Corner {
  Index point, values;
};
/// The junctions on one side of a triangle, in order.
using Side = std::span<const Corner>;

/// Halves the triangle from the middle junction of a side to the opposite corner, until no side has any.
void cutAtJunctions(Editor& editor, Index whole, Corner a, Corner b, Corner c, Side ab, Side bc, Side ca) {
  if (ab.empty() && bc.empty() && ca.empty()) {
    editor.addPiece(whole, {a.point, b.point, c.point}, {a.values, b.values, c.values});
  } else if (ab.empty()) {
    cutAtJunctions(editor, whole, b, c, a, bc, ca, ab);
  } else {
    const size_t middle = ab.size() / 2;
    cutAtJunctions(editor, whole, a, ab[middle], c, ab.first(middle), {}, ca);
    cutAtJunctions(editor, whole, ab[middle], b, c, ab.subspan(middle + 1), bc, {});
  }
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

uint64_t weldPoints(Exec& exec, Revision& revision, const Weld& weld) {
  const Buffer<Index> target = weld.target;
  if (target.empty()) return 0;
  const Buffer<Index> points = derive<Surface>(exec, *revision.mesh).triangles.as<Index>();
  const Buffer<Index> moving =
      exec.select(points.size(), [=] ML_DEVICE(size_t i) { return target[points[i]] != points[i]; });
  const Buffer<Index> starts = exec.gather(points, moving);
  const Array<Index> corners = exec.download(moving), from = exec.download(starts);
  const Array<Index> to = exec.download(exec.gather(target, starts));
  Editor editor = editorOf(exec, *revision.mesh);
  for (size_t i = 0; i < corners.size(); ++i) editor.reattach(corners[i] / 3, from[i], to[i]);
  revision.apply(exec.job, editor);
  return exec.countIf(target.size(), [=] ML_DEVICE(size_t point) { return target[point] != point; });
}

uint64_t stitchJunctions(Exec& exec, Revision& revision, double tolerance) {
  const Array<Junction> all = findJunctions(exec, *revision.mesh, tolerance);
  if (all.empty()) return 0;
  const auto place = [](const Junction& junction) { return std::pair(junction.half, junction.share); };
  std::ranges::stable_sort(all, {}, place);
  const std::span junctions(all.begin(), std::ranges::unique(all, {}, place).begin());

  Editor editor = editorOf(exec, *revision.mesh);
  for (size_t i = 0; i < junctions.size();) {
    const Index t = junctions[i].half / 3;
    std::vector<Corner> sides[3];
    for (; i < junctions.size() && junctions[i].half / 3 == t; ++i) {
      const auto [share, half, point] = junctions[i];
      sides[half % 3].push_back({point, editor.blend(half, 3 * t + nextCorner(half % 3), share)});
    }
    const auto [a, b, c] = editor.pointsOf(t);
    cutAtJunctions(editor, t, {a, 3 * t}, {b, 3 * t + 1}, {c, 3 * t + 2}, sides[0], sides[1], sides[2]);
    editor.drop(t);
  }
  revision.apply(exec.job, editor);
  return junctions.size();
}

}  // namespace meshlens::ML_BACKEND
