// Two solids overlap if their faces cross, or if a point just behind a face of one is within the other. The
// second test alone would miss two bars that cross, and the first a solid within another, or two copies of
// one.
#include "mesh/findings/overlaps.hpp"

#include <set>

#include "mesh/bvh.hpp"
#include "mesh/bvh/touching.hpp"
#include "mesh/drawn_in.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/cracks.hpp"
#include "mesh/findings/crossing_line.hpp"
#include "mesh/rounding/box_tree.hpp"
#include "mesh/separate_solids.hpp"
#include "mesh/triangulation.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The other solids whose boxes meet that of `solid` once it has grown by `margin`, which may be negative.
std::vector<Index> neighboursOf(const SeparateSolids& solids, const BoxTree& tree, Index solid,
                                double margin) {
  std::vector<Index> others;
  if (solids.triangles[solid].empty()) return others;
  tree.forEachTouching(solids.boxes[solid].grown({margin, margin, margin}), [&](Index other) {
    if (other != solid) others.push_back(other);
  });
  return others;
}

/// Whether it has any, which is quick to tell also where it has very many.
bool hasNeighbour(const SeparateSolids& solids, const BoxTree& tree, Index solid, double margin) {
  if (solids.triangles[solid].empty()) return false;
  const Box3d around = solids.boxes[solid].grown({margin, margin, margin});
  double least = 1;
  tree.search(
      least, [&](const Box3d& box) { return box.overlaps(around) ? 0.0 : 1.0; },
      [&](Index other) { least = other == solid ? least : 0; });
  return least == 0;
}

/// Whether `triangle` reaches further than `depth` to both sides of the plane of `other`.
ML_DEVICE bool straddles(const Triangle3d& triangle, const Triangle3d& other, double depth) {
  const Vec3d normal = normalized(other.areaVector());
  const double a = dot(triangle.a - other.a, normal), b = dot(triangle.b - other.a, normal),
               c = dot(triangle.c - other.a, normal);
  return min(a, min(b, c)) < -depth && max(a, max(b, c)) > depth;
}

/// For each of `candidates`, whether it passes through a face of another solid.
Array<uint8_t> crossAnother(Exec& exec, const Mesh& mesh, const Buffer<Index>& candidates, double tolerance) {
  // A candidate may be tested against very many faces, so few go into one launch.
  constexpr uint64_t kPerLaunch = 1 << 18;
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<Index> solidOf = exec.upload(separateSolidsOf(exec.job, mesh).ofTriangle);
  const double depth = surface.frame.toLocalLength(tolerance);
  const Buffer<uint8_t> crosses(candidates.size());
  exec.forEachLaunch("Looking for overlaps", candidates.size(), kPerLaunch, [&](Chunk chunk) {
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      const Index t = candidates[chunk.first + i];
      const Triangle3d own = surface.localCorners(t);
      const Triangle3f rounded = surface.corners(t);
      bool found = false;
      bvh.forEachLeaf([&](const auto& box) { return !found && mayTouch(rounded, box); },
                      [&](Index leaf) {
                        if (found || solidOf[bvh.triangleOf[leaf]] == solidOf[t]) return;
                        const Triangle3d theirs = surface.localCorners(bvh.triangleOf[leaf]);
                        CrossingLine line;
                        found = straddles(own, theirs, depth) && straddles(theirs, own, depth) &&
                                crossingOf(own, theirs, line) && length(line.to - line.from) > depth;
                      });
      crosses[chunk.first + i] = found;
    });
  });
  return exec.download(crosses);
}

/// The triangles of `others` that have a point just behind them well within `solid`.
std::vector<Index> trianglesWithin(Exec& exec, const Mesh& mesh, Index solid,
                                   const std::vector<Index>& others, double tolerance) {
  const SeparateSolids& solids = separateSolidsOf(exec.job, mesh);
  const Triangulation& cut = triangulationOf(exec.job, mesh);
  std::vector<Index> tried, within;
  std::vector<Vec3d> probes;
  for (const Index other : others) {
    exec.job.throwIfCancelled();
    for (const Index t : solids.triangles[other]) {
      const Triangle v = cut.vertices[t];
      const Triangle3d face{mesh.positions[v.x], mesh.positions[v.y], mesh.positions[v.z]};
      const Vec3d probe = face.centroid() - normalized(face.areaVector()) * (2 * tolerance);
      if (!solids.boxes[solid].overlaps(Box3d::around(probe))) continue;
      tried.push_back(t);
      probes.push_back(probe);
    }
  }
  if (tried.empty()) return within;

  const MeshRef alone = meshOfTriangles(exec.job, mesh, solids.triangles[solid]);
  const Frame frame = frameOf(exec.job, *alone);
  const Array<Vec3f> all(probes.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = drawnIn(frame, probes[i]);
  const WindingMethod method = WindingMethod::choose(exec, *alone, all.size());
  exec.forEachLaunch("Looking for overlaps", all.size(), method.mostQueries, [&](Chunk chunk) {
    const Buffer<Vec3f> points = exec.upload(all.slice(chunk.first, chunk.count));
    const Buffer<float> values = windingAtPoints(exec, *alone, method, points);
    toSignedDistance(exec, *alone, values, points);
    const Array<float> distances = exec.download(values);
    for (size_t i = 0; i < distances.size(); ++i) {
      if (distances[i] < -tolerance) within.push_back(tried[chunk.first + i]);
    }
  });
  return within;
}

void windAlone(Exec& exec, const Mesh& mesh, const std::vector<Index>& triangles,
               const Array<float>& values) {
  if (triangles.empty()) return;
  const MeshRef alone = meshOfTriangles(exec.job, mesh, triangles);
  const Array<float> own = exec.download(windingAtFaces(exec, *alone));
  for (size_t i = 0; i < triangles.size(); ++i) values[triangles[i]] = own[i];
}

}  // namespace

