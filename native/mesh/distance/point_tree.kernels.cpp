#include "mesh/distance/point_tree.hpp"
#include "mesh/bvh/subset.hpp"
#include "mesh/drawn_in.hpp"

namespace meshlens::ML_BACKEND {
namespace {

struct CloudTree {
  Bvh bvh;

  static CloudTree build(Exec& exec, const Mesh& mesh) {
    const Source& source = derive<Source>(exec, mesh);
    const Box3d bounds = boundsOf(exec.job, mesh);
    const Frame frame = frameOf(exec.job, mesh);
    const Buffer<Vec3f> points = exec.tabulate<Vec3f>(source.vertexCount(), [=] ML_DEVICE(size_t vertex) {
      return drawnIn(frame, source.position(vertex));
    });
    return {treeOfPoints(exec, points, drawnIn(exec.job, frame, bounds))};
  }
};

}  // namespace

Bvh treeOfPoints(Exec& exec, const Buffer<Vec3f>& points, Box3f box) {
  const Buffer<Triangle> dots = exec.tabulate<Triangle>(points.size(), [=] ML_DEVICE(size_t i) {
    const Index point = i;
    return Triangle{point, point, point};
  });
  return Bvh::of(exec, points, dots, box);
}

const Bvh& treeToMeasureTo(Exec& exec, const Mesh& mesh) {
  return mesh.faceCount() > 0 ? treeWithoutCopies(exec, mesh) : derive<CloudTree>(exec, mesh).bvh;
}

}  // namespace meshlens::ML_BACKEND
