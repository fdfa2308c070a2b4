// Guéziec, Taubin, Lazarus and Horn, "Cutting and stitching: converting sets of polygons to manifold
// surfaces", 2001.
#include <utility>

#include "core/small_sort.hpp"
#include "mesh/bulk.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/sheets.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Which of the faces around a non-manifold edge stay joined: those with solid between them, those with
/// space between them, or none.
enum class Pairing { acrossSolid, acrossSpace, none };

/// A face around an edge.
struct Page {
  /// Grows with the angle about the edge, from −2 to 2.
  double turn;
  /// kNone once it is paired.
  Index half;
  Index sheet;
  /// What is to be enclosed lies at greater angles.
  bool opens;
  /// The page that was waiting to be closed before this one.
  Index below;
};

ML_DEVICE double turnOf(const ExactSurface& surface, Index half) {
  const Triangle3d face = surface.localCorners(half / 3);
  Vec3d low = face[half % 3], high = face[nextCorner(half % 3)];
  if (!ascends(surface.triangles, half)) exchange(low, high);
  const Vec3d axis = normalized(high - low), spoke = face[previousCorner(half % 3)] - low;
  const Vec3d across = normalized(cross(axis, std::fabs(axis.x) < 0.6 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
  const double x = dot(spoke, across), y = dot(spoke, cross(axis, across));
  const double turn = 1 - x / max(std::fabs(x) + std::fabs(y), 1e-300);
  return y < 0 ? -turn : turn;
}

/// Pairs pages as brackets around a circle.
template <class Join>
ML_DEVICE void matchPages(Page* pages, Index count, const Join& join) {
  Index top = kNone;
  for (Index i = 0; i < 2 * count; ++i) {
    Page& page = pages[i % count];
    if (page.half == kNone) continue;
    if (page.opens && i < count) {
      page.below = top;
      top = i;
    } else if (!page.opens && top != kNone) {
      join(pages[top].half, page.half);
      pages[top].half = page.half = kNone;
      top = pages[top].below;
    }
  }
}

/// Pages of one sheet are paired first, so that a fin does not tear the shell that it is on.
template <class Join>
ML_DEVICE void pairPages(Page* pages, Index count, const Join& join) {
  const auto byTurn = [](const Page& a, const Page& b) {
    return a.turn != b.turn ? a.turn < b.turn : a.opens != b.opens ? b.opens : a.half < b.half;
  };
  sortInPlace(pages, count, [&](const Page& a, const Page& b) {
    return a.sheet != b.sheet ? a.sheet < b.sheet : byTurn(a, b);
  });
  for (Index first = 0, end = 0; first < count; first = end) {
    while (end < count && pages[end].sheet == pages[first].sheet) ++end;
    matchPages(pages + first, end - first, join);
  }
  sortInPlace(pages, count, byTurn);
  matchPages(pages, count, join);
}

/// The corners that stay joined.
DisjointSets joinedCorners(Exec& exec, const Mesh& mesh, Pairing pairing) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const DisjointSets fans = DisjointSets::of(exec, 3 * surface.triangles.size());
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    if (edges[edge].size() == 2) joinCorners(fans, surface.triangles, edges[edge][0], edges[edge][1]);
  });
  const Buffer<Index> crowded = derive<Topology>(exec, mesh).nonManifoldEdges;
  if (pairing == Pairing::none || crowded.empty()) return fans;

  const Buffer<Index> sheetOf = derive<Sheets>(exec, mesh).groupOf;
  const Buffer<Index> starts = exec.offsets(
      crowded.size(), [=] ML_DEVICE(size_t i) { return edges[edges.edgeOf[crowded[i]]].size(); });
  const Buffer<Page> pages(exec.last(starts));
  const bool acrossSolid = pairing == Pairing::acrossSolid;
  exec.forEach(crowded.size(), [=] ML_DEVICE(size_t i) {
    const Groups::Members halves = edges[edges.edgeOf[crowded[i]]];
    for (Index k = 0; k < halves.size(); ++k) {
      const Index half = halves[k];
      pages[starts[i] + k] = {turnOf(surface, half), half, acrossSolid ? sheetOf[half / 3] : 0,
                              ascends(surface.triangles, half) != acrossSolid, kNone};
    }
    pairPages(&pages[starts[i]], halves.size(),
              [&](Index a, Index b) { joinCorners(fans, surface.triangles, a, b); });
  });
  return fans;
}

/// The corners at the points that may be split, by fan.
Partition fansToSplit(Exec& exec, const Mesh& mesh, Pairing pairing, bool lonePoints) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Topology& topology = derive<Topology>(exec, mesh);
  const Buffer<Triangle> triangles = surface.triangles;
  const Buffer<Index> crowded = topology.nonManifoldEdges, pinched = topology.nonManifoldVertices;
  const Buffer<uint8_t> chosen = exec.zeroed<uint8_t>(surface.points.size());
  exec.forEach(crowded.size(), [=] ML_DEVICE(size_t i) {
    storeRelaxed(chosen[vertexAt(triangles, crowded[i])], 1);
    storeRelaxed(chosen[vertexAt(triangles, nextAround(crowded[i]))], 1);
  });
  exec.forEach(lonePoints ? pinched.size() : 0,
               [=] ML_DEVICE(size_t i) { chosen[vertexAt(triangles, pinched[i])] = 1; });
  const DisjointSets fans = joinedCorners(exec, mesh, pairing);
  const Buffer<Index> labels = exec.tabulate<Index>(3 * triangles.size(), [=] ML_DEVICE(size_t corner) {
    const bool wanted = chosen[vertexAt(triangles, corner)] && !repeatsVertex(triangles[corner / 3]);
    return wanted ? fans.find(corner) : kNone;
  });
  return Partition::of(exec, labels, labels.size());
}

