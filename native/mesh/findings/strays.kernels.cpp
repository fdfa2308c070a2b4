// A *tip* is a vertex whose faces are all needles that point at it, and the *bulk* is the box around all
// other vertices. A stray is a tip that is far from the bulk, and far from its neighbours for their spread.
#include "mesh/findings/strays.hpp"

#include "mesh/adjacency.hpp"
#include "mesh/exact_surface.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A spike is this many times longer than it is wide. Modelled needles and spires are blunter.
constexpr double kSpike = 100;
/// In diagonals of the bulk. From here on, a picture that fits the mesh shows the bulk as a speck.
constexpr double kFar = 10;

/// For each point, whether one of its faces is no needle that points at it.
Buffer<uint8_t> bluntPoints(Exec& exec, const ExactSurface& surface) {
  const Buffer<uint8_t> blunt = exec.zeroed<uint8_t>(surface.points.size());
  exec.forEach(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = surface.triangles[t];
    if (repeatsVertex(v)) return;
    const Triangle3d face = surface.localCorners(t);
    for (int k = 0; k < 3; ++k) {
      const Vec3d next = face[nextCorner(k)], base = face[previousCorner(k)] - next;
      if (squaredLength(face[k] - next) <= kSpike * kSpike * squaredLength(base))
        storeRelaxed(blunt[v[k]], 1);
    }
  });
  return blunt;
}

}  // namespace

Strays Strays::build(Exec& exec, const Mesh& mesh) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const size_t count = surface.points.size();
  const Buffer<uint8_t> blunt = bluntPoints(exec, surface);
  const Buffer<Index> tips = exec.select(count, [=] ML_DEVICE(size_t point) { return !blunt[point]; });
  if (tips.empty() || tips.size() == count) return {};

  const Box3d bulk = exec.reduce(count, Box3d::empty(), Merge{}, [=] ML_DEVICE(size_t point) {
    return blunt[point] ? Box3d::around(surface.local(point)) : Box3d::empty();
  });
  const double reach = kFar * bulk.diagonal();
  const Buffer<Index> distant = exec.gather(tips, exec.select(tips.size(), [=] ML_DEVICE(size_t i) {
    return bulk.squaredDistanceTo(surface.local(tips[i])) > reach * reach;
  }));
  if (distant.empty()) return {};

  // Unlike VertexCorners, these include the corners of triangles that repeat a vertex.
  const Groups corners = exec.group(surface.triangles.as<Index>(), count);
  // The faces of a finely cut cone are needles too, but its neighbours are spread around its base.
  const Buffer<Index> strays = exec.gather(distant, exec.select(distant.size(), [=] ML_DEVICE(size_t i) {
    Box3d neighbours = Box3d::empty();
    for (const Index corner : corners[distant[i]]) {
      for (int k = 0; k < 3; ++k) {
        const Index other = surface.triangles[corner / 3][k];
        if (other != distant[i]) neighbours = neighbours.merged(Box3d::around(surface.local(other)));
      }
    }
    const double least = kSpike * neighbours.diagonal();
    return neighbours.squaredDistanceTo(surface.local(distant[i])) > least * least;
  }));
  return {exec.tabulate<Index>(strays.size(), [=] ML_DEVICE(size_t i) { return corners[strays[i]][0]; })};
}

}  // namespace meshlens::ML_BACKEND
