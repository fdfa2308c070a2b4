// Sampled surface distance, as in Metro: Cignoni, Rocchini and Scopigno 1998.
#include "mesh/distance/distance.hpp"

#include "core/bits.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Bounds a launch's time.
constexpr size_t kMostQueries = 1 << 22;
/// About as many sites as a map reads.
constexpr uint64_t kSitesOfMap = 1'000'000;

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

  /// A far point comes no nearer than kFarthest, in some direction.
  ML_DEVICE Vec3f toLocal(Vec3d point) const {
    return isFar(point) ? Vec3f{kFarthest, 0, 0} : frame.toLocal(point);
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

/// Makes distances negative where their `points`, in the frame of `to`, are inside it.
template <class T>
void signInside(Exec& exec, const Mesh& to, WindingMethod method, const Buffer<Vec3f>& points,
                const Buffer<T>& distances) {
  const Buffer<float> winding = windingAtPoints(exec, to, method, points);
  exec.forEach(points.size(), [=] ML_DEVICE(size_t i) {
    if (winding[i] > 0.5f && distances[i] > 0) distances[i] = -distances[i];
  });
}

Array<double> distancesAt(Exec& exec, const Mesh& from, const Mesh& to, std::optional<WindingMethod> signing,
                          const Array<Site>& all) {
  const Frame frame = derive<Surface>(exec, from).frame;
  const Target target = Target::of(exec, to);
  const Array<double> result(all.size());
  const size_t step = signing ? clamp<uint64_t>(signing->mostQueries, 1, kMostQueries) : kMostQueries;
  for (size_t first = 0; first < all.size(); first += step) {
    const Buffer<Site> sites = exec.upload(all.slice(first, min(step, all.size() - first)));
    const Buffer<double> distances(sites.size());
    forEachQuery(exec, sites.size(), [=] ML_DEVICE(size_t i, Index& hint) {
      distances[i] = target.distanceTo(frame.toWorld(sites[i].point), hint);
    });
    if (signing) {
      const Buffer<Vec3f> points = exec.tabulate<Vec3f>(
          sites.size(), [=] ML_DEVICE(size_t i) { return target.toLocal(frame.toWorld(sites[i].point)); });
      signInside(exec, to, *signing, points, distances);
    }
    exec.downloadInto(&result[first], distances);
  }
  return result;
}

/// Sites along the sides of `from`, for its slivers, and sites opposite the sides of `to`. Those are taken a
/// little beyond each side: on the rim of a pinhole the distance is still zero.
Array<Site> sitesOfFeatures(Exec& exec, const Mesh& from, const Mesh& to, double spacing) {
  const Target own = Target::of(exec, from);
  const Surface& other = derive<Surface>(exec, to);
  const Buffer<SideSite> ours = sitesOnSides(exec, derive<Surface>(exec, from));
  const Buffer<SideSite> theirs = sitesOnSides(exec, other);
  const Frame frame = other.frame;
  // What is wider than this, the samples find.
  const double widest = frame.toLocalLength(own.frame.toWorldLength(spacing));
  const Buffer<Site> sites(ours.size() + theirs.size());
  exec.forEach(ours.size(), [=] ML_DEVICE(size_t i) { sites[i] = ours[i].site; });
  forEachQuery(exec, theirs.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    const SideSite side = theirs[i];
    const float beyond = min<double>(length(side.outward), widest) * (0.1f + 0.4f * randomUnit(i));
    const Vec3d point = frame.toWorld(side.site.point + normalized(side.outward) * beyond);
    const Bvh::Closest closest = own.bvh.closestTo(own.toLocal(point), kInfinity, hint);
    hint = closest.leaf;
    // From far away, rounding takes the closest point off its triangle.
    sites[ours.size() + i] = {own.bvh.leaves[hint].closestTo(closest.point), own.bvh.triangleOf[hint]};
  });
  return exec.download(sites);
}

/// The distance of the farthest vertex, or a lesser one where that is below `enough`.
double farthestVertex(Exec& exec, const Surface& surface, const Target& target, double enough) {
  double farthest = 0;
  for (size_t first = 0; first < surface.points.size(); first += kMostQueries) {
    const Buffer<double> distances(min(kMostQueries, surface.points.size() - first));
    forEachQuery(exec, distances.size(), [=] ML_DEVICE(size_t i, Index& hint) {
      distances[i] = target.distanceTo(surface.frame.toWorld(surface.points[first + i]), hint, enough);
    });
    farthest =
        exec.reduce(distances.size(), farthest, Max{}, [=] ML_DEVICE(size_t i) { return distances[i]; });
  }
  return farthest;
}

DistanceSummary distanceFrom(Exec& exec, const Mesh& from, const Mesh& to) {
  const Survey survey = surveyDistance(exec, from, to, distanceField(exec, from, to, false));
  const double largest = survey.extremes[0].value;
  // In units of the largest, so that squares neither overflow nor vanish.
  const double unit = largest > 0 ? largest : 1;
  double sum = 0, squares = 0;
  for (const SiteReading& sample : survey.samples())
    sum += sample.value / unit, squares += (sample.value / unit) * (sample.value / unit);
  const double vertices =
      farthestVertex(exec, derive<Surface>(exec, from), Target::of(exec, to), largest * 0.999);
  return {unit * std::sqrt(squares / survey.sampleCount), unit * sum / survey.sampleCount,
          max(largest, vertices)};
}

}  // namespace

Field distanceField(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned) {
  const auto signing = isSigned ? std::optional(WindingMethod::choose(exec, to, kSitesOfMap)) : std::nullopt;
  return [&exec, &from, &to, signing](const Array<Site>& sites) {
    return distancesAt(exec, from, to, signing, sites);
  };
}

Survey surveyDistance(Exec& exec, const Mesh& from, const Mesh& to, const Field& field) {
  const Samples& samples = derive<Samples>(exec, from);
  Survey survey = samples.survey(field);
  if (samples.hasLongTriangles) survey.read(field, sitesOfFeatures(exec, from, to, samples.spacing));
  const Score farthest = [](double distance) { return std::fabs(distance); };
  survey.extremes = {survey.sharpened(HostSurface::of(exec.job, from), field, farthest).value()};
  return survey;
}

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
      const Buffer<Vec3f> points = exec.tabulate<Vec3f>(
          chunk.count, [=] ML_DEVICE(size_t i) { return target.toLocal(source.position(chunk.first + i)); });
      signInside(exec, to, method, points, distances);
    }
    exec.downloadInto(&all[chunk.first], distances);
  });
  return all;
}

}  // namespace meshlens::ML_BACKEND
