#include "mesh/frame.hpp"

#include "exec/threads.hpp"

namespace meshlens {

Frame Frame::around(Box3d box) {
  const double extent = largestComponent(box.size());
  Frame frame;
  if (extent > 0) frame.scale = std::ldexp(1.0, clamp(-std::ilogb(extent), -1000, 1000));
  const double step = 4 / frame.scale;
  for (int axis = 0; axis < 3; ++axis) {
    const double centre = box.centre()[axis];
    if (std::fabs(centre) > 2 * step) frame.origin[axis] = centre - std::remainder(centre, step / 4);
  }
  return frame;
}

Box3d boundsOf(const Job& job, const Mesh& mesh) {
  return mesh.derived.get<Box3d>(Backend::host, [&] {
    const bool cloud = mesh.corners.empty();
    const size_t count = cloud ? mesh.vertexCount() : mesh.corners.size();
    if (count == 0) return Box3d{};
    constexpr size_t kBlock = 1 << 16;
    std::vector<Box3d> boxes(divideUp(count, kBlock));
    parallelBlocks(job, count, kBlock, [&](size_t begin, size_t end) {
      Box3d box = Box3d::empty();
      for (size_t i = begin; i < end; ++i)
        box = box.merged(Box3d::around(mesh.positions[cloud ? i : mesh.corners[i]]));
      boxes[begin / kBlock] = box;
    });
    Box3d bounds = Box3d::empty();
    for (const Box3d& box : boxes) bounds = bounds.merged(box);
    return bounds;
  });
}

void requireFaces(const Mesh& mesh, const std::string& purpose) {
  if (mesh.faceCount() == 0)
    throw Error(ErrorKind::input, "is a point cloud, and has no faces to " + purpose);
}

}  // namespace meshlens
