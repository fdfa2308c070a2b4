#include "mesh/rebuild/rebuild.hpp"

#include "mesh/bvh.hpp"
#include "mesh/distance/sight.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/mend/repair.hpp"
#include "mesh/rebuild/contour.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/reducer.hpp"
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

/// Walls and gaps that are thinner than a cell leave crumbs and bubbles.
MeshRef withoutSpecks(Exec& exec, Mesh contour, double cellSize) {
  Revision revision{share(std::move(contour))};
  const Mesh& mesh = *revision.mesh;
  const Components& components = derive<Components>(exec, mesh);
  const double cell = derive<Surface>(exec, mesh).frame.toLocalLength(cellSize);
  const double largest = exec.reduce(components.size(), 0.0, Max{},
                                     [=] ML_DEVICE(size_t i) { return components.extents[i].area; });
  const Buffer<uint8_t> specks = exec.tabulate<uint8_t>(components.size(), [=] ML_DEVICE(size_t i) {
    const Extent& extent = components.extents[i];
    const bool thinnerThanCell = std::fabs(extent.volume) < extent.area * cell / 2;
    return thinnerThanCell && (extent.volume < 0 || extent.area < 0.01 * largest);
  });
  dropGroups(exec, revision, components, specks);
  return resultOf(exec, revision);
}

/// Whether, of a sample of the fine mesh's vertices, 99% are within a tenth of a cell of the coarse mesh, and
/// all within two cells.
bool staysNear(Exec& exec, const Mesh& fine, const Mesh& coarse, double cellSize) {
  const Source& source = derive<Source>(exec, fine);
  const Frame frame = derive<Surface>(exec, coarse).frame;
  const Bvh& bvh = derive<Bvh>(exec, coarse);
  const float cell = frame.toLocalLength(cellSize);
  const size_t stride = divideUp(fine.vertexCount(), 1 << 16), count = fine.vertexCount() / stride;
  const uint64_t strays = exec.reduce(count, uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t i) -> uint64_t {
    const Bvh::Closest closest = bvh.closestTo(frame.toLocal(source.position(i * stride)), 4 * cell * cell);
    return closest.leaf == kNone ? count : closest.squaredDistance > cell * cell / 100;
  });
  return strays <= count / 100;
}

/// Locks the points of `mesh` that lie where `coarse` crosses itself.
void lockAtCrossings(Exec& exec, const Mesh& mesh, const Mesh& coarse, const Buffer<uint8_t>& traits) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Source& source = derive<Source>(exec, coarse);
  const Buffer<Index> partner = derive<Intersections>(exec, coarse).partner;
  exec.forEach(partner.size(), [=] ML_DEVICE(size_t t) {
    if (partner[t] == kNone) return;
    const Box3d exact = source.corners(t).box();
    const Box3f box{surface.frame.toLocal(exact.low), surface.frame.toLocal(exact.high)};
    bvh.forEachLeaf([&](const Box3f& other) { return other.overlaps(box); },
                    [&](Index leaf) {
                      for (int k = 0; k < 3; ++k)
                        storeRelaxed(traits[surface.triangles[bvh.triangleOf[leaf]][k]], kLocked);
                    });
  });
}

/// With half the triangles, and no crossing. Null where that fails.
MeshRef halved(Exec& exec, const Mesh& mesh) {
  const size_t count = mesh.triangleCount();
  Draft draft = draftOf(exec, mesh);
  const Buffer<uint8_t> traits = exec.filled<uint8_t>(draft.points.size(), kUnexamined);
  for (int attempt = 0; attempt < 5; ++attempt) {
    draft.traits = exec.gather(traits, draft.sourcePoint);
    const size_t locked =
        exec.countIf(traits.size(), [=] ML_DEVICE(size_t i) { return traits[i] == kLocked; });
    const size_t target = count / 2 + locked;
    const Draft reduced = Reducer(exec, Method::quadric, count, target).reduce(draft, target);
    if (reduced.triangles.size() > 0.8 * count) break;
    const MeshRef coarse = share(meshOf(exec, reduced, mesh));
    if (derive<Intersections>(exec, *coarse).pairs == 0) return coarse;
    lockAtCrossings(exec, mesh, *coarse, traits);
  }
  return nullptr;
}

MeshRef simplifiedWithinCells(Exec& exec, const MeshRef& fine, double cellSize) {
  for (MeshRef current = fine;;) {
    const MeshRef coarse = halved(exec, *current);
    if (!coarse || !staysNear(exec, *fine, *coarse, cellSize)) return current;
    current = coarse;
  }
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
  MeshRef solid = withoutSpecks(exec, std::move(contour), cellSize);
  if (!triangles)
    solid = simplifiedWithinCells(exec, solid, cellSize);
  else if (*triangles > 0)
    solid = simplified(exec, *solid, *triangles);
  return {solid, cellSize, chunks};
}

}  // namespace meshlens::ML_BACKEND
