// Wall thickness as figures, and the places where it is under a limit.
#include <unordered_map>

#include "mesh/bvh/subset.hpp"
#include "mesh/field/thickness.hpp"
#include "mesh/host_sets.hpp"
#include "mesh/ray.hpp"
#include "ops/measure/measure.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The thinnest of them. A longer list would not be read.
constexpr size_t kMostPlaces = 20;
/// In the frame: a few times the rounding of a ray's length in floats.
constexpr double kResolution = 5e-7;
/// In the samples' spacing: wide enough that a thin patch has a sample in each of its cells.
constexpr double kCellWidth = 3;
/// In the frame: past the rounding of the face that a ray starts on.
constexpr float kClearance = 1e-4f;

/// Thin readings that lie near each other. In the frame, but for the reading's value.
struct ThinPlace {
  SiteReading thinnest;
  Box3f box;
  size_t samples;

  void merge(const ThinPlace& other) {
    if (other.thinnest.value < thinnest.value) thinnest = other.thinnest;
    box = box.merged(other.box);
    samples += other.samples;
  }
};

/// Readings are gathered in cubic cells, and cells that touch make a place. The thinnest place comes first.
std::vector<ThinPlace> placesBelow(const Thickness& thickness, double limit, Box3f box, double cellWidth,
                                   double resolution) {
  const Survey& survey = thickness.survey;
  constexpr int64_t kRow = 1 << 20;
  std::unordered_map<int64_t, Index> cellAt;
  std::vector<int64_t> keys;
  std::vector<ThinPlace> cells;
  const auto add = [&](const SiteReading& reading, bool isSample) {
    const Vec3<int64_t> at = ((reading.site.point - box.low).as<double>() / cellWidth).as<int64_t>();
    const ThinPlace one{reading, Box3f::around(reading.site.point), isSample};
    const auto [cell, isNew] = cellAt.try_emplace((at.x * kRow + at.y) * kRow + at.z, cells.size());
    if (isNew)
      keys.push_back(cell->first), cells.push_back(one);
    else
      cells[cell->second].merge(one);
  };
  add(survey.extremes[0], false);
  for (size_t i = 0; i < survey.readings.size(); ++i) {
    if (thickness.isWall[i] && survey.readings[i].value < limit)
      add(survey.readings[i], i < survey.sampleCount);
  }

  HostSets touching(cells.size());
  for (Index cell = 0; cell < cells.size(); ++cell) {
    for (int k = 0; k < 27; ++k) {
      const auto other = cellAt.find(keys[cell] + ((k / 9 - 1) * kRow + k / 3 % 3 - 1) * kRow + k % 3 - 1);
      if (other != cellAt.end()) touching.unite(cell, other->second);
    }
  }
  std::vector<ThinPlace> places;
  std::vector<Index> placeOf(cells.size());
  for (Index cell = 0; cell < cells.size(); ++cell) {
    const Index first = touching.find(cell);
    placeOf[cell] = first == cell ? places.size() : placeOf[first];
    if (first == cell)
      places.push_back(cells[cell]);
    else
      places[placeOf[cell]].merge(cells[cell]);
  }
  // On an even wall, rounding alone would pick the spot to show.
  for (Index cell = 0; cell < cells.size(); ++cell) {
    ThinPlace& place = places[placeOf[cell]];
    const SiteReading& own = cells[cell].thinnest;
    const auto offCentre = [&](Site site) { return squaredLength(site.point - place.box.centre()); };
    if (own.value <= place.thinnest.value + resolution &&
        offCentre(own.site) < offCentre(place.thinnest.site))
      place.thinnest.site = own.site;
  }
  std::ranges::stable_sort(places, {}, [](const ThinPlace& place) { return place.thinnest.value; });
  return places;
}

