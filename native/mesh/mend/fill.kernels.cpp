// Covers are made on the host, a hole to a thread, and tried against the mesh with the exact tests.
#include "exec/threads.hpp"
#include "mesh/bvh.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/cover.hpp"
#include "mesh/mend/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

struct Hole {
  Rim rim;
  /// The component that the rim is the outline of, as of a terrain, or kNone. Its cover must not cross it.
  Index outlined;
  /// The best so far, and the share of its triangles that cross others.
  std::optional<Cover> cover;
  double fault = kInfinity;
};

/// The outlines come last.
std::vector<Hole> holesToCover(Exec& exec, const Mesh& mesh, uint64_t mostEdges) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Buffer<Index> open = derive<Topology>(exec, mesh).boundaryEdges;
  const Array<RimEdge> edges = exec.download(exec.tabulate<RimEdge>(open.size(), [=] ML_DEVICE(size_t i) {
    const Index half = open[i], corner = nextAround(half);
    const Index from = vertexAt(surface.triangles, corner), to = vertexAt(surface.triangles, half);
    return RimEdge{half,
                   corner,
                   from,
                   to,
                   surface.local(from),
                   surface.local(to),
                   surface.local(vertexAt(surface.triangles, previousAround(half)))};
  }));
  const Components& components = derive<Components>(exec, mesh);
  const Array<Index> componentOf = exec.download(components.groupOf);
  const Array<Extent> extents = exec.download(components.extents);

  const auto partOf = [&](const Rim& rim) { return componentOf[rim.edges[0].half / 3]; };
  // 1 for the outline of a flat sheet, and a half for that of a hemisphere.
  const auto shareOfPart = [&](const Rim& rim) {
    const Extent& part = extents[partOf(rim)];
    return -dot(rim.normal, normalized(part.normal)) / part.area;
  };

  std::vector<Rim> rims, flatOutlines;
  for (Rim& rim : traceRims(exec.job, edges)) {
    if (rim.size() <= mostEdges) (shareOfPart(rim) > 0.98 ? flatOutlines : rims).push_back(std::move(rim));
  }
  std::vector<Hole> holes;
  for (Rim& rim : withIslandsJoined(exec.job, std::move(rims), std::move(flatOutlines))) {
    const Index outlined = shareOfPart(rim) > 0.4 ? partOf(rim) : kNone;
    holes.push_back({std::move(rim), outlined});
  }
  std::ranges::stable_partition(holes, [](const Hole& hole) { return hole.outlined == kNone; });
  return holes;
}

Chords chordsOf(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const Buffer<Index> open = derive<Topology>(exec, mesh).boundaryEdges;
  const Buffer<uint8_t> onRim = exec.zeroed<uint8_t>(surface.points.size());
  exec.forEach(open.size(),
               [=] ML_DEVICE(size_t i) { storeRelaxed(onRim[vertexAt(surface.triangles, open[i])], 1); });
  const Buffer<Vec2<Index>> ends = exec.tabulate<Vec2<Index>>(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Index half = edges[edge][0];
    return Vec2<Index>{vertexAt(surface.triangles, half), vertexAt(surface.triangles, nextAround(half))};
  });
  const Buffer<Index> between = exec.select(
      ends.size(), [=] ML_DEVICE(size_t edge) { return onRim[ends[edge].x] && onRim[ends[edge].y]; });
  Chords chords;
  for (const auto [a, b] : exec.download(exec.gather(ends, between))) {
    exec.job.throwIfCancelled();
    chords.add(a, b);
  }
  return chords;
}

/// A cover's points as the repaired mesh will hold them.
std::vector<Vec3d> placesOf(Exec& exec, const Mesh& mesh, const Rim& rim, const Cover& cover) {
  const Frame frame = derive<Surface>(exec, mesh).frame;
  std::vector<Vec3d> places;
  for (const RimEdge& edge : rim.edges)
    places.push_back(mesh.positions[rowAt(exec.job, mesh, Domain::vertex, edge.corner)]);
  for (size_t i = rim.size(); i < cover.points.size(); ++i) {
    const Vec3d place = cover.points[i] / frame.scale + frame.origin;
    places.push_back(mesh.positions.wide.empty() ? place.as<float>().as<double>() : place);
  }
  return places;
}

