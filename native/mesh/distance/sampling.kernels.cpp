#include "mesh/distance/sampling.hpp"

#include "core/bits.hpp"
#include "mesh/distance/areas_before.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A share of the area is then good to about 0.001.
constexpr size_t kSamples = 200'000;
/// Four sites a side on average, but at most a sixth of the samples' cost.
constexpr size_t kFewestOnSides = 1 << 12, kMostOnSides = 1 << 15, kOnSidesOfTriangle = 12;
/// In the samples' spacing.
constexpr double kLongSide = 4;

ML_DEVICE Vec3f sideOf(const Surface& surface, size_t side) {
  const Triangle3f face = surface.corners(side / 3);
  return face[nextCorner(side % 3)] - face[side % 3];
}

struct Extent {
  double area, longestSide;

  ML_SHARED Extent merged(Extent other) const {
    return {area + other.area, max(longestSide, other.longestSide)};
  }
};

}  // namespace

Buffer<Site> samplesOn(Exec& exec, const Surface& surface, size_t count) {
  const size_t triangles = surface.triangles.size();
  const Buffer<uint64_t> areaBefore = areasBefore(exec, surface);
  return exec.tabulate<Site>(count, [=] ML_DEVICE(size_t i) {
    const uint64_t stratum = areaBefore[triangles] / count;
    const uint64_t place = i * stratum + mix(i + 1) % stratum;
    const Index t = runHolding(areaBefore, place);
    // The place within the triangle's run picks a strip, and the golden ratio spreads points along it.
    const float depth = std::sqrt(static_cast<float>(place - areaBefore[t]) /
                                  static_cast<float>(areaBefore[t + 1] - areaBefore[t]));
    const float across = static_cast<float>(static_cast<uint32_t>(i) * 0x9e3779b9u) * 0x1p-32f;
    const Triangle3f face = surface.corners(t);
    return Site{face.a + (face.b - face.a + (face.c - face.b) * across) * depth, t};
  });
}

Buffer<SideSite> sitesOnSides(Exec& exec, const Surface& surface) {
  const size_t triangles = surface.triangles.size();
  const size_t count =
      clamp<uint64_t>(uint64_t{kOnSidesOfTriangle} * triangles, kFewestOnSides, kMostOnSides);
  // Half of the sites go by length, and half evenly to the sides. Whole numbers again, and never zero.
  const auto weightOf = [=] ML_DEVICE(size_t side) -> uint64_t {
    return 1 + length(sideOf(surface, side)) * 0x1p28f;
  };
  const uint64_t mean = exec.reduce(3 * triangles, uint64_t{0}, Sum{}, weightOf) / (3 * triangles);
  const Buffer<uint64_t> weightBefore =
      exec.offsets<uint64_t>(3 * triangles, [=] ML_DEVICE(size_t side) { return mean + weightOf(side); });

  return exec.tabulate<SideSite>(count, [=] ML_DEVICE(size_t i) {
    const uint64_t place = (i + 0.5) / count * weightBefore[3 * triangles];
    const size_t side = runHolding(weightBefore, place);
    const float along = static_cast<float>(place - weightBefore[side]) /
                        static_cast<float>(weightBefore[side + 1] - weightBefore[side]);
    const Triangle3f face = surface.corners(side / 3);
    const Vec3f run = sideOf(surface, side);
    return SideSite{{face[side % 3] + run * along, static_cast<Index>(side / 3)},
                    cross(run, normalized(face.areaVector()))};
  });
}

Samples Samples::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Extent extent = exec.reduce(surface.triangles.size(), Extent{0, 0}, Merge{}, [=] ML_DEVICE(size_t t) {
    const Triangle3f p = surface.corners(t);
    const Vec3f sides{squaredLength(p.b - p.a), squaredLength(p.c - p.b), squaredLength(p.a - p.c)};
    return Extent{p.area(), std::sqrt(largestComponent(sides))};
  });
  const double spacing = std::sqrt(extent.area / kSamples);
  return {exec.download(samplesOn(exec, surface, kSamples)), spacing,
          extent.longestSide > kLongSide * spacing};
}

}  // namespace meshlens::ML_BACKEND
