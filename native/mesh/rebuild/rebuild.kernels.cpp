#include "mesh/rebuild/rebuild.hpp"

#include "mesh/distance/sight.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/mend/repair.hpp"
#include "mesh/rebuild/contour.hpp"
#include "mesh/rebuild/thin_out.hpp"
#include "mesh/reduce/simplified.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The peak while a contour is cleaned and simplified, as measured, for each of its triangles.
constexpr double kBytesPerTriangle = 230;

/// The memory for each square of the resolution. The contour has two triangles for each grid line that meets
/// the outer surface.
double bytesPerSquare(Exec& exec, const Mesh& mesh) {
  constexpr size_t kSamples = 1024;
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Site> sites = samplesOn(exec, surface, kSamples);
  const Buffer<float> front = windingBeside(exec, mesh, sites, 1),
                      back = windingBeside(exec, mesh, sites, -1);
  const double lines = exec.reduce(kSamples, 0.0, Sum{}, [=] ML_DEVICE(size_t i) {
    const Vec3f slant = absolute(normalized(surface.corners(sites[i].triangle).areaVector()));
    return (front[i] > 0.5f) != (back[i] > 0.5f) ? slant.x + slant.y + slant.z : 0;
  });
  const double side = largestComponent(surface.box.size());
  return 2 * kBytesPerTriangle * lines / kSamples * derive<Totals>(exec, mesh).area / (side * side);
}

void requireRoom(Exec& exec, const Mesh& mesh, uint64_t resolution) {
  const double each = bytesPerSquare(exec, mesh), needed = each * resolution * resolution;
  const uint64_t free = min(exec.freeMemory(), exec.job.freeHostMemory);
  if (needed <= free) return;
  const bool onGpu = free < exec.job.freeHostMemory;
  throw Error(onGpu ? ErrorKind::deviceMemory : ErrorKind::memory,
              "rebuilding at " + formatCount(resolution) + " cells needs about " + formatBytes(needed) +
                  " of memory, and " + (onGpu ? "the GPU" : "the machine") + " has " + formatBytes(free) +
                  " free. Choose a resolution of at most " + formatCount(0.9 * std::sqrt(free / each)) + ".");
}

}  // namespace

Rebuilt rebuiltOnGrid(Exec& exec, const MeshRef& mesh, uint64_t resolution, std::optional<size_t> triangles) {
  Repair repair(exec, mesh);
  repair.clean();
  requireRoom(exec, *repair.revision.mesh, resolution);
  auto [contour, cellSize, chunks] = contourOf(exec, *repair.revision.mesh, resolution);
  if (contour.faceCount() == 0) {
    throw Error(ErrorKind::input,
                "encloses nothing as thick as a cell. A flat sheet has no inside, and thin walls need a "
                "higher resolution.");
  }
  MeshRef solid = withoutSpecks(exec, share(std::move(contour)), cellSize);
  if (!triangles)
    solid = thinnedOut(exec, solid, {cellSize / 10, 2 * cellSize});
  else if (*triangles > 0)
    solid = simplified(exec, *solid, *triangles);
  return {solid, cellSize, chunks};
}

}  // namespace meshlens::ML_BACKEND
