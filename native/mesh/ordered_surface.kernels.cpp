#include "mesh/ordered_surface.hpp"

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

OrderedSurface OrderedSurface::of(Exec& exec, const Surface& surface) {
  const size_t count = surface.points.size();
  const Buffer<Index> sourcePoint = coherentOrder(exec, surface.points, surface.box), place(count);
  exec.forEach(count, [=] ML_DEVICE(size_t vertex) { place[sourcePoint[vertex]] = vertex; });
  const Buffer<Triangle> triangles = exec.gather(place, surface.triangles.as<Index>()).as<Triangle>();
  const Buffer<Index> lowestVertex = exec.tabulate<Index>(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    return repeatsVertex(v) ? kNone : min(v.x, min(v.y, v.z));
  });
  const Buffer<Index> sourceTriangle = exec.group(lowestVertex, count).members;
  return {exec.gather(surface.points, sourcePoint), exec.gather(triangles, sourceTriangle), sourcePoint,
          sourceTriangle};
}

}  // namespace meshlens::ML_BACKEND
