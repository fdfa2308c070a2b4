#include "mesh/mend/rim_edges.hpp"

#include "mesh/adjacency.hpp"
#include "mesh/exact_surface.hpp"

namespace meshlens::ML_BACKEND {

Array<RimEdge> rimEdgesOf(Exec& exec, const Mesh& mesh, const Buffer<Index>& halfEdges) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  return exec.download(exec.tabulate<RimEdge>(halfEdges.size(), [=] ML_DEVICE(size_t i) {
    const Index half = halfEdges[i], corner = nextAround(half);
    const Index from = vertexAt(surface.triangles, corner), to = vertexAt(surface.triangles, half);
    return RimEdge{half,
                   corner,
                   from,
                   to,
                   surface.local(from),
                   surface.local(to),
                   surface.local(vertexAt(surface.triangles, previousAround(half)))};
  }));
}

Chords chordsOf(Exec& exec, const Mesh& mesh, const Buffer<Index>& halfEdges) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const Buffer<uint8_t> onRim = exec.zeroed<uint8_t>(surface.points.size());
  exec.forEach(halfEdges.size(), [=] ML_DEVICE(size_t i) {
    storeRelaxed(onRim[vertexAt(surface.triangles, halfEdges[i])], 1);
  });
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

}  // namespace meshlens::ML_BACKEND
