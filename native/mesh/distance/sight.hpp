// What lies beside a place on the surface. `side` is 1 for the front of its face, and −1 for the back.
#pragma once

#include "core/bits.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/ray.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {

/// The length of which margins at a face are a share. It is the mesh's diagonal, which is under 4 in a frame
/// around all of it. In a frame around the bulk, it follows the face's own coordinates.
ML_DEVICE inline float spanAt(const Surface& surface, Index triangle) {
  const float diagonal = surface.box.diagonal();
  if (diagonal < 4) return diagonal;
  const Box3f box = surface.corners(triangle).box();
  return min(diagonal, 4 * max(0x1p-16f, largestComponent(highest(-box.low, box.high))));
}

/// Far enough off the surface to be past a face that lies on it up to rounding.
ML_DEVICE inline Vec3f beside(const Surface& surface, Site site, int side) {
  const Vec3f normal = normalized(surface.corners(site.triangle).areaVector());
  return snapped(site.point + normal * (side * 2e-5f * spanAt(surface, site.triangle)));
}

/// Casts a few rays from one side of a site, the same for the same seed, and calls visit(ray, direction) for
/// those that leave the mesh, until it returns false.
template <class Visit>
ML_DEVICE void forEachView(const Surface& surface, const Bvh& bvh, Site site, uint64_t seed, int side,
                           const Visit& visit) {
  constexpr int kRays = 16;
  const Vec3f normal = normalized(surface.corners(site.triangle).areaVector()) * float(side);
  const Vec3f origin = beside(surface, site, side);
  for (int i = 0; i < kRays; ++i) {
    const uint64_t own = 3 * (seed * kRays + i);
    const Vec3f scatter{randomUnit(own) - 0.5f, randomUnit(own + 1) - 0.5f, randomUnit(own + 2) - 0.5f};
    const Vec3f direction = normal + normalized(scatter) * 0.99f;
    const Ray ray(origin, direction);
    if (ray.cast(bvh, 0, kInfinity).leaf == kNone && !visit(ray, direction)) return;
  }
}

inline Buffer<float> windingBeside(Exec& exec, const Mesh& mesh, const Buffer<Site>& sites, int side) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Vec3f> points =
      exec.tabulate<Vec3f>(sites.size(), [=] ML_DEVICE(size_t i) { return beside(surface, sites[i], side); });
  return windingAtPoints(exec, mesh, WindingMethod::choose(exec, mesh, sites.size()), points);
}

}  // namespace meshlens::ML_BACKEND
