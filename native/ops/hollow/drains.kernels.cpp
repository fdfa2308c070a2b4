// Places on each cavity's surface are tried from the lowest up. A drain *fits* at one if rays along its axis
// and all around its rim start in that cavity, cross one wall, and end in the open.
#include "ops/hollow/drains.hpp"

#include "mesh/arrangement/soup.hpp"
#include "mesh/bvh.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A drill is then within 0.3% of round. Every third of its edges gets a ray.
constexpr int kSides = 48, kSidesPerRay = 3;
/// Places that are spread by area, for the large faces. Each face's middle is tried too, for the small
/// cavities.
constexpr size_t kSamples = 1 << 15;
constexpr size_t kPlacesAtOnce = 512;

template <class T>
ML_SHARED Vec3<T> aroundAxis(Vec3<T> axis, Vec3<T> onCircle) {
  const Vec3<T> u = normalized(cross(axis, std::fabs(axis.x) < T(0.7) ? Vec3<T>{1, 0, 0} : Vec3<T>{0, 1, 0}));
  return u * onCircle.x + cross(axis, u) * onCircle.y;
}

Vec3d onUnitCircle(int side) {
  return {std::cos(2 * kPi * side / kSides), std::sin(2 * kPi * side / kSides), 0};
}

/// Along a direction from a place. Without a fit, all are zero.
struct Fit {
  Vec3f direction;
  float from, mouth, to;
};

/// In the outer surface's frame.
struct Prober {
  Bvh outer;
  Bvh cavities;
  Buffer<Index> cavityOf;
  /// The centre, and then points of the unit circle.
  Buffer<Vec3f> offsets;
  float wall, radius;
  Vec3f down;

  /// With rays that start `depth` behind the place.
  ML_DEVICE Fit fitFrom(Site place, Vec3f direction, float depth) const {
    // The drill goes this much beyond both surfaces where there is room, to clear bumps between the rays.
    const float spare = wall + radius;
    float mouth = 0, behind = 2 * spare, lastExit = 0, firstReturn = kInfinity;
    for (size_t i = 0; i < offsets.size(); ++i) {
      const Vec3f origin = place.point - direction * depth + aroundAxis(direction, offsets[i]) * radius;
      const Ray ray(origin, direction);
      const Ray::Hit inner = ray.cast(cavities, 0, depth + spare);
      if (inner.leaf == kNone || dot(cavities.leaves[inner.leaf].areaVector(), direction) <= 0 ||
          cavityOf[cavities.triangleOf[inner.leaf]] != cavityOf[place.triangle])
        return {};
      // A longer way through the wall means that the drill would graze it.
      const Ray::Hit exit = ray.cast(outer, 0, inner.distance + 1.6f * wall);
      if (exit.leaf == kNone || exit.distance < inner.distance) return {};
      if (i == 0) mouth = exit.distance;
      lastExit = max(lastExit, exit.distance);
      firstReturn = ray.cast(outer, exit.distance + wall / 64, firstReturn).distance;
      behind = Ray(origin, -direction).cast(cavities, 0, behind).distance;
    }
    if (firstReturn < lastExit + wall / 4) return {};
    return {direction, -depth - behind / 2, mouth - depth,
            min(lastExit + spare, (lastExit + firstReturn) / 2) - depth};
  }

  /// Straight down where the wall is level enough, and else straight through it.
  ML_DEVICE Fit fitAt(Site place) const {
    const Vec3f through = normalized(outer.closestTo(place.point).point - place.point);
    for (int slanting = dot(through, down) < 0.8f; slanting < 2; ++slanting) {
      for (int step = 0; step < 3; ++step) {
        const Fit fit = fitFrom(place, slanting ? through : down, wall / 8 + step * radius / 2);
        if (fit.to > fit.from) return fit;
      }
    }
    return {};
  }
};

/// Lowest first. On a level floor, that is from the middle outward.
void sortFromLowest(std::vector<Site>& places, int up, float wall) {
  const auto heightOf = [&](const Site& place) { return place.point[up]; };
  const float floor = heightOf(std::ranges::min(places, {}, heightOf));
  Box3f level = Box3f::empty();
  for (const Site& place : places) {
    if (heightOf(place) < floor + wall / 4) level = level.merged(Box3f::around(place.point));
  }
  std::ranges::stable_sort(places, {}, [&](const Site& place) {
    return heightOf(place) + min(length(place.point - level.centre()) / 50, wall / 2);
  });
}

}  // namespace