struct Fan {
  Vec3d position;
  /// Sums over its corners, weighted by about their angles: of the way into the face, and of its normal.
  Vec3d pull, normal;
  double weight;
  /// Of its faces, from this corner.
  double leastHeight;
  Index point;
  Padding<4> padding = {};

  ML_DEVICE Fan merged(const Fan& other) const {
    return {position,
            pull + other.pull,
            normal + other.normal,
            weight + other.weight,
            min(leastHeight, other.leastHeight),
            point};
  }
  /// Zero where it is flat, and 1 at the tip of a needle.
  double sharpness() const { return weight > 0 ? length(pull) / weight : 1; }
  /// The way into it, or any way for a fan without area.
  Vec3d retreat() const {
    const Vec3d way = normalized(sharpness() > 1e-3 ? pull : -normal);
    return squaredLength(way) > 0 ? way : Vec3d{0, 0.6, 0.8};
  }
};

Array<Fan> measureFans(Exec& exec, const Mesh& mesh, const Groups& fans) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  return exec.download(reduceRuns<Fan>(exec, fans.starts, [=] ML_DEVICE(size_t, Index i) {
    const Index corner = fans.members[i], point = vertexAt(surface.triangles, corner);
    const Triangle3d face = surface.localCorners(corner / 3);
    const Vec3d tip = face[corner % 3], next = face[nextCorner(corner % 3)],
                last = face[previousCorner(corner % 3)];
    const Vec3d u = normalized(next - tip), v = normalized(last - tip);
    const double weight = length(u - v);
    return Fan{surface.position(point),
               normalized(u + v) * weight,
               cross(u, v),
               weight,
               2 * face.area() / length(next - last),
               point};
  }));
}

uint64_t splitFans(Exec& exec, Revision& revision, Pairing pairing, bool lonePoints) {
  const Mesh& mesh = *revision.mesh;
  const Topology& topology = derive<Topology>(exec, mesh);
  if (topology.nonManifoldEdges.empty() && (!lonePoints || topology.nonManifoldVertices.empty())) return 0;
  Editor editor = editorOf(exec, mesh);
  editor.cutsPolygons = pairing == Pairing::none;
  const Partition groups = fansToSplit(exec, mesh, pairing, lonePoints);
  const Array<Fan> fans = measureFans(exec, mesh, groups);
  const Array<Index> starts = exec.download(groups.starts), corners = exec.download(groups.members);
  const Surface& surface = derive<Surface>(exec, mesh);

  // The flattest fan at a point stays, and the others draw back into themselves.
  const Array<Index> stayer(surface.points.size(), kNone);
  for (Index i = 0; i < fans.size(); ++i) {
    Index& flattest = stayer[fans[i].point];
    if (flattest == kNone || fans[i].sharpness() < fans[flattest].sharpness()) flattest = i;
  }
  const Array<uint8_t> isSplit(surface.points.size(), 0);
  // Far enough to last in a float32 file, unless the mesh is so far from zero that it needs doubles anyway,
  // or that such a step would show.
  const double size = localBulkOf(exec.job, mesh).diagonal();
  const double singleStep =
      surface.frame.toLocalLength(largestComponent(absolute(surface.frame.origin))) * 0x1p-21;
  const bool needsDoubles = mesh.positions.wide.empty() ? singleStep > 1e-4 * size : singleStep > 0;
  uint64_t count = 0;
  for (Index i = 0; i < fans.size(); ++i) {
    exec.job.throwIfCancelled();
    const Fan& fan = fans[i];
    if (stayer[fan.point] == i) continue;
    count += !std::exchange(isSplit[fan.point], 1);
    const double least = largestComponent(absolute(fan.position)) * (needsDoubles ? 0x1p-49 : 0x1p-21);
    const double wanted =
        surface.frame.toWorldLength(clamp(0.05 * fan.leastHeight, 1e-9 * size, 1e-5 * size));
    // Two fans that lie on each other must not move to the same place.
    const double step = max(wanted, least) * (1 + randomUnit(i));
    const Index copy = editor.addPoint(fan.position + fan.retreat() * step);
    for (Index k = starts[i]; k < starts[i + 1]; ++k) editor.reattach(corners[k] / 3, fan.point, copy);
  }
  if (needsDoubles && count > 0) revision.widen();
  revision.apply(exec.job, editor);
  return count;
}

}  // namespace

// A pairing may leave an edge's faces in one fan at both its ends. Another then parts them.
uint64_t splitNonManifold(Exec& exec, Revision& revision, bool lonePoints) {
  using enum Pairing;
  uint64_t count = 0;
  for (const Pairing pairing : {acrossSolid, acrossSpace, acrossSolid, acrossSpace, none})
    count += splitFans(exec, revision, pairing, lonePoints);
  return count;
}

}  // namespace meshlens::ML_BACKEND
