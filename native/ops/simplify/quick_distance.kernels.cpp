#include "ops/simplify/quick_distance.hpp"

#include "mesh/distance/readings.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/distance/target.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The fewest give an RMS to within a few percent. The most are those of a mesh that is alone in its file.
constexpr size_t kFewestSamples = 512, kMostSamples = 200'000;

DistanceSummary quickDistance(Exec& exec, const Mesh& from, const Mesh& to, size_t count) {
  const Origin origin = Origin::of(exec, from);
  const Surface& surface = derive<Surface>(exec, from);
  const Target target = Target::of(exec, to);
  const Buffer<Site> sites = samplesOn(exec, surface, count);
  const size_t samples = sites.size(), vertices = surface.points.size();
  const Buffer<double> distances(samples + vertices + 3 * min(surface.triangles.size(), kMostSamples));
  forEachQuery(exec, distances.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    if (i < samples) {
      distances[i] = target.distanceFrom(origin, sites[i], hint);
    } else if (i < samples + vertices) {
      distances[i] = target.distanceTo(surface.frame.toWorld(surface.points[i - samples]), hint);
    } else {
      const Index half = i - samples - vertices;
      const Triangle3f face = surface.corners(half / 3);
      // Each side of an edge takes another third of it.
      const Vec3f point = face[half % 3] + (face[nextCorner(half % 3)] - face[half % 3]) * (1.0f / 3);
      distances[i] = target.distanceFrom(origin, {point, half / 3}, hint);
    }
  });
  const double largest =
      exec.reduce(distances.size(), 0.0, Max{}, [=] ML_DEVICE(size_t i) { return distances[i]; });
  const DistanceMeans means = meansOf({exec.download(distances.slice(0, samples)), 0, largest});
  return {means.rms, means.mean, largest};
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