/// The mesh's triangles that these may touch.
Buffer<Index> surroundingsOf(Exec& exec, const Mesh& mesh, const Buffer<Triangle3d>& covers) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<uint8_t> touched = exec.zeroed<uint8_t>(mesh.triangleCount());
  exec.forEach(covers.size(), [=] ML_DEVICE(size_t i) {
    const Box3d exact = covers[i].box();
    const Box3f box{surface.frame.toLocal(exact.low), surface.frame.toLocal(exact.high)};
    bvh.forEachLeaf([&](const Box3f& other) { return other.overlaps(box); },
                    [&](Index leaf) { storeRelaxed(touched[bvh.triangleOf[leaf]], 1); });
  });
  return exec.select(touched.size(), [=] ML_DEVICE(size_t t) { return touched[t] != 0; });
}

struct Fit {
  /// Of the first triangle that it crosses; kNone for another cover.
  Index crossedPart;
  /// It has no area, or does not share each edge with exactly one other triangle.
  bool broken;
  bool crosses;
  Padding<2> padding = {};
};

/// From a trial mesh of the covers' triangles and their surroundings.
Array<Fit> fitOf(Exec& exec, const Mesh& mesh, const Buffer<Triangle3d>& covers) {
  const Source& source = derive<Source>(exec, mesh);
  const Buffer<Index> near = surroundingsOf(exec, mesh, covers),
                      partOf = derive<Components>(exec, mesh).groupOf;
  const size_t first = near.size();
  const Buffer<Triangle3d> all = exec.tabulate<Triangle3d>(first + covers.size(), [=] ML_DEVICE(size_t i) {
    return i < first ? source.corners(near[i]) : covers[i - first];
  });
  Mesh trial;
  trial.positions.wide = exec.download(all).as<Vec3d>();
  trial.corners = exec.download(DisjointSets::of(exec, 3 * all.size()).parents);
  const Buffer<Index> partner = derive<Intersections>(exec, trial).partner;
  const Buffer<uint8_t> degenerate = derive<Redundancy>(exec, trial).degenerate;
  const Buffer<Index> original = derive<Redundancy>(exec, trial).original;
  const Edges& edges = derive<Edges>(exec, trial);
  return exec.download(exec.tabulate<Fit>(covers.size(), [=] ML_DEVICE(size_t i) {
    const Index t = first + i;
    bool broken = degenerate[t];
    for (Index half = 3 * t; !broken && half < 3 * t + 3; ++half) {
      const Groups::Members halves = edges[edges.edgeOf[half]];
      broken = halves.size() != 2 || original[halves[0] / 3] == original[halves[1] / 3];
    }
    return Fit{partner[t] < first ? partOf[near[partner[t]]] : kNone, broken, partner[t] != kNone};
  }));
}

