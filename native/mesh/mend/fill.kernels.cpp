// Covers are made on the host, a hole to a thread, and tried against the mesh with the exact tests.
#include "exec/threads.hpp"
#include "mesh/bvh.hpp"
#include "mesh/bvh/touching.hpp"
#include "mesh/drawn_in.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/add_cover.hpp"
#include "mesh/mend/rim_edges.hpp"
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
std::vector<Hole> holesToCover(Exec& exec, const Mesh& mesh, uint64_t mostEdges, bool pairs) {
  const Array<RimEdge> edges = rimEdgesOf(exec, mesh, derive<Topology>(exec, mesh).boundaryEdges);
  const Components& components = derive<Components>(exec, mesh);
  const Array<Index> componentOf = exec.download(components.groupOf);
  const Array<Extent> extents = exec.download(components.extents);

  const auto partOf = [&](const Rim& rim) { return componentOf[rim.edges[0].half / 3]; };
  const auto shareOfPart = [&](const Rim& rim) {
    const Extent& part = extents[partOf(rim)];
    return rim.shareOf(part.normal, part.area);
  };

  std::vector<Rim> rims, flatOutlines;
  for (Rim& rim : traceRims(exec.job, edges)) {
    if (rim.size() <= mostEdges)
      (shareOfPart(rim) > kFlatSheet ? flatOutlines : rims).push_back(std::move(rim));
  }
  std::vector<Hole> holes;
  if (pairs) pairRims(exec.job, rims, flatOutlines);
  for (Rim& rim : rims) {
    const Index outlined = shareOfPart(rim) > 0.4 ? partOf(rim) : kNone;
    holes.push_back({std::move(rim), outlined});
  }
  std::ranges::stable_partition(holes, [](const Hole& hole) { return hole.outlined == kNone; });
  return holes;
}

/// The boxes of tilted slivers are mostly empty, so a loose tree's oriented boxes are asked too.
struct NearTriangle {
  Triangle3f triangle;
  Box3f box;

  ML_DEVICE bool operator()(const Box3f& other) const { return other.overlaps(box); }
  ML_DEVICE bool operator()(const OrientedBox& other) const { return mayTouch(triangle, other); }
};

/// The mesh's triangles that these may touch.
Buffer<Index> surroundingsOf(Exec& exec, const Mesh& mesh, const Buffer<Triangle3d>& covers) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<uint8_t> touched = exec.zeroed<uint8_t>(mesh.triangleCount());
  exec.forEach(covers.size(), [=] ML_DEVICE(size_t i) {
    const Frame frame = surface.frame;
    const Triangle3f cover{drawnIn(frame, covers[i].a), drawnIn(frame, covers[i].b),
                           drawnIn(frame, covers[i].c)};
    bvh.forEachLeaf(NearTriangle{cover, cover.box()},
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
void tryCovers(Exec& exec, const Mesh& mesh, const Chords& chords, Fill fill, int attempt,
               std::span<Hole> holes, size_t first) {
  std::vector<std::optional<Cover>> tried(holes.size());
  parallelBlocks(exec.job, holes.size(), holes.size() / 1024 + 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (i >= first && holes[i].fault > 0)
        tried[i] = coverFor(exec.job, holes[i].rim, chords, fill, attempt);
    }
  });
  if (std::ranges::none_of(tried, [](const auto& cover) { return cover.has_value(); })) return;

  const Frame frame = derive<Surface>(exec, mesh).frame;
  std::vector<Triangle3d> triangles;
  std::vector<size_t> starts;
  for (size_t i = 0; i < holes.size(); ++i) {
    exec.job.throwIfCancelled();
    starts.push_back(triangles.size());
    const std::optional<Cover>& cover = tried[i] ? tried[i] : holes[i].cover;
    if (!cover) continue;
    const std::vector<Vec3d> places = placesOf(exec.job, mesh, frame, holes[i].rim, *cover);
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

struct Outcome {
  uint64_t covered = 0;
  bool leftPairOpen = false;
};

Outcome coverHoles(Exec& exec, Revision& revision, Fill fill, uint64_t mostEdges, bool pairs) {
  const Mesh& mesh = *revision.mesh;
  const Buffer<Index> open = derive<Topology>(exec, mesh).boundaryEdges;
  if (open.empty()) return {};
  std::vector<Hole> holes = holesToCover(exec, mesh, mostEdges, pairs);
  if (holes.empty()) return {};
  const Chords chords = chordsOf(exec, mesh, open);
  const size_t inner = std::ranges::count(holes, kNone, &Hole::outlined);
  for (int attempt = 0; attempt < kCoverAttempts; ++attempt)
    tryCovers(exec, mesh, chords, fill, attempt, std::span(holes).first(inner), 0);
  for (int attempt = 0; attempt < kCoverAttempts; ++attempt)
    tryCovers(exec, mesh, chords, fill, attempt, holes, inner);

  Editor editor = editorOf(exec, mesh);
  Outcome outcome;
  for (const Hole& hole : holes) {
    exec.job.throwIfCancelled();
    if (hole.cover)
      addCover(exec.job, mesh, derive<Surface>(exec, mesh).frame, hole.rim, *hole.cover, editor);
    outcome.covered += hole.cover.has_value();
    outcome.leftPairOpen |= !hole.cover && hole.rim.loops > 1;
  }
  revision.apply(exec.job, editor);
  return outcome;
}

}  // namespace

uint64_t fillHoles(Exec& exec, Revision& revision, Fill fill, uint64_t mostEdges) {
  const auto [covered, leftPairOpen] = coverHoles(exec, revision, fill, mostEdges, true);
  return covered + (leftPairOpen ? coverHoles(exec, revision, fill, mostEdges, false).covered : 0);
}

}  // namespace meshlens::ML_BACKEND