Overlaps Overlaps::build(Exec& exec, const Mesh& mesh) {
  const SeparateSolids& solids = separateSolidsOf(exec.job, mesh);
  if (solids.size() < 2) return {};
  const double tolerance = roundingOf(exec.job, mesh);
  const BoxTree tree(solids.boxes);
  std::vector<bool> marked(mesh.triangleCount()), overlapping(solids.size());
  std::vector<size_t> unmarked;
  for (const std::vector<Index>& triangles : solids.triangles) unmarked.push_back(triangles.size());
  std::set<Index> undecided;
  for (Index solid = 0; solid < solids.size(); ++solid) {
    if (unmarked[solid] > 0) undecided.insert(solid);
  }
  const auto mark = [&](Index t) {
    const Index solid = solids.ofTriangle[t];
    if (!marked[t] && --unmarked[solid] == 0) undecided.erase(solid);
    marked[t] = true;
    overlapping[solid] = true;
  };
  // Among many copies in one place, all is known after the first two, and then few solids are left to ask.
  const auto toAskOf = [&](Index solid) {
    constexpr size_t kFew = 64;
    if (unmarked[solid] > 0 || undecided.size() > kFew) return neighboursOf(solids, tree, solid, -tolerance);
    const Box3d inner = solids.boxes[solid].grown({-tolerance, -tolerance, -tolerance});
    std::vector<Index> others(undecided.begin(), undecided.end());
    std::erase_if(others, [&](Index other) { return !solids.boxes[other].overlaps(inner); });
    return others;
  };

  std::vector<Index> crowded;
  for (Index solid = 0; solid < solids.size(); ++solid) {
    std::vector<Index> others = toAskOf(solid);
    if (others.empty()) continue;
    if (overlapping[solid]) std::erase_if(others, [&](Index other) { return unmarked[other] == 0; });
    crowded.insert(crowded.end(), solids.triangles[solid].begin(), solids.triangles[solid].end());
    for (const Index t : trianglesWithin(exec, mesh, solid, others, tolerance)) {
      mark(t);
      overlapping[solid] = true;
    }
  }
  if (crowded.empty()) return {};
  std::erase_if(crowded, [&](Index t) { return marked[t]; });
  const Array<Index> candidates = Array<Index>::adopt(std::move(crowded));
  const Array<uint8_t> crosses = crossAnother(exec, mesh, exec.upload(candidates), tolerance);
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (crosses[i]) mark(candidates[i]);
  }

  std::vector<Index> triangles;
  for (Index t = 0; t < marked.size(); ++t) {
    if (marked[t]) triangles.push_back(t);
  }
  return {exec.upload(Array<Index>::adopt(std::move(triangles))),
          static_cast<uint64_t>(std::count(overlapping.begin(), overlapping.end(), true))};
}

// A closed solid adds nothing to the winding number outside its box, so all that stand free are done at once.
Buffer<float> windingAtFacesOfEachSolid(Exec& exec, const Mesh& mesh) {
  const SeparateSolids& solids = separateSolidsOf(exec.job, mesh);
  if (solids.size() < 2) return windingAtFaces(exec, mesh);
  const BoxTree tree(solids.boxes);
  const double margin = roundingOf(exec.job, mesh);
  const Array<float> values(mesh.triangleCount());
  std::vector<Index> free;
  for (Index solid = 0; solid < solids.size(); ++solid) {
    const std::vector<Index>& own = solids.triangles[solid];
    if (!hasNeighbour(solids, tree, solid, margin))
      free.insert(free.end(), own.begin(), own.end());
    else
      windAlone(exec, mesh, own, values);
  }
  if (free.size() == values.size()) return windingAtFaces(exec, mesh);
  windAlone(exec, mesh, free, values);
  return exec.upload(values);
}

}  // namespace meshlens::ML_BACKEND