/// Toward a camera for each reading: along its normal, unless only the wall's other side is in the open.
Array<Vec3f> directionsToSee(Exec& exec, const Mesh& mesh, const Array<SiteReading>& onHost) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = treeWithoutCopies(exec, mesh);
  const Buffer<SiteReading> readings = exec.upload(onHost);
  return exec.download(exec.tabulate<Vec3f>(readings.size(), [=] ML_DEVICE(size_t i) {
    const Site site = readings[i].site;
    const Vec3f normal = normalized(surface.corners(site.triangle).areaVector());
    const float wall = surface.frame.toLocalLength(readings[i].value);
    const bool frontIsOpen = Ray(site.point, normal).cast(bvh, kClearance, kInfinity).leaf == kNone;
    const bool backIsOpen = Ray(site.point, -normal).cast(bvh, wall + kClearance, kInfinity).leaf == kNone;
    return frontIsOpen || !backIsOpen ? normal : -normal;
  }));
}

}  // namespace

Value thicknessFigures(Exec& exec, const Mesh& mesh, double area, std::optional<double> minWall) {
  const Thickness& thickness = derive<Thickness>(exec, mesh);
  const Surface& surface = derive<Surface>(exec, mesh);
  const Survey& survey = thickness.survey;
  const Frame frame = surface.frame;
  // Only the decimal places that are right, so that a wall of 0.8 meets a limit of 0.8.
  const double perUnit = std::pow(10, std::floor(-std::log10(frame.toWorldLength(kResolution))));
  const auto rounded = [&](double length) { return std::round(length * perUnit) / perUnit; };
  const bool known = !survey.extremes.empty();
  const auto extreme = [&](int end) { return known ? Value(rounded(survey.extremes[end].value)) : Value(); };
  const auto quantile = [&](double share) {
    return thickness.distribution.empty() ? Value() : Value(rounded(thickness.distribution.quantile(share)));
  };
  Value figures =
      record({{"min", extreme(0)},
              {"p1", quantile(0.01)},
              {"median", quantile(0.5)},
              {"max", extreme(1)},
              {"thinnestAt", known ? Value(frame.toWorld(survey.extremes[0].site.point)) : Value()},
              {"shareUnknown", thickness.distribution.missing()},
              {"minWall", minWall ? Value(*minWall) : Value()}});
  if (!minWall || !known) {
    for (const char* field : {"areaBelow", "shareBelow", "thinPlaces"}) figures.set(field, nullptr);
    figures.set("places", Value::List());
    return figures;
  }

  const double limit = *minWall - 0.5 / perUnit;
  std::vector<ThinPlace> places;
  size_t below = 0;
  if (survey.extremes[0].value < limit) {
    // Cells as wide as the limit join a wall's two sides. The floor keeps their keys in range.
    const double width = max(max(kCellWidth * survey.spacing, frame.toLocalLength(limit)), 1e-4);
    places = placesBelow(thickness, limit, surface.box, width, frame.toWorldLength(kResolution));
    const auto isThin = [&](const SiteReading& sample) { return sample.value < limit; };
    // A thin spot that lies between the samples still has some area.
    below = max<size_t>(1, std::ranges::count_if(survey.samples(), isThin));
  }
  const double share = static_cast<double>(below) / survey.sampleCount;
  figures.set("areaBelow", share * area);
  figures.set("shareBelow", share);
  figures.set("thinPlaces", places.size());

  const Array<SiteReading> thinnest(min(places.size(), kMostPlaces));
  for (size_t i = 0; i < thinnest.size(); ++i) thinnest[i] = places[i].thinnest;
  const Array<Vec3f> directions = directionsToSee(exec, mesh, thinnest);
  Value::List listed;
  for (size_t i = 0; i < thinnest.size(); ++i) {
    const Box3f box = places[i].box;
    listed.push_back(
        record({{"thickness", rounded(thinnest[i].value)},
                {"position", frame.toWorld(thinnest[i].site.point)},
                {"area", area * max<size_t>(1, places[i].samples) / survey.sampleCount},
                {"bounds", record({{"min", frame.toWorld(box.low)}, {"max", frame.toWorld(box.high)}})},
                {"direction", directions[i]}}));
  }
  figures.set("places", listed);
  return figures;
}

}  // namespace meshlens::ML_BACKEND
