#include "ops/simplify/scope.hpp"

#include "mesh/bulk.hpp"
#include "mesh/bvh/subset.hpp"
#include "mesh/distance/distance.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// An outlier is covered where its rounding takes no more than this share of the error.
constexpr double kAffordable = 1.0 / 64;

float reachWithin(Box3f box, float error) {
  const float rounding = kDistanceRounding * magnitudeOf(box);
  return error < 2 * rounding ? 0 : error - rounding;
}

}  // namespace

Scope Scope::of(Exec& exec, const Mesh& mesh, double maxError) {
  const Surface& surface = derive<Surface>(exec, mesh);
  // The bulk is about 1 across in its frame, so 1,000 allows anything and still squares to a finite float.
  const float error = min(surface.frame.toLocalLength(maxError), 1e3);
  const Box3f bulk = localBulkOf(exec.job, mesh);
  const float farthest = max<float>(magnitudeOf(bulk), kAffordable * error / kDistanceRounding);
  if (magnitudeOf(surface.box) <= farthest)
    return {surface.box, {}, derive<Bvh>(exec, mesh), reachWithin(surface.box, error)};

  const Buffer<Vec3f> points = surface.points;
  const Buffer<uint8_t> isFar = exec.tabulate<uint8_t>(
      points.size(), [=] ML_DEVICE(size_t i) { return largestComponent(absolute(points[i])) > farthest; });
  const Box3f box = exec.reduce(points.size(), bulk, Merge{}, [=] ML_DEVICE(size_t i) {
    return isFar[i] ? bulk : Box3f::around(points[i]);
  });
  const Buffer<Index> covered = exec.select(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    return magnitudeOf(surface.corners(t).box()) <= farthest;
  });
  return {box, isFar, treeOfChosen(exec, points, surface.triangles, covered, box), reachWithin(box, error)};
}

bool Scope::losesFarFaces(Exec& exec, const Surface& surface) const {
  const Buffer<uint8_t> far = isFar;
  const Buffer<Triangle> triangles = surface.triangles;
  return 0 < exec.countIf(far.empty() ? 0 : triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    return repeatsVertex(v) && (far[v.x] | far[v.y] | far[v.z]);
  });
}

void Scope::lockTheRest(Exec& exec, const Draft& draft) const {
  const Scope self = *this;
  const Buffer<uint8_t> stays = exec.zeroed<uint8_t>(draft.points.size());
  exec.forEach(draft.triangles.size(), [=] ML_DEVICE(size_t t) {
    for (int k = 0; k < 3 && !self.covers(draft, t); ++k) storeRelaxed(stays[draft.triangles[t][k]], 1);
  });
  exec.forEach(stays.size(), [=] ML_DEVICE(size_t vertex) {
    if (stays[vertex]) draft.traits[vertex] |= kLocked;
  });
}

Bvh Scope::treeOf(Exec& exec, const Draft& draft) const {
  if (isFar.empty()) return Bvh::of(exec, draft.points, draft.triangles, box);
  const Scope self = *this;
  const Buffer<Index> covered =
      exec.select(draft.triangles.size(), [=] ML_DEVICE(size_t t) { return self.covers(draft, t); });
  return treeOfChosen(exec, draft.points, draft.triangles, covered, box);
}

}  // namespace meshlens::ML_BACKEND
