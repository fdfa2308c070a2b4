#include "mesh/mend/films.hpp"

#include <map>

#include "mesh/bulk.hpp"
#include "mesh/distance/sight.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/host_sets.hpp"
#include "mesh/mend/thicken.hpp"
#include "mesh/ray.hpp"
#include "mesh/triangulation.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Of the diagonal, how far apart two layers may be: as far as single precision leaves them in a mesh that
/// was turned and lies ten diagonals from zero, with room to spare.
constexpr float kApart = 1e-5f;
/// Of the diagonal's square. A smaller film on a solid is the tip of a sharp edge, which a back would deform.
constexpr double kLeastArea = 1e-4;

/// A film ends in a fold or on an edge with more than two faces. A mesh with neither costs one pass.
bool mayHaveFilms(Exec& exec, const Mesh& mesh) {
  if (!derive<Topology>(exec, mesh).nonManifoldEdges.empty()) return true;
  const Surface& surface = derive<Surface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const uint64_t folds = exec.countIf(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Vec3f a = surface.corners(edges[edge][0] / 3).areaVector(),
                b = surface.corners(edges[edge][1] / 3).areaVector();
    return dot(a, b) <= 0 && dot(normalized(a), normalized(b)) < -0.999f;
  });
  if (folds == 0) return false;
  // However thin it is, what touches itself nowhere is a solid.
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  return derive<Intersections>(exec, mesh).pairs > 0 ||
         exec.countIf(mesh.triangleCount(), [=] ML_DEVICE(size_t t) { return redundancy.isDuplicate(t); }) >
             0;
}

/// On each triangle, since two layers may overlap only in part.
constexpr int kPlaces = 4;
/// Of the way from a corner to the far side. Nearer to a corner, any sharp edge would seem a film. Twins are
/// looked for further out, to see that a face is matched all over.
constexpr float kFilmInset = 0.4f, kTwinInset = 0.2f;

/// Toward each corner, and last near the middle. They are off the lines of symmetry, along which the other
/// layer's edges are likely to run.
ML_DEVICE Vec3f placeOn(const Triangle3f& face, int place, float inset) {
  const int k = place % 3;
  const Vec3f u = face[nextCorner(k)] - face[k], v = face[previousCorner(k)] - face[k];
  return face[k] + (place < 3 ? (u * 0.575f + v * 0.425f) * inset : u * 0.34f + v * 0.33f);
}

/// The triangles with nothing on either side of one of their places.
Buffer<Index> filmTriangles(Exec& exec, const Mesh& mesh) {
  if (!mayHaveFilms(exec, mesh)) return {};
  const Surface& surface = derive<Surface>(exec, mesh);
  const size_t count = surface.triangles.size();
  // A face answers for its copies, each of whose rays would cross all the others.
  const Buffer<Index> original = derive<Redundancy>(exec, mesh).original;
  const Buffer<Index> asked = exec.select(count, [=] ML_DEVICE(size_t t) { return original[t] == t; });
  const Buffer<Vec3f> probes = exec.tabulate<Vec3f>(2 * kPlaces * asked.size(), [=] ML_DEVICE(size_t i) {
    const Index t = asked[i / 2 / kPlaces];
    const Triangle3f face = surface.corners(t);
    const float apart = kApart * spanAt(surface, t);
    return snapped(placeOn(face, i / 2 % kPlaces, kFilmInset) +
                   normalized(face.areaVector()) * (i % 2 ? apart : -apart));
  });
  const Buffer<float> winding =
      windingAtPoints(exec, mesh, WindingMethod::choose(exec, mesh, probes.size()), probes);
  return exec.select(count, [=] ML_DEVICE(size_t t) {
    bool isFilm = false;
    const size_t own = runHolding(asked, original[t]);
    for (size_t i = 2 * kPlaces * own; i < 2 * kPlaces * (own + 1); i += 2)
      isFilm |= max(std::fabs(winding[i]), std::fabs(winding[i + 1])) < 0.5f;
    return isFilm && !repeatsVertex(surface.triangles[t]);
  });
}

