#include "ops/inspect/places.hpp"

#include <map>

#include "mesh/exact_surface.hpp"
#include "mesh/findings/cracks.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/overlaps.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/strays.hpp"
#include "mesh/findings/topology.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Buffer<Index> crackEdges(Exec& exec, const Mesh& mesh) {
  const Topology& topology = derive<Topology>(exec, mesh);
  const Buffer<uint8_t> closes = derive<Cracks>(exec, mesh).closes;
  const Buffer<Index> holeOf = topology.holes.groupOf;
  return exec.gather(topology.boundaryEdges,
                     exec.select(holeOf.size(), [=] ML_DEVICE(size_t i) { return closes[holeOf[i]] != 0; }));
}

Buffer<Index> trianglesOf(Exec& exec, const Mesh& mesh, Kind kind) {
  const size_t count = mesh.triangleCount();
  if (kind == Kind::components) return derive<Components>(exec, mesh).members;
  if (kind == Kind::overlappingObjects) return derive<Overlaps>(exec, mesh).triangles;
  if (kind == Kind::selfIntersections) {
    const Buffer<Index> partner = derive<Intersections>(exec, mesh).partner;
    return exec.select(count, [=] ML_DEVICE(size_t t) { return partner[t] != kNone; });
  }
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  if (kind == Kind::duplicateTriangles)
    return exec.select(count, [=] ML_DEVICE(size_t t) { return redundancy.isDuplicate(t); });
  if (kind == Kind::degenerateTriangles)
    return exec.select(count, [=] ML_DEVICE(size_t t) { return redundancy.degenerate[t] != 0; });
  const FaceWinding& winding = derive<FaceWinding>(exec, mesh);
  return exec.select(count, [=] ML_DEVICE(size_t t) {
    return !redundancy.degenerate[t] &&
           (kind == Kind::buriedFaces ? winding.isBuried(t) : winding.isInsideOut(t));
  });
}

/// Triangles that cross each other touch too.
Partition groupByTouch(Exec& exec, const Mesh& mesh, Kind kind, const Buffer<Index>& findings) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Triangle> triangles = surface.triangles;
  const Buffer<Index> partner =
      kind == Kind::selfIntersections ? derive<Intersections>(exec, mesh).partner : Buffer<Index>();
  const int corners = cornersOf(kind);
  const DisjointSets sets = DisjointSets::of(exec, surface.points.size());
  exec.forEach(findings.size(), [=] ML_DEVICE(size_t i) {
    const Index corner = findings[i], point = vertexAt(triangles, corner);
    if (corners > 1) sets.unite(point, vertexAt(triangles, nextAround(corner)));
    if (corners > 2) sets.unite(point, vertexAt(triangles, previousAround(corner)));
    if (!partner.empty()) sets.unite(point, triangles[partner[corner / 3]].x);
  });
  const Buffer<Index> labels = exec.tabulate<Index>(
      findings.size(), [=] ML_DEVICE(size_t i) { return sets.find(vertexAt(triangles, findings[i])); });
  return Partition::of(exec, labels, surface.points.size());
}

/// The groups that are marked in `last`, which may be empty, come after all others.
Groups largestFirst(Exec& exec, const Groups& groups, const Buffer<Index>& findings,
                    const Buffer<uint8_t>& last) {
  Buffer<Index> order = DisjointSets::of(exec, groups.size()).parents;
  Buffer<uint64_t> keys = exec.tabulate<uint64_t>(groups.size(), [=] ML_DEVICE(size_t g) {
    return uint64_t{!last.empty() && last[g]} << 32 | ~groups[g].size();
  });
  exec.sortPairs(keys, order);
  const Buffer<Index> starts =
      exec.offsets(groups.size(), [=] ML_DEVICE(size_t place) { return groups[order[place]].size(); });
  const Buffer<Index> members = exec.tabulate<Index>(findings.size(), [=] ML_DEVICE(size_t i) {
    const size_t place = runHolding(starts, i);
    return findings[groups[order[place]][i - starts[place]]];
  });
  return {starts, members};
}

/// Filled as kinds are asked for.
struct PlacesByKind {
  mutable std::map<Kind, Groups> known;

  static PlacesByKind build(Exec&, const Mesh&) { return {}; }
};

}  // namespace

Buffer<Index> findingsOf(Exec& exec, const Mesh& mesh, Kind kind) {
  if (kind == Kind::holes) return derive<Topology>(exec, mesh).boundaryEdges;
  if (kind == Kind::roundingCracks) return crackEdges(exec, mesh);
  if (kind == Kind::nonManifoldEdges) return derive<Topology>(exec, mesh).nonManifoldEdges;
  if (kind == Kind::misorientedEdges) return derive<Topology>(exec, mesh).misorientedEdges;
  if (kind == Kind::nonManifoldVertices) return derive<Topology>(exec, mesh).nonManifoldVertices;
  if (kind == Kind::strayVertices) return derive<Strays>(exec, mesh).corners;
  const Buffer<Index> triangles = trianglesOf(exec, mesh, kind);
  return exec.tabulate<Index>(triangles.size(), [=] ML_DEVICE(size_t i) { return 3 * triangles[i]; });
}

const Groups& placesOf(Exec& exec, const Mesh& mesh, Kind kind) {
  std::map<Kind, Groups>& known = derive<PlacesByKind>(exec, mesh).known;
  if (!known.contains(kind)) {
    const Buffer<Index> findings = findingsOf(exec, mesh, kind);
    // Holes are grouped as in Topology. Those that are only cracks matter least.
    const Buffer<uint8_t> last = kind == Kind::holes ? derive<Cracks>(exec, mesh).closes : Buffer<uint8_t>();
    known.emplace(kind, largestFirst(exec, groupByTouch(exec, mesh, kind, findings), findings, last));
  }
  return known.at(kind);
}

}  // namespace meshlens::ML_BACKEND