std::vector<std::optional<Drain>> placeDrains(Exec& exec, const Mesh& outer, const Mesh& cavities,
                                              const DrainRequest& request) {
  const Frame frame = derive<Surface>(exec, outer).frame;
  const Components& components = derive<Components>(exec, cavities);
  const Surface& own = derive<Surface>(exec, cavities);
  Surface surface = own;
  surface.points = exec.tabulate<Vec3f>(
      own.points.size(), [=] ML_DEVICE(size_t i) { return frame.toLocal(own.frame.toWorld(own.points[i])); });

  const Array<Vec3f> offsets(1 + kSides / kSidesPerRay, {0, 0, 0});
  for (size_t i = 1; i < offsets.size(); ++i) offsets[i] = onUnitCircle(i * kSidesPerRay).as<float>();
  Prober prober{derive<Bvh>(exec, outer),
                Bvh::of(exec, surface.points, surface.triangles, derive<Surface>(exec, outer).box),
                components.groupOf,
                exec.upload(offsets),
                static_cast<float>(frame.toLocalLength(request.wall)),
                static_cast<float>(frame.toLocalLength(request.diameter / 2)),
                {0, 0, 0}};
  prober.down[request.up] = -1;

  const Buffer<Site> middles = exec.tabulate<Site>(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    return Site{surface.corners(t).centroid(), static_cast<Index>(t)};
  });
  const Array<Index> cavityOf = exec.download(components.groupOf);
  std::vector<std::vector<Site>> placesIn(components.size());
  for (const Site& place : exec.download(concatenated(exec, samplesOn(exec, surface, kSamples), middles)))
    placesIn[cavityOf[place.triangle]].push_back(place);

  const Array<Extent> extents = exec.download(components.extents);
  std::vector<std::optional<Drain>> drains(components.size());
  for (size_t cavity = 0; cavity < drains.size(); ++cavity) {
    exec.job.progress("Placing the drains", static_cast<double>(cavity) / drains.size());
    sortFromLowest(placesIn[cavity], request.up, prober.wall);
    const Array<Site> places = Array<Site>::adopt(std::move(placesIn[cavity]));
    const double floor = own.frame.toWorld(extents[cavity].box.low.as<float>())[request.up];
    for (size_t first = 0; first < places.size() && !drains[cavity]; first += kPlacesAtOnce) {
      const Buffer<Site> some = exec.upload(places.slice(first, min(kPlacesAtOnce, places.size() - first)));
      const Array<Fit> fits = exec.download(
          exec.tabulate<Fit>(some.size(), [=] ML_DEVICE(size_t i) { return prober.fitAt(some[i]); }));
      const Fit* fit = std::ranges::find_if(fits, [](const Fit& tried) { return tried.to > tried.from; });
      if (fit == fits.end()) continue;
      const Vec3f place = places[first + (fit - fits.begin())].point;
      drains[cavity] =
          Drain{frame.toWorld(place + fit->direction * fit->mouth), fit->direction.as<double>(),
                frame.toWorldLength(fit->from - fit->mouth), frame.toWorldLength(fit->to - fit->mouth),
                max(frame.toWorld(place)[request.up] - floor, 0.0)};
    }
  }
  return drains;
}

Mesh drillsFor(const std::vector<Drain>& drains, double diameter) {
  std::vector<Vec3d> points;
  std::vector<Triangle> triangles;
  for (const auto& [mouth, direction, from, to, rise] : drains) {
    const Index first = points.size();
    for (Index side = 0; side < kSides; ++side) {
      const Vec3d rim = mouth + aroundAxis(direction, onUnitCircle(side)) * (diameter / 2);
      points.insert(points.end(), {rim + direction * from, rim + direction * to});
      const Index here = first + 2 * side, next = first + 2 * ((side + 1) % kSides);
      triangles.insert(triangles.end(), {{here, next, next + 1}, {here, next + 1, here + 1}});
      if (here != first && next != first)
        triangles.insert(triangles.end(), {{first, next, here}, {first + 1, here + 1, next + 1}});
    }
  }
  return {.positions = {{}, Array<Vec3d>::adopt(std::move(points))},
          .corners = Array<Triangle>::adopt(std::move(triangles)).as<Index>()};
}

}  // namespace meshlens::ML_BACKEND
