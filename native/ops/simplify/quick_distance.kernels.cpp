#include "ops/simplify/quick_distance.hpp"

#include "mesh/distance/sampling.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The fewest give an RMS to within a few percent. The most are those of a mesh that is alone in its file.
constexpr size_t kFewestSamples = 512, kMostSamples = 200'000;

DistanceSummary quickDistance(Exec& exec, const Mesh& from, const Mesh& to, size_t count) {
  const Surface& surface = derive<Surface>(exec, from);
  const Frame frame = derive<Surface>(exec, to).frame;
  const Bvh& bvh = derive<Bvh>(exec, to);
  const Buffer<Site> sites = samplesOn(exec, surface, count);
  const size_t samples = sites.size(), vertices = surface.points.size();
  const Buffer<float> distances(samples + vertices + 3 * min(surface.triangles.size(), kMostSamples));
  forEachQuery(exec, distances.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    Vec3f point;
    if (i < samples + vertices) {
      point = i < samples ? sites[i].point : surface.points[i - samples];
    } else {
      const size_t half = i - samples - vertices;
      const Triangle3f face = surface.corners(half / 3);
      // Each side of an edge takes another third of it.
      point = face[half % 3] + (face[nextCorner(half % 3)] - face[half % 3]) * (1.0f / 3);
    }
    const Bvh::Closest closest = bvh.closestTo(frame.toLocal(surface.frame.toWorld(point)), kInfinity, hint);
    hint = closest.leaf;
    distances[i] = std::sqrt(closest.squaredDistance);
  });
  const double sum = exec.reduce(samples, 0.0, Sum{}, [=] ML_DEVICE(size_t i) { return distances[i]; });
  const double squares =
      exec.reduce(samples, 0.0, Sum{}, [=] ML_DEVICE(size_t i) { return distances[i] * distances[i]; });
  const float largest =
      exec.reduce(distances.size(), 0.0f, Max{}, [=] ML_DEVICE(size_t i) { return distances[i]; });
  return {frame.toWorldLength(std::sqrt(squares / samples)), frame.toWorldLength(sum / samples),
          frame.toWorldLength(largest)};
}

}  // namespace

TwoWayDistance quickDistanceBetween(Exec& exec, const Mesh& a, const Mesh& b) {
  const size_t count = clamp(2 * a.triangleCount(), kFewestSamples, kMostSamples);
  return {quickDistance(exec, a, b, count), quickDistance(exec, b, a, count)};
}

double areaOf(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const double area = exec.reduce(surface.triangles.size(), 0.0, Sum{},
                                  [=] ML_DEVICE(size_t t) { return surface.corners(t).area(); });
  return area / surface.frame.scale / surface.frame.scale;
}

}  // namespace meshlens::ML_BACKEND
