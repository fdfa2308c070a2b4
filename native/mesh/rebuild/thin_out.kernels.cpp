#include "mesh/rebuild/thin_out.hpp"

#include "mesh/bvh.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/mend/steps.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/reducer.hpp"

namespace meshlens::ML_BACKEND {
namespace {

bool staysNear(Exec& exec, const Mesh& fine, const Mesh& coarse, Leeway leeway) {
  const Source& source = derive<Source>(exec, fine);
  const Frame frame = derive<Surface>(exec, coarse).frame;
  const Bvh& bvh = derive<Bvh>(exec, coarse);
  const float usual = frame.toLocalLength(leeway.usual), most = frame.toLocalLength(leeway.most);
  const size_t stride = divideUp(fine.vertexCount(), 1 << 16), count = fine.vertexCount() / stride;
  const uint64_t strays = exec.reduce(count, uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t i) -> uint64_t {
    const Bvh::Closest closest = bvh.closestTo(frame.toLocal(source.position(i * stride)), most * most);
    return closest.leaf == kNone ? count : closest.squaredDistance > usual * usual;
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

}  // namespace

MeshRef withoutSpecks(Exec& exec, const MeshRef& contour, double cellSize) {
  Revision revision{contour};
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

MeshRef thinnedOut(Exec& exec, const MeshRef& fine, Leeway leeway) {
  for (MeshRef current = fine;;) {
    const MeshRef coarse = halved(exec, *current);
    if (!coarse || !staysNear(exec, *fine, *coarse, leeway)) return current;
    current = coarse;
  }
}

}  // namespace meshlens::ML_BACKEND
