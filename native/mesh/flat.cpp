#include "mesh/flat.hpp"

#include <algorithm>
#include <vector>

#include "core/bits.hpp"
#include "mesh/bulk.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {
namespace {

std::vector<Vec3d> someCornersWithin(const Mesh& mesh, Box3d box) {
  constexpr uint64_t kTries = 64;
  std::vector<Vec3d> sample;
  for (uint64_t i = 1; i <= kTries; ++i) {
    const Vec3d place = mesh.positions[mesh.corners[mix(i) % mesh.corners.size()]];
    if (box.overlaps(Box3d::around(place))) sample.push_back(place);
  }
  return sample;
}

}  // namespace

bool liesInOnePlane(const Job& job, const Mesh& mesh) {
  if (mesh.corners.empty()) return false;
  const Box3d bulk = bulkOf(job, mesh);
  const std::vector<Vec3d> sample = someCornersWithin(mesh, bulk);
  if (sample.empty()) return false;

  // The wider the triangle that gives the plane, the less its corners' rounding tips it.
  const double size = largestComponent(bulk.size());
  const Vec3d origin = sample[0];
  const auto offsetOf = [&](Vec3d place) { return (place - origin) / size; };
  const Vec3d along = offsetOf(std::ranges::max(sample, {}, [&](Vec3d p) { return length(offsetOf(p)); }));
  const auto normalWith = [&](Vec3d place) { return cross(along, offsetOf(place)); };
  const Vec3d widest =
      normalWith(std::ranges::max(sample, {}, [&](Vec3d p) { return length(normalWith(p)); }));
  if (!(length(widest) > 0)) return false;
  const Vec3d normal = normalized(widest);

  const auto isInPlane = [&](Vec3d place) {
    return std::fabs(dot(offsetOf(place), normal)) <= 0x1p-20 * (1 + length(offsetOf(place)));
  };
  if (!std::ranges::all_of(sample, isInPlane)) return false;
  // A tiny solid on a wide floor is near the plane too, but some of its edges are steep.
  const auto isLevel = [&](Vec3d edge) { return 64 * std::fabs(dot(edge, normal)) <= length(edge); };
  return std::ranges::all_of(triangulationOf(job, mesh).vertices, [&](Triangle v) {
    const Vec3d a = mesh.positions[v.x], b = mesh.positions[v.y], c = mesh.positions[v.z];
    return isInPlane(a) && isInPlane(b) && isInPlane(c) && isLevel(b - a) && isLevel(c - b) && isLevel(a - c);
  });
}

}  // namespace meshlens
