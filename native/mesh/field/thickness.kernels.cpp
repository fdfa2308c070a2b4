// A crossing is a thickness with a sign: it is negative where the ray leaves by a face that is too oblique to
// be the other side of a wall.
#include "mesh/field/thickness.hpp"

#include "mesh/bvh/subset.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// cos 41°: the two sides of a wall are nearer to parallel. It keeps clear of the 45° that CAD is full of.
constexpr float kWallCosine = 0.75f;
/// The share of the surface that sharp edges may take before they count as the least.
constexpr double kEdgeShare = 0.01;
/// In the frame. A ray from a triangle's very side would graze the next face, and rounding would decide.
constexpr double kInset = 5e-5;
/// Starting a little outside finds the back of a sheet that has no thickness.
constexpr float kRunUp = 3e-7f;
/// Bounds a launch's time.
constexpr uint64_t kMostRays = 1 << 22;

/// Moves a point of the triangle about kInset clear of its sides. Heading for the centroid alone would not
/// clear the long sides of a sliver.
ML_DEVICE Vec3d inset(const Triangle3d& triangle, Vec3d point) {
  const Vec3d toCentre = triangle.centroid() - point, normal = normalized(triangle.areaVector());
  if (length(toCentre) <= kInset) return triangle.centroid();
  point += normalized(toCentre) * kInset;
  const Vec3d sides{squaredLength(triangle.b - triangle.a), squaredLength(triangle.c - triangle.b),
                    squaredLength(triangle.a - triangle.c)};
  const int k = largestAxis(sides);
  const Vec3d from = triangle[k], base = triangle[nextCorner(k)] - from,
              apex = triangle[previousCorner(k)] - from;
  const Vec3d up = normalized(cross(normal, base));
  const double along = dot(point - from, base) / sides[k], foot = dot(apex, base) / sides[k];
  const double room = dot(apex, up) * (along < foot ? along / foot : (1 - along) / (1 - foot));
  if (!(room > 0)) return point;
  const double height = dot(point - from, up), margin = min(kInset, room / 2);
  return point + up * (clamp(height, margin, room - margin) - height);
}

struct Walls {
  ExactSurface surface;
  Bvh bvh;

  static Walls of(Exec& exec, const Mesh& mesh) {
    return {derive<ExactSurface>(exec, mesh), treeWithoutCopies(exec, mesh)};
  }

  struct Exit {
    Vec3f start, inward;
    Ray::Hit hit;
  };

  ML_DEVICE Exit exitFrom(Site site) const {
    const Triangle3d own = surface.localCorners(site.triangle);
    const Vec3f inward = -normalized(own.areaVector()).as<float>();
    if (squaredLength(inward) == 0) return {site.point, inward, {0, kNone}};
    const Vec3f start = inset(own, site.point.as<double>()).as<float>();
    const auto leadsOut = [&](Index leaf) {
      return bvh.triangleOf[leaf] != site.triangle && dot(bvh.leaves[leaf].areaVector(), inward) > 0;
    };
    return {start, inward, Ray(start, inward).cast(bvh, -kRunUp, kInfinity, leadsOut)};
  }

  ML_DEVICE double crossingAt(Site site) const {
    const Exit exit = exitFrom(site);
    if (exit.hit.leaf == kNone) return NAN;
    const double thickness = surface.frame.toWorldLength(exit.hit.distance > 0 ? exit.hit.distance : 0.0f);
    const bool isWall = dot(normalized(bvh.leaves[exit.hit.leaf].areaVector()), exit.inward) > kWallCosine;
    return isWall ? thickness : -thickness;
  }
};

Array<double> crossingsAt(Exec& exec, const Mesh& mesh, const Array<Site>& onHost) {
  const Walls walls = Walls::of(exec, mesh);
  const Buffer<Site> sites = exec.upload(onHost);
  return exec.download(
      exec.tabulate<double>(sites.size(), [=] ML_DEVICE(size_t i) { return walls.crossingAt(sites[i]); }));
}

