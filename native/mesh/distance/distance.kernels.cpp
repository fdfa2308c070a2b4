// Sampled surface distance, as in Metro: Cignoni, Rocchini and Scopigno 1998.
#include "mesh/distance/distance.hpp"

#include "mesh/distance/sampling.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr size_t kSamples = 200'000;
/// Bounds a launch's time.
constexpr size_t kMostQueries = 1 << 22;

struct Samples {
  Buffer<Vec3f> points;

  static Samples build(Exec& exec, const Mesh& mesh) {
    return {samplesOn(exec, derive<Surface>(exec, mesh), kSamples)};
  }
};

/// A mesh's surface, to be asked about points in the files' coordinates.
struct Target {
  /// In the frame. From further away the whole mesh is a dot, and float32 would overflow.
  static constexpr double kFarthest = 1e8;

  Frame frame;
  Bvh bvh;

  static Target of(Exec& exec, const Mesh& mesh) {
    return {derive<Surface>(exec, mesh).frame, derive<Bvh>(exec, mesh)};
  }

  ML_DEVICE bool isFar(Vec3d point) const {
    return largestComponent(absolute(point - frame.origin)) * frame.scale > kFarthest;
  }

  /// Stops at the first triangle within `enough`. Leaves the nearest leaf seen in `hint`.
  ML_DEVICE double distanceTo(Vec3d point, Index& hint, double enough = 0) const {
    if (isFar(point)) return dot(point - frame.origin, normalized(point - frame.origin));
    const Vec3f query = frame.toLocal(point);
    const float settled = frame.toLocalLength(enough);
    float least = kInfinity, reach = kInfinity;
    const auto visit = [&](Index leaf) {
      const float squared = squaredLength(bvh.leaves[leaf].closestTo(query) - query);
      if (squared < least) least = squared, hint = leaf, reach = squared <= settled * settled ? 0 : squared;
    };
    if (hint != kNone) visit(hint);
    if (reach > 0) bvh.search(reach, [&](const Box3f& box) { return box.squaredDistanceTo(query); }, visit);
    return frame.toWorldLength(std::sqrt(least));
  }
};

struct Moments {
  double sum, squares, largest;

  ML_SHARED Moments merged(const Moments& other) const {
    return {sum + other.sum, squares + other.squares, max(largest, other.largest)};
  }
};

/// In units of `unit`, so that squares neither overflow nor vanish. Distances below `enough` are not exact.
Moments momentsOf(Exec& exec, const Buffer<Vec3f>& points, Frame frame, const Target& target, double unit,
                  double enough) {
  Moments all{0, 0, 0};
  for (size_t first = 0; first < points.size(); first += kMostQueries) {
    const Buffer<double> distances(min(kMostQueries, points.size() - first));
    forEachQuery(exec, distances.size(), [=] ML_DEVICE(size_t i, Index& hint) {
      distances[i] = target.distanceTo(frame.toWorld(points[first + i]), hint, enough * unit) / unit;
    });
    all = all.merged(exec.reduce(distances.size(), Moments{0, 0, 0}, Merge{}, [=] ML_DEVICE(size_t i) {
      return Moments{distances[i], distances[i] * distances[i], distances[i]};
    }));
  }
  return all;
}

DistanceSummary distanceFrom(Exec& exec, const Mesh& from, const Mesh& to) {
  const Surface& surface = derive<Surface>(exec, from);
  const Target target = Target::of(exec, to);
  const double unit = 1 / min(surface.frame.scale, target.frame.scale);
  const Moments inside = momentsOf(exec, derive<Samples>(exec, from).points, surface.frame, target, unit, 0);
  // A vertex matters only if it is further than every sample.
  const Moments corners =
      momentsOf(exec, surface.points, surface.frame, target, unit, inside.largest * 0.999);
  return {unit * std::sqrt(inside.squares / kSamples), unit * inside.sum / kSamples,
          unit * max(inside.largest, corners.largest)};
}

}  // namespace

TwoWayDistance distanceBetween(Exec& exec, const Mesh& a, const Mesh& b) {
  exec.job.progress("Measuring the distance", 0);
  const DistanceSummary there = distanceFrom(exec, a, b);
  exec.job.progress("Measuring the distance", 0.5);
  return {there, distanceFrom(exec, b, a)};
}

Array<float> vertexDistances(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned) {
  const Source& source = derive<Source>(exec, from);
  const Target target = Target::of(exec, to);
  const Array<float> all(source.vertexCount());
  const WindingMethod method =
      isSigned ? WindingMethod::choose(exec, to, all.size()) : WindingMethod{false, kMostQueries};
  const ChunkRequest request{
      .items = all.size(),
      .bytesPerItem = sizeof(float) + (isSigned ? sizeof(Vec3f) + kWindingBytesPerPoint : 0),
      .mostItems = min<uint64_t>(method.mostQueries, kMostQueries)};
  exec.forEachChunk("Measuring the distance", request, [&](Chunk chunk) {
    const Buffer<float> distances(chunk.count);
    forEachQuery(exec, chunk.count, [=] ML_DEVICE(size_t i, Index& hint) {
      distances[i] = target.distanceTo(source.position(chunk.first + i), hint);
    });
    if (isSigned) {
      const Buffer<Vec3f> points = exec.tabulate<Vec3f>(chunk.count, [=] ML_DEVICE(size_t i) {
        const Vec3d point = source.position(chunk.first + i);
        return target.isFar(point) ? Vec3f{Target::kFarthest, 0, 0} : target.frame.toLocal(point);
      });
      const Buffer<float> winding = windingAtPoints(exec, to, method, points);
      exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
        if (winding[i] > 0.5f && distances[i] > 0) distances[i] = -distances[i];
      });
    }
    exec.downloadInto(&all[chunk.first], distances);
  });
  return all;
}

}  // namespace meshlens::ML_BACKEND