/// Tries another cover on each hole from `first` on whose best has a fault, beside the best of the others.
void tryCovers(Exec& exec, const Mesh& mesh, const Chords& chords, int attempt, std::span<Hole> holes,
               size_t first) {
  std::vector<std::optional<Cover>> tried(holes.size());
  parallelBlocks(exec.job, holes.size(), holes.size() / 1024 + 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (i >= first && holes[i].fault > 0) tried[i] = coverFor(exec.job, holes[i].rim, chords, attempt);
    }
  });
  if (std::ranges::none_of(tried, [](const auto& cover) { return cover.has_value(); })) return;

  std::vector<Triangle3d> triangles;
  std::vector<size_t> starts;
  for (size_t i = 0; i < holes.size(); ++i) {
    exec.job.throwIfCancelled();
    starts.push_back(triangles.size());
    const std::optional<Cover>& cover = tried[i] ? tried[i] : holes[i].cover;
    if (!cover) continue;
    const std::vector<Vec3d> places = placesOf(exec, mesh, holes[i].rim, *cover);
    for (const Triangle t : cover->triangles) triangles.push_back({places[t.x], places[t.y], places[t.z]});
  }
  const Array<Fit> fits = fitOf(exec, mesh, exec.upload(Array<Triangle3d>::adopt(std::move(triangles))));
  for (size_t i = 0; i < holes.size(); ++i) {
    if (!tried[i]) continue;
    double fault = 0;
    for (const Fit fit : fits.slice(starts[i], tried[i]->triangles.size())) {
      const bool ruledOut = fit.broken || (fit.crossedPart != kNone && fit.crossedPart == holes[i].outlined);
      fault += ruledOut ? kInfinity : double(fit.crosses) / tried[i]->triangles.size();
    }
    // Where crossing cannot be helped, as where one part enters another, the better-looking cover stays.
    if (fault < holes[i].fault / 2) holes[i].cover = std::move(tried[i]), holes[i].fault = fault;
  }
}

/// Whether a seam of the texture reaches the rim. Coordinates blended across one would smear the whole image.
bool crossesSeam(const Job& job, const Mesh& mesh, const Rim& rim) {
  const Attribute* uv = mesh.attribute("uv");
  if (!uv) return false;
  const auto at = [&](Index corner) {
    return uv->values.slice(size_t{rowAt(job, mesh, uv->domain, corner)} * uv->width, uv->width);
  };
  for (size_t i = 0; i < rim.size(); ++i) {
    const RimEdge &edge = rim.edges[i], &next = rim.edges[(i + 1) % rim.size()];
    if (!std::ranges::equal(at(edge.half), at(next.corner))) return true;
  }
  return false;
}

void addCover(Exec& exec, const Mesh& mesh, const Rim& rim, const Cover& cover, Edit& edit) {
  const std::vector<Vec3d> places = placesOf(exec, mesh, rim, cover);
  const Index first = edit.firstSite + edit.sites.size(), donor = rim.edges[0].corner;
  const Index uvFrom = rim.hasIslands || crossesSeam(exec.job, mesh, rim) ? donor : kNone;
  for (size_t i = 0; i < rim.size(); ++i)
    edit.add({places[i], rim.edges[i].corner, rim.edges[i].corner, 0, uvFrom});
  for (size_t i = 0; i < cover.parents.size(); ++i)
    edit.add({places[rim.size() + i], first + cover.parents[i].x, first + cover.parents[i].y, 0.5f});
  for (const Triangle t : cover.triangles)
    edit.additions.push_back({t + Triangle{first, first, first}, donor / 3});
  ++edit.count;
}

}  // namespace

Edit fillHoles(Exec& exec, const Mesh& mesh, uint64_t mostEdges) {
  Edit edit(mesh);
  if (derive<Topology>(exec, mesh).boundaryEdges.empty()) return edit;
  std::vector<Hole> holes = holesToCover(exec, mesh, mostEdges);
  if (holes.empty()) return edit;
  const Chords chords = chordsOf(exec, mesh);
  const size_t inner = std::ranges::count(holes, kNone, &Hole::outlined);
  for (int attempt = 0; attempt < kCoverAttempts; ++attempt)
    tryCovers(exec, mesh, chords, attempt, std::span(holes).first(inner), 0);
  for (int attempt = 0; attempt < kCoverAttempts; ++attempt)
    tryCovers(exec, mesh, chords, attempt, holes, inner);
  for (const Hole& hole : holes) {
    exec.job.throwIfCancelled();
    if (hole.cover) addCover(exec, mesh, hole.rim, *hole.cover, edit);
  }
  return edit;
}

}  // namespace meshlens::ML_BACKEND
