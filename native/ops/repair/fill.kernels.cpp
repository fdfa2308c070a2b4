// Covers are made on the host, a hole to a thread, and tried against the mesh with the exact tests.
#include "exec/threads.hpp"
#include "mesh/bvh.hpp"
#include "ops/inspect/solid.hpp"
#include "ops/inspect/topology.hpp"
#include "ops/intersections/exact_surface.hpp"
#include "ops/intersections/intersections.hpp"
#include "ops/repair/cover.hpp"
#include "ops/repair/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

struct Hole {
  Rim rim;
  /// The best so far, and the share of its triangles that cross others.
  std::optional<Cover> cover;
  double fault = kInfinity;
};

std::vector<Rim> rimsToCover(Exec& exec, const Mesh& mesh, uint64_t mostEdges) {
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

  std::vector<Rim> rims, outlines;
  for (Rim& rim : traceRims(exec.job, edges)) {
    // The outline of a flat sheet is no hole: its cover would lie on the sheet.
    const Extent& part = extents[componentOf[rim.edges[0].half / 3]];
    const bool isOutline = -dot(rim.normal, normalized(part.normal)) > 0.98 * part.area;
    if (rim.size() <= mostEdges) (isOutline ? outlines : rims).push_back(std::move(rim));
  }
  return withIslandsJoined(exec.job, std::move(rims), std::move(outlines));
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

/// The triangles, and after them those of the mesh that they may touch.
Mesh withSurroundings(Exec& exec, const Mesh& mesh, const Array<Triangle3d>& triangles) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<Triangle3d> resident = exec.upload(triangles);
  const Buffer<uint8_t> touched = exec.zeroed<uint8_t>(mesh.triangleCount());
  exec.forEach(resident.size(), [=] ML_DEVICE(size_t i) {
    const Box3d exact = resident[i].box();
    const Box3f box{surface.frame.toLocal(exact.low), surface.frame.toLocal(exact.high)};
    bvh.forEachLeaf([&](const Box3f& other) { return other.overlaps(box); },
                    [&](Index leaf) { storeRelaxed(touched[bvh.triangleOf[leaf]], 1); });
  });
  const Buffer<Index> near = exec.select(touched.size(), [=] ML_DEVICE(size_t t) { return touched[t] != 0; });
  const Buffer<Triangle3d> all =
      exec.tabulate<Triangle3d>(resident.size() + near.size(), [=] ML_DEVICE(size_t i) {
        return i < resident.size() ? resident[i] : surface.source.corners(near[i - resident.size()]);
      });
  Mesh trial;
  trial.positions.wide = exec.download(all).as<Vec3d>();
  trial.corners = exec.download(DisjointSets::of(exec, 3 * all.size()).parents);
  return trial;
}

/// For each triangle: 0 where it fits, 1 where it crosses another, and infinite where it breaks the topology.
Array<float> faultsOf(Exec& exec, const Mesh& mesh, const Array<Triangle3d>& triangles) {
  const Mesh trial = withSurroundings(exec, mesh, triangles);
  const Buffer<Index> partner = derive<Intersections>(exec, trial).partner;
  const Buffer<uint8_t> degenerate = derive<Redundancy>(exec, trial).degenerate;
  const Buffer<Index> original = derive<Redundancy>(exec, trial).original;
  const Edges& edges = derive<Edges>(exec, trial);
  return exec.download(exec.tabulate<float>(triangles.size(), [=] ML_DEVICE(size_t t) {
    if (degenerate[t]) return float{kInfinity};
    for (Index half = 3 * t; half < 3 * t + 3; ++half) {
      const Groups::Members halves = edges[edges.edgeOf[half]];
      if (halves.size() != 2 || original[halves[0] / 3] == original[halves[1] / 3]) return float{kInfinity};
    }
    return partner[t] == kNone ? 0.0f : 1.0f;
  }));
}

/// Tries another cover on each hole whose best has a fault, beside the best of the others.
void tryCovers(Exec& exec, const Mesh& mesh, const Chords& chords, int attempt, std::vector<Hole>& holes) {
  std::vector<std::optional<Cover>> tried(holes.size());
  parallelBlocks(exec.job, holes.size(), divideUp(holes.size(), 1024), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (holes[i].fault > 0) tried[i] = coverFor(exec.job, holes[i].rim, chords, attempt);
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
  const Array<float> faults = faultsOf(exec, mesh, Array<Triangle3d>::adopt(std::move(triangles)));
  for (size_t i = 0; i < holes.size(); ++i) {
    if (!tried[i]) continue;
    double fault = 0;
    for (const float own : faults.slice(starts[i], tried[i]->triangles.size()))
      fault += own / tried[i]->triangles.size();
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
  std::vector<Hole> holes;
  for (Rim& rim : rimsToCover(exec, mesh, mostEdges)) holes.push_back({std::move(rim)});
  if (holes.empty()) return edit;
  const Chords chords = chordsOf(exec, mesh);
  for (int attempt = 0; attempt < kCoverAttempts; ++attempt) tryCovers(exec, mesh, chords, attempt, holes);
  for (const Hole& hole : holes) {
    exec.job.throwIfCancelled();
    if (hole.cover) addCover(exec, mesh, hole.rim, *hole.cover, edit);
  }
  return edit;
}

}  // namespace meshlens::ML_BACKEND
