#include "mesh/findings/topology.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Buffer<Index> firstHalves(Exec& exec, const Edges& edges, const Buffer<Index>& chosen) {
  return exec.tabulate<Index>(chosen.size(), [=] ML_DEVICE(size_t i) { return edges[chosen[i]][0]; });
}

struct Fans {
  /// For each point, how many groups of faces that share no edge there meet at it, and its lowest corner.
  Buffer<Index> count, corner;
};

Fans fansAtPoints(Exec& exec, const Surface& surface, const Edges& edges) {
  const Buffer<Triangle> triangles = surface.triangles;
  const DisjointSets sets = DisjointSets::of(exec, 3 * triangles.size());
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = edges[edge];
    for (Index i = 1; i < halves.size(); ++i) joinCorners(sets, triangles, halves[0], halves[i]);
  });
  const Fans fans{exec.zeroed<Index>(surface.points.size()), exec.filled(surface.points.size(), kNone)};
  exec.forEach(3 * triangles.size(), [=] ML_DEVICE(size_t corner) {
    if (!sets.isRoot(corner) || edges.edgeOf[corner] == kNone) return;
    fetchAdd(fans.count[vertexAt(triangles, corner)], 1);
    fetchMin(fans.corner[vertexAt(triangles, corner)], corner);
  });
  return fans;
}

}  // namespace

Partition connectedEdges(Exec& exec, const Surface& surface, const Buffer<Index>& halfEdges) {
  const Buffer<Triangle> triangles = surface.triangles;
  const DisjointSets sets = DisjointSets::of(exec, halfEdges.empty() ? 0 : surface.points.size());
  exec.forEach(halfEdges.size(), [=] ML_DEVICE(size_t i) {
    sets.unite(vertexAt(triangles, halfEdges[i]), vertexAt(triangles, nextAround(halfEdges[i])));
  });
  const Buffer<Index> labels = exec.tabulate<Index>(
      halfEdges.size(), [=] ML_DEVICE(size_t i) { return sets.find(vertexAt(triangles, halfEdges[i])); });
  return Partition::of(exec, labels, surface.points.size());
}

Topology Topology::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const Buffer<Triangle> triangles = surface.triangles;
  const size_t points = surface.points.size();
  Topology topology;

  const Buffer<Index> unbalanced =
      exec.select(edges.size(), [=] ML_DEVICE(size_t edge) { return !isBalanced(triangles, edges[edge]); });
  const auto boundary =
      exec.select(unbalanced.size(), [=] ML_DEVICE(size_t i) { return edges[unbalanced[i]].size() == 1; });
  const auto misoriented =
      exec.select(unbalanced.size(), [=] ML_DEVICE(size_t i) { return edges[unbalanced[i]].size() == 2; });
  topology.edges = edges.size();
  topology.balanced = unbalanced.empty();
  topology.boundaryEdges = firstHalves(exec, edges, exec.gather(unbalanced, boundary));
  topology.misorientedEdges = firstHalves(exec, edges, exec.gather(unbalanced, misoriented));
  topology.nonManifoldEdges = firstHalves(
      exec, edges, exec.select(edges.size(), [=] ML_DEVICE(size_t edge) { return edges[edge].size() > 2; }));
  topology.holes = connectedEdges(exec, surface, topology.boundaryEdges);

  const Fans fans = fansAtPoints(exec, surface, edges);
  topology.vertices = exec.countIf(points, [=] ML_DEVICE(size_t point) { return fans.count[point] > 0; });
  topology.nonManifoldVertices = exec.gather(
      fans.corner, exec.select(points, [=] ML_DEVICE(size_t point) { return fans.count[point] > 1; }));

  const DisjointSets connected = DisjointSets::of(exec, points);
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    if (repeatsVertex(v)) return;
    connected.unite(v.x, v.y);
    connected.unite(v.x, v.z);
  });
  topology.connected = connected;
  topology.components = exec.countIf(
      points, [=] ML_DEVICE(size_t point) { return fans.count[point] > 0 && connected.isRoot(point); });
  return topology;
}

}  // namespace meshlens::ML_BACKEND