/// At the places of each, which in the list lies back to back with it, or kNone.
Array<Index> twinsAmong(Exec& exec, const Mesh& mesh, const Buffer<Index>& triangles) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh bvh = Bvh::of(exec, surface.points, exec.gather(surface.triangles, triangles), surface.box);
  return exec.download(exec.tabulate<Index>(kPlaces * triangles.size(), [=] ML_DEVICE(size_t i) {
    const Triangle3f face = surface.corners(triangles[i / kPlaces]);
    const float apart = kApart * spanAt(surface, triangles[i / kPlaces]);
    const Vec3f normal = normalized(face.areaVector());
    const auto isOpposed = [&](Index leaf) { return dot(bvh.leaves[leaf].areaVector(), normal) < 0; };
    const Index leaf =
        Ray(placeOn(face, i % kPlaces, kTwinInset), normal).cast(bvh, -2 * apart, 2 * apart, isOpposed).leaf;
    return leaf == kNone ? kNone : bvh.triangleOf[leaf];
  }));
}

struct Layer {
  /// Places in the list of film triangles.
  std::vector<Index> members;
  double area = 0;
};

/// Of the triangles that pass, the largest first.
template <class Predicate>
std::vector<Layer> layersOf(const Job& job, const Editor& editor, const Array<Index>& triangles,
                            const Predicate& passes) {
  const std::vector<Index> mates = continuations(job, editor, triangles);
  HostSets sets(triangles.size());
  for (Index half = 0; half < mates.size(); ++half) {
    if (mates[half] != kNone) sets.unite(half / 3, mates[half] / 3);
  }
  std::map<Index, Layer> byRoot;
  for (Index i = 0; i < triangles.size(); ++i) {
    if (!passes(triangles[i])) continue;
    Layer& layer = byRoot[sets.find(i)];
    layer.members.push_back(i);
    layer.area += editor.cornersOf(triangles[i]).area();
  }
  std::vector<Layer> layers;
  for (auto& [root, layer] : byRoot) layers.push_back(std::move(layer));
  std::ranges::stable_sort(layers, std::greater{}, &Layer::area);
  return layers;
}

}  // namespace

bool hasFilms(Exec& exec, const Mesh& mesh) { return !filmTriangles(exec, mesh).empty(); }

uint64_t thickenFilms(Exec& exec, Revision& revision, double thickness) {
  const Mesh& mesh = *revision.mesh;
  const Buffer<Index> found = filmTriangles(exec, mesh);
  if (found.empty()) return 0;
  const Array<Index> triangles = exec.download(found), twins = twinsAmong(exec, mesh, found);
  const Components& components = derive<Components>(exec, mesh);
  const Array<Index> componentOf = exec.download(components.groupOf),
                     starts = exec.download(components.starts);
  std::vector<Index> inFilms(components.size(), 0);
  for (const Index t : triangles) ++inFilms[componentOf[t]];
  const auto standsAlone = [&](Index t) {
    return inFilms[componentOf[t]] == starts[componentOf[t] + 1] - starts[componentOf[t]];
  };

  Editor editor = editorOf(exec, mesh);
  const Triangulation& cut = triangulationOf(exec.job, mesh);
  const auto isOwn = [&](Index t) { return revision.lineageOf(cut.face(t)).face != kNone; };
  const double leastArea = kLeastArea * squaredLength(bulkOf(exec.job, mesh).size());
  std::vector<uint8_t> chosen(triangles.size(), 0);
  std::vector<Index> fronts;
  uint64_t count = 0;
  for (const Layer& layer : layersOf(exec.job, editor, triangles, isOwn)) {
    // A layer on its own is dropped, so all of it must be done. One on a solid stays, and a second back would
    // bury the first one's front.
    const int first = standsAlone(triangles[layer.members[0]]) ? 0 : kPlaces - 1;
    const auto isDone = [&](Index i) {
      return std::ranges::all_of(twins.slice(kPlaces * i + first, kPlaces - first),
                                 [&](Index twin) { return twin != kNone && chosen[twin]; });
    };
    if (std::ranges::all_of(layer.members, isDone)) continue;
    if (layer.area <= (standsAlone(triangles[layer.members[0]]) ? 0 : leastArea)) continue;
    for (const Index i : layer.members) chosen[i] = 1, fronts.push_back(triangles[i]);
    ++count;
  }
  thicken(exec, mesh, fronts, thickness, editor);
  // A film on its own gives way to the new solid. One on a solid stays, so that the solid stays closed, and
  // the new one gets a front of its own.
  for (Index i = 0; i < triangles.size(); ++i) {
    const Index t = triangles[i];
    if (standsAlone(t) && !chosen[i]) editor.drop(t);
    if (!standsAlone(t) && chosen[i]) editor.addPiece(t, editor.pointsOf(t));
  }
  revision.apply(exec.job, editor);
  return count;
}

}  // namespace meshlens::ML_BACKEND
