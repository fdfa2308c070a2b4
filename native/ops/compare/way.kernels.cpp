#include "ops/compare/way.hpp"

#include "core/bits.hpp"
#include "mesh/bulk.hpp"
#include "mesh/distance/distance.hpp"
#include "mesh/distance/point_tree.hpp"
#include "mesh/distance/sampling.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A mean of numbers from 0 to 1 is then good to about 0.001.
constexpr size_t kNormalSamples = 50'000;
/// In the frame: a few roundings of a float. Triangles whose distances differ by less are equally near.
constexpr float kTie = 1e-6f;

/// Empty unless it has one on each point.
Buffer<Vec3f> normalsOfCloud(Exec& exec, const Mesh& cloud) {
  const Attribute* normals = cloud.attribute("normal");
  return normals && normals->domain == Domain::vertex ? exec.upload(normals->values.as<Vec3f>())
                                                      : Buffer<Vec3f>();
}

bool hasNormals(const Mesh& mesh) {
  const Attribute* normals = mesh.attribute("normal");
  return mesh.faceCount() > 0 || (normals && normals->domain == Domain::vertex);
}

/// Where the nearest place is on an edge or a corner, it is that of the triangle which faces the query most
/// squarely, so that the answer does not depend on the order of the search.
ML_DEVICE Vec3f nearestFaceNormal(const Bvh& bvh, Vec3f query, const Bvh::Closest& closest) {
  const float reach = std::sqrt(closest.squaredDistance) * (1 + kTie) + kTie;
  Vec3f best{0, 0, 0};
  float squarest = -1;
  bvh.forEachLeaf([&](const auto& box) { return box.squaredDistanceTo(query) <= reach * reach; },
                  [&](Index leaf) {
                    const Vec3f away = query - bvh.leaves[leaf].closestTo(query);
                    if (squaredLength(away) > reach * reach) return;
                    const Vec3f normal = normalized(bvh.leaves[leaf].areaVector());
                    const float squareness = std::fabs(dot(normal, away));
                    if (squareness > squarest && squaredLength(normal) > 0)
                      squarest = squareness, best = normal;
                  });
  return best;
}

/// In whole numbers, whose sums do not depend on their order.
struct Agreement {
  static constexpr float kWhole = 1 << 24;
  uint64_t sum, count;

  ML_SHARED Agreement merged(Agreement other) const { return {sum + other.sum, count + other.count}; }
};

}  // namespace

Way Way::of(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned) {
  const DistanceReadings readings = readDistances(exec, from, to, isSigned);
  const Buffer<double> values = exec.upload(readings.values);
  Buffer<uint64_t> keys = exec.tabulate<uint64_t>(
      values.size(), [=] ML_DEVICE(size_t i) { return bitCast<uint64_t>(values[i]); });
  Buffer<Index> unused = exec.zeroed<Index>(values.size());
  exec.sortPairs(keys, unused);
  return {readings, meansOf(readings), exec.download(keys).as<double>()};
}

double quantileOf(std::span<const Way> ways, double share) {
  const auto isShort = [&](double distance) {
    double sum = 0;
    for (const Way& way : ways) sum += way.shareWithin(distance);
    return sum / ways.size() < share;
  };
  double least = std::numeric_limits<double>::infinity();
  for (const Way& way : ways) {
    const double* found = std::ranges::partition_point(way.ascending, isShort);
    if (found != way.ascending.end()) least = min(least, *found);
  }
  return least;
}

std::optional<double> normalAgreement(Exec& exec, const Mesh& from, const Mesh& to) {
  if (!hasNormals(from) || !hasNormals(to)) return std::nullopt;
  const bool fromCloud = from.faceCount() == 0;
  const Source& source = derive<Source>(exec, from);
  const Surface surface = fromCloud ? Surface{} : derive<Surface>(exec, from);
  const Buffer<Site> sites = fromCloud ? Buffer<Site>() : samplesOn(exec, surface, kNormalSamples);
  const Buffer<Vec3f> ours = fromCloud ? normalsOfCloud(exec, from) : Buffer<Vec3f>();
  const Buffer<Vec3f> theirs = to.faceCount() == 0 ? normalsOfCloud(exec, to) : Buffer<Vec3f>();
  const Frame frame = frameOf(exec.job, to);
  const Bvh& bvh = treeToMeasureTo(exec, to);

  const Buffer<Agreement> each(fromCloud ? ours.size() : sites.size());
  forEachQuery(exec, each.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    // Beyond this, squares would overflow.
    const Vec3f far{1e15f, 1e15f, 1e15f};
    const Vec3d point = fromCloud ? source.position(i) : surface.frame.toWorld(sites[i].point);
    const Vec3f query = lowest(highest(frame.toLocal(point), -far), far);
    const Bvh::Closest closest = bvh.closestTo(query, kInfinity, hint);
    hint = closest.leaf;
    const Vec3f own = normalized(fromCloud ? ours[i] : surface.corners(sites[i].triangle).areaVector());
    const Vec3f other =
        theirs.empty() ? nearestFaceNormal(bvh, query, closest) : normalized(theirs[bvh.triangleOf[hint]]);
    const bool counts = squaredLength(own) > 0 && squaredLength(other) > 0;
    const float cosine = counts ? min(std::fabs(dot(own, other)), 1.0f) : 0;
    each[i] = {static_cast<uint64_t>(cosine * Agreement::kWhole), counts};
  });
  const Agreement all =
      exec.reduce(each.size(), Agreement{0, 0}, Merge{}, [=] ML_DEVICE(size_t i) { return each[i]; });
  if (all.count == 0) return std::nullopt;
  return static_cast<double>(all.sum) / Agreement::kWhole / all.count;
}

}  // namespace meshlens::ML_BACKEND