Array<float> crossingsAtTriangles(Exec& exec, const Mesh& mesh) {
  const Walls walls = Walls::of(exec, mesh);
  const Array<float> all(mesh.triangleCount());
  const ChunkRequest request{.items = all.size(), .bytesPerItem = sizeof(float), .mostItems = kMostRays};
  exec.forEachChunk("Measuring", request, [&](Chunk chunk) {
    exec.downloadInto(&all[chunk.first], exec.tabulate<float>(chunk.count, [=] ML_DEVICE(size_t i) -> float {
      const Index triangle = chunk.first + i;
      return walls.crossingAt({walls.surface.corners(triangle).centroid(), triangle});
    }));
  });
  return all;
}

/// Sites along the triangles' sides, and for each the site across the wall whose own ray comes back to it.
/// That is how the ceiling of a small cavity marks its place on a large face.
Array<Site> sitesOfFeatures(Exec& exec, const Mesh& mesh) {
  const Walls walls = Walls::of(exec, mesh);
  const Buffer<SideSite> sides = sitesOnSides(exec, walls.surface);
  const Buffer<Site> sites(2 * sides.size());
  exec.forEach(sides.size(), [=] ML_DEVICE(size_t i) {
    const Walls::Exit exit = walls.exitFrom(sides[i].site);
    const Index leaf = exit.hit.leaf;
    sites[i] = sides[i].site;
    sites[sides.size() + i] =
        leaf == kNone ? sites[i]
                      : Site{walls.bvh.leaves[leaf].closestTo(exit.start), walls.bvh.triangleOf[leaf]};
  });
  return exec.download(sites);
}

double thinnestWall(double crossing) { return std::signbit(crossing) ? NAN : -crossing; }
double thinnest(double crossing) { return -std::fabs(crossing); }
double thickest(double crossing) { return std::fabs(crossing); }

/// A dense mesh has more triangles than samples, and an extreme may be on any of them.
Array<Site> extremeMiddles(const HostSurface& surface, const Array<float>& crossings) {
  std::vector<Site> sites;
  for (const Score score : {thinnestWall, thinnest, thickest}) {
    Index best = 0;
    double highest = -kInfinity;
    for (Index t = 0; t < crossings.size(); ++t) {
      if (score(crossings[t]) > highest) highest = score(crossings[t]), best = t;
    }
    sites.push_back(surface.middleOf(best));
  }
  return Array<Site>::adopt(std::move(sites));
}

}  // namespace

Field thicknessField(Exec& exec, const Mesh& mesh) {
  return [&exec, &mesh](const Array<Site>& sites) {
    const Array<double> values = crossingsAt(exec, mesh, sites);
    for (double& value : values) value = std::fabs(value);
    return values;
  };
}

Thickness surveyThickness(Exec& exec, const Mesh& mesh) {
  const Field crossings = [&](const Array<Site>& sites) { return crossingsAt(exec, mesh, sites); };
  const HostSurface surface = HostSurface::of(exec.job, mesh);
  const Array<float> atTriangles = crossingsAtTriangles(exec, mesh);
  const Samples& samples = derive<Samples>(exec, mesh);
  Survey survey = samples.survey(crossings);
  if (samples.hasLongTriangles) survey.read(crossings, sitesOfFeatures(exec, mesh));
  survey.read(crossings, extremeMiddles(surface, atTriangles));

  bool edgesCount = false;
  if (const std::optional<SiteReading> most = survey.sharpened(surface, crossings, thickest)) {
    const std::optional<SiteReading> wall = survey.sharpened(surface, crossings, thinnestWall);
    const auto isThinner = [&](const SiteReading& sample) { return std::fabs(sample.value) < wall->value; };
    const auto isKnown = [](const SiteReading& sample) { return !std::isnan(sample.value); };
    edgesCount = !wall || std::ranges::count_if(survey.samples(), isThinner) >
                              kEdgeShare * std::ranges::count_if(survey.samples(), isKnown);
    survey.extremes = {edgesCount ? *survey.sharpened(surface, crossings, thinnest) : *wall, *most};
  }
  std::vector<bool> isWall;
  for (SiteReading& reading : survey.readings) {
    isWall.push_back(edgesCount || !std::signbit(reading.value));
    reading.value = std::fabs(reading.value);
  }
  for (SiteReading& reading : survey.extremes) reading.value = std::fabs(reading.value);
  for (float& value : atTriangles) value = std::fabs(value);
  Distribution distribution = Distribution::of(survey.samples());
  return {std::move(survey), std::move(distribution), atTriangles, std::move(isWall)};
}

}  // namespace meshlens::ML_BACKEND
