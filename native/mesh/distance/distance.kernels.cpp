// Sampled surface distance, as in Metro: Cignoni, Rocchini and Scopigno 1998.
#include "mesh/distance/distance.hpp"

#include <tuple>

#include "core/bits.hpp"
#include "mesh/distance/readings.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/distance/target.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Bounds a launch's time.
constexpr size_t kMostQueries = 1 << 22;
/// About as many sites as a map reads.
constexpr uint64_t kSitesOfMap = 1'000'000;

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
  const Origin origin = Origin::of(exec, from);
  const Frame frame = origin.surface.frame;
  const Target target = Target::of(exec, to);
  const Array<double> result(all.size());
  const size_t step = signing ? clamp<uint64_t>(signing->mostQueries, 1, kMostQueries) : kMostQueries;
  for (size_t first = 0; first < all.size(); first += step) {
    const Buffer<Site> sites = exec.upload(all.slice(first, min(step, all.size() - first)));
    const Buffer<double> distances(sites.size());
    forEachQuery(exec, sites.size(), [=] ML_DEVICE(size_t i, Index& hint) {
      distances[i] = target.distanceFrom(origin, sites[i], hint);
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
  const Buffer<SideSite> theirs = other.triangles.empty() ? Buffer<SideSite>() : sitesOnSides(exec, other);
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

/// Takes the vertices into the extremes. A search ends as soon as it shows that its vertex is neither.
void takeInVertices(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned, DistanceReadings& readings) {
  const Surface& surface = derive<Surface>(exec, from);
  const Target target = Target::of(exec, to);
  const double enough = 0.999 * max(0.0, isSigned ? min(-readings.least, readings.most) : readings.most);
  const WindingMethod method =
      isSigned ? WindingMethod::choose(exec, to, surface.points.size()) : WindingMethod{false, kMostQueries};
  const size_t step = clamp<uint64_t>(method.mostQueries, 1, kMostQueries);
  for (size_t first = 0; first < surface.points.size(); first += step) {
    const Buffer<double> all(min(step, surface.points.size() - first));
    forEachQuery(exec, all.size(), [=] ML_DEVICE(size_t i, Index& hint) {
      all[i] = target.distanceTo(surface.frame.toWorld(surface.points[first + i]), hint, enough);
    });
    const Buffer<Index> far = exec.select(all.size(), [=] ML_DEVICE(size_t i) { return all[i] >= enough; });
    if (far.empty()) continue;
    const Buffer<double> distances = exec.gather(all, far);
    if (isSigned) {
      const Buffer<Vec3f> points = exec.tabulate<Vec3f>(far.size(), [=] ML_DEVICE(size_t i) {
        return target.toLocal(surface.frame.toWorld(surface.points[first + far[i]]));
      });
      signInside(exec, to, method, points, distances);
    }
    const auto distance = [=] ML_DEVICE(size_t i) { return distances[i]; };
    readings.least = exec.reduce(far.size(), readings.least, Min{}, distance);
    readings.most = exec.reduce(far.size(), readings.most, Max{}, distance);
  }
}

/// From a survey without signs. A sign costs many times a distance where `to` is open, so only the nearest
/// and the farthest of each few readings get one: a dent among bulges is one or the other.
std::pair<double, double> signedExtremes(Exec& exec, const Mesh& from, const Mesh& to, const Survey& survey) {
  constexpr size_t kFew = 16;
  std::vector<Site> sites{survey.extremes[0].site};
  for (size_t first = 0; first < survey.readings.size(); first += kFew) {
    const auto few = std::span(survey.readings).subspan(first, min(kFew, survey.readings.size() - first));
    const auto [nearest, farthest] = std::ranges::minmax(few, {}, &SiteReading::value);
    sites.insert(sites.end(), {nearest.site, farthest.site});
  }
  const Field field = distanceField(exec, from, to, true);
  Survey signs{{}, 0, survey.spacing};
  signs.read(field, Array<Site>::adopt(std::move(sites)));
  const double farthest = signs.readings[0].value;
  const Score lowest = [](double distance) { return -distance; };
  const Score highest = [](double distance) { return distance; };
  const double opposite =
      signs.sharpened(HostSurface::of(exec.job, from), field, farthest < 0 ? highest : lowest)->value;
  return {min(farthest, opposite), max(farthest, opposite)};
}

DistanceReadings readAtPoints(Exec& exec, const Mesh& cloud, const Mesh& to, bool isSigned) {
  const Array<float> distances = vertexDistances(exec, cloud, to, isSigned);
  const Array<double> values(distances.size());
  std::ranges::transform(distances, values.begin(), [](float distance) { return std::fabs(distance); });
  const auto [least, most] = std::ranges::minmax(distances);
  return {values, isSigned ? least : 0, most};
}

bool isOutweighed(Exec& exec, const Mesh& mesh) {
  if (mesh.faceCount() == 0) return false;
  const Origin origin = Origin::of(exec, mesh);
  if (!origin.hasOutliers()) return false;
  const Buffer<Site> sites = exec.upload(derive<Samples>(exec, mesh).sites);
  return exec.countIf(sites.size(), [=] ML_DEVICE(size_t i) {
    return origin.reachesOut(sites[i].triangle);
  }) > sites.size() / 2;
}

DistanceSummary distanceFrom(Exec& exec, const Mesh& from, const Mesh& to) {
  const DistanceReadings readings = readDistances(exec, from, to, false);
  const DistanceMeans means = meansOf(readings);
  return {means.rms, means.mean, readings.most};
}

}  // namespace

DistanceReadings readDistances(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned) {
  if (from.faceCount() == 0) return readAtPoints(exec, from, to, isSigned);
  const Survey survey = surveyDistance(exec, from, to, distanceField(exec, from, to, false));
  DistanceReadings readings{Array<double>(survey.sampleCount), 0, survey.extremes[0].value};
  if (isSigned) std::tie(readings.least, readings.most) = signedExtremes(exec, from, to, survey);
  std::ranges::transform(survey.samples(), readings.values.begin(), &SiteReading::value);
  takeInVertices(exec, from, to, isSigned, readings);
  return readings;
}

DistanceMeans meansOf(const DistanceReadings& readings) {
  // In units of the largest, so that squares neither overflow nor vanish.
  const double unit = readings.largest() > 0 ? readings.largest() : 1;
  double sum = 0, squares = 0;
  for (const double value : readings.values) sum += value / unit, squares += (value / unit) * (value / unit);
  return {unit * std::sqrt(squares / readings.values.size()), unit * sum / readings.values.size()};
}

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

void warnIfOutweighed(Exec& exec, std::initializer_list<const Mesh*> meshes) {
  if (std::ranges::none_of(meshes, [&](const Mesh* mesh) { return isOutweighed(exec, *mesh); })) return;
  exec.job.warn(
      "Faces that reach far beyond the rest, as at a stray vertex or on a wide ground, have most of the "
      "area. The figures are mostly theirs, and may miss details of the rest.");
}

TwoWayDistance distanceBetween(Exec& exec, const Mesh& a, const Mesh& b) {
  warnIfOutweighed(exec, {&a, &b});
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
