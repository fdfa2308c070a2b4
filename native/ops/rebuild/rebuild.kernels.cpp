#include "mesh/bvh.hpp"
#include "ops/intersections/intersections.hpp"
#include "ops/rebuild/contour.hpp"
#include "ops/repair/repair.hpp"
#include "ops/repair/steps.hpp"
#include "ops/simplify/simplify.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Walls and gaps that are thinner than a cell leave crumbs and bubbles.
MeshRef withoutSpecks(Exec& exec, Mesh contour, double cellSize) {
  Revision revision{share(std::move(contour))};
  const double size = min(3 * cellSize / boundsOf(exec.job, *revision.mesh).diagonal(), 0.05);
  revision.apply(exec.job, dropDebris(exec, *revision.mesh, size, false));
  return resultOf(exec, revision);
}

/// Whether, of a sample of the fine mesh's vertices, 99% are within a tenth of a cell of the coarse mesh, and
/// all within half of one.
bool staysNear(Exec& exec, const Mesh& fine, const Mesh& coarse, double cellSize) {
  const Source& source = derive<Source>(exec, fine);
  const Frame frame = derive<Surface>(exec, coarse).frame;
  const Bvh& bvh = derive<Bvh>(exec, coarse);
  const float cell = frame.toLocalLength(cellSize);
  const size_t stride = divideUp(fine.vertexCount(), 1 << 16), count = fine.vertexCount() / stride;
  const uint64_t strays = exec.reduce(count, uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t i) -> uint64_t {
    const Bvh::Closest closest = bvh.closestTo(frame.toLocal(source.position(i * stride)), cell * cell / 4);
    return closest.leaf == kNone ? count : closest.squaredDistance > cell * cell / 100;
  });
  return strays <= count / 100;
}

/// Halves the triangles again and again, and keeps the last that stays near and does not cross itself.
MeshRef simplifiedWithinCells(Exec& exec, const MeshRef& fine, double cellSize) {
  MeshRef best = fine;
  for (MeshRef current = fine;;) {
    const MeshRef coarse = simplified(exec, *current, current->triangleCount() / 2);
    const bool shrank = coarse->triangleCount() < 0.9 * current->triangleCount();
    if (!shrank || !staysNear(exec, *fine, *coarse, cellSize)) return best;
    if (derive<Intersections>(exec, *coarse).pairs == 0) best = coarse;
    current = coarse;
  }
}

Value rebuild(Exec& exec, const Value& params) {
  const MeshRef original = params["mesh"].mesh();
  requireFaces(*original, "rebuild");
  const uint64_t resolution = params["resolution"].count();
  if (resolution < 8 || resolution > 2048)
    throw Error(ErrorKind::usage, "the resolution must be from 8 to 2,048");

  Repair repair(exec, original, record({}));
  repair.clean();
  auto [contour, cellSize, chunks] = contourOf(exec, *repair.revision.mesh, resolution);
  if (contour.faceCount() == 0) {
    throw Error(ErrorKind::input,
                "encloses nothing as thick as a cell. A flat sheet has no inside, and thin walls need a "
                "higher resolution.");
  }
  MeshRef solid = withoutSpecks(exec, std::move(contour), cellSize);
  if (!params.has("triangles"))
    solid = simplifiedWithinCells(exec, solid, cellSize);
  else if (params["triangles"].count() > 0)
    solid = simplified(exec, *solid, params["triangles"].count());
  return record({{"mesh", solid}, {"cellSize", cellSize}, {"chunks", chunks}});
}

const Operation rebuildOperation("rebuild", rebuild);

}  // namespace
}  // namespace meshlens::ML_BACKEND
