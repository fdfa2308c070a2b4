#include "mesh/winding/voxels.hpp"

#include "mesh/bulk.hpp"
#include "mesh/winding/boundary.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A box over more cubes than this is marked at its corners alone.
constexpr Index kMostMarked = 27;

/// Makes the counts under boxes unknown, in a time that does not depend on their sizes.
struct Eraser {
  Voxels voxels;
  /// Summed along each axis in turn, these say how many large boxes hold each cube, modulo 2³².
  Buffer<uint32_t> steps;

  ML_DEVICE void erase(Box3f box) const {
    const Vec3<Index> low = voxels.placeOf(box.low), end = voxels.placeOf(box.high) + Vec3<Index>{1, 1, 1};
    if ((end.x - low.x) * (end.y - low.y) * (end.z - low.z) <= kMostMarked) {
      for (Index x = low.x; x < end.x; ++x) {
        for (Index y = low.y; y < end.y; ++y) {
          for (Index z = low.z; z < end.z; ++z)
            storeRelaxed(voxels.counts[voxels.indexOf({x, y, z})], Voxels::kUnknown);
        }
      }
      return;
    }
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3<Index> at{corner & 1 ? end.x : low.x, corner & 2 ? end.y : low.y,
                           corner & 4 ? end.z : low.z};
      if (at.x < voxels.size.x && at.y < voxels.size.y && at.z < voxels.size.z)
        fetchAdd(steps[voxels.indexOf(at)], (corner ^ corner >> 1 ^ corner >> 2) & 1 ? -1 : 1);
    }
  }
};

void sumAlong(Exec& exec, const Buffer<uint32_t>& steps, Index length, Index stride) {
  exec.forEach(steps.size() / length, [=] ML_DEVICE(size_t line) {
    const Index first = line / stride * stride * length + line % stride;
    uint32_t sum = 0;
    for (Index i = 0; i < length; ++i) steps[first + i * stride] = sum += steps[first + i * stride];
  });
}

}  // namespace

Voxels Voxels::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  // At the finest, a scan's surface touches one cube in thirty, and the counts fit a processor's cache.
  const double across = clamp(std::cbrt(4.0 * surface.triangles.size()), 48.0, 160.0);
  const Box3f bulk = localBulkOf(exec.job, mesh);
  const float side = largestComponent(bulk.size()) / across;
  // A layer on each side is clear of the bulk.
  const Vec3f low = bulk.low - Vec3f{side, side, side} * 1.5f;
  const Vec3<Index> size = (bulk.size() / side).as<Index>() + Vec3<Index>{4, 4, 4};
  const Box3d bounds{low.as<double>(), low.as<double>() + size.as<double>() * side};
  const Buffer<float> middles =
      crossingsOnGrid(exec, mesh, Lattice::grid(exec, Frame{}, bounds, size.as<uint64_t>()));
  const Voxels voxels{low, 1 / side, size, exec.tabulate<int8_t>(middles.size(), [=] ML_DEVICE(size_t i) {
                        return static_cast<int8_t>(std::fabs(middles[i]) <= INT8_MAX ? middles[i] : INT8_MIN);
                      })};

  const Eraser eraser{voxels, exec.zeroed<uint32_t>(middles.size())};
  exec.forEach(surface.triangles.size(), [=] ML_DEVICE(size_t t) { eraser.erase(surface.corners(t).box()); });
  exec.forEach(boundary.nodes.size(), [=] ML_DEVICE(size_t at) {
    const BoundaryNode& node = boundary.nodes[at];
    if (node.after != at + 1) return;
    Box3f shadow = Box3f::empty();
    for (Index i = node.first; i <= node.last; ++i) shadow = shadow.merged(Box3f::around(boundary.points[i]));
    shadow.low.z = low.z;
    eraser.erase(shadow);
  });
  sumAlong(exec, eraser.steps, size.z, 1);
  sumAlong(exec, eraser.steps, size.y, size.z);
  sumAlong(exec, eraser.steps, size.x, size.y * size.z);
  exec.forEach(middles.size(), [=] ML_DEVICE(size_t i) {
    if (eraser.steps[i] != 0) eraser.voxels.counts[i] = kUnknown;
  });
  return voxels;
}

}  // namespace meshlens::ML_BACKEND
