#include "mesh/arrangement/audit.hpp"

#include "mesh/arrangement/screen.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/topology.hpp"

namespace meshlens::ML_BACKEND {

Audit Audit::of(Exec& exec, const Soup& soup) {
  const Screen screen = Screen::of(exec, soup);
  const Excerpt suspects = Excerpt::of(exec, soup, screen.suspects);
  if (!suspects.mesh) return {screen.calm, suspects, {}};
  const auto found = listIntersections(exec, *suspects.mesh, kMostCrossings);
  if (!found) refuseCrossings();
  const Buffer<uint64_t> pairs = *found;
  return {screen.calm, suspects, exec.download(exec.tabulate<FacePair>(pairs.size(), [=] ML_DEVICE(size_t i) {
            return FacePair{static_cast<Index>(pairs[i] >> 32), static_cast<Index>(pairs[i])};
          }))};
}

Buffer<Index> Audit::faulty(Exec& exec) const {
  if (!suspects.mesh) return {};
  const Buffer<Triangle> triangles = derive<Surface>(exec, *suspects.mesh).triangles;
  const Redundancy& redundancy = derive<Redundancy>(exec, *suspects.mesh);
  const Topology& topology = derive<Topology>(exec, *suspects.mesh);
  const Buffer<Index> pointOf = suspects.pointOf;
  const Buffer<uint8_t> isCalm = calm, pinched = exec.zeroed<uint8_t>(pointOf.size());
  // The excerpt's own rim looks open and pinched, but its points are calm.
  for (const Buffer<Index>& corners : {topology.nonManifoldVertices, topology.nonManifoldEdges,
                                       topology.misorientedEdges, topology.boundaryEdges}) {
    exec.forEach(corners.size(), [=] ML_DEVICE(size_t i) {
      const Index point = vertexAt(triangles, corners[i]);
      if (!isCalm[pointOf[point]]) storeRelaxed(pinched[point], 1);
    });
  }
  const Buffer<uint8_t> crosses = exec.zeroed<uint8_t>(triangles.size());
  const Buffer<Index> paired = exec.upload(crossings).as<Index>();
  exec.forEach(paired.size(), [=] ML_DEVICE(size_t i) { storeRelaxed(crosses[paired[i]], 1); });
  return exec.gather(suspects.triangleOf, exec.select(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    return crosses[t] || redundancy.degenerate[t] || redundancy.isDuplicate(t) || pinched[v.x] ||
           pinched[v.y] || pinched[v.z];
  }));
}

bool Audit::meetsOnlyAcross(Exec& exec, Index firstOfSecond) const {
  if (!suspects.mesh) return true;
  const Redundancy& redundancy = derive<Redundancy>(exec, *suspects.mesh);
  const Buffer<Index> triangleOf = suspects.triangleOf, copies = exec.zeroed<Index>(2 * triangleOf.size());
  const Buffer<FacePair> pairs = exec.upload(crossings);
  const auto operandOf = [=] ML_DEVICE(size_t t) -> int { return triangleOf[t] >= firstOfSecond; };
  const uint64_t repeats = exec.countIf(triangleOf.size(), [=] ML_DEVICE(size_t t) {
    return fetchAdd(copies[2 * redundancy.original[t] + operandOf(t)], 1) > 0;
  });
  return repeats == 0 && 0 == exec.countIf(pairs.size(), [=] ML_DEVICE(size_t i) {
    return operandOf(pairs[i].first) == operandOf(pairs[i].second);
  });
}

}  // namespace meshlens::ML_BACKEND
