#include "mesh/offset/offset.hpp"

#include "core/format_number.hpp"
#include "mesh/bvh.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/offset/level.hpp"
#include "mesh/separate_solids.hpp"
#include "mesh/solid/carve.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A clearance is often a thousandth of the part, which cells of its own size would take minutes to cover.
/// Sharpening follows the rounded edges within cells of this many times the distance.
constexpr double kCoarsestCell = 4;

/// The share of the true offset that is more than a cell from the result, as where a fin slips between the
/// grid's points. Samples are moved off the solid along their normals, and those that reach the level count.
double lostShare(Exec& exec, const Mesh& solid, const Mesh& result, double distance, double cellSize) {
  constexpr size_t kSamples = 1 << 14;
  const Surface& surface = derive<Surface>(exec, solid);
  const float away = surface.frame.toLocalLength(distance);
  const Buffer<Site> sites = samplesOn(exec, surface, kSamples);
  const Buffer<Bearing> moved =
      Level{solid, away}.bearingsAt(exec, exec.tabulate<Vec3f>(kSamples, [=] ML_DEVICE(size_t i) {
        return sites[i].point + normalized(surface.corners(sites[i].triangle).areaVector()) * away;
      }));
  const Buffer<Index> onLevel =
      exec.select(kSamples, [=] ML_DEVICE(size_t i) { return std::fabs(moved[i].height / away) < 0.01f; });

  const Frame frame = derive<Surface>(exec, result).frame;
  const Bvh& bvh = derive<Bvh>(exec, result);
  const float cell = frame.toLocalLength(cellSize);
  const double lost = exec.countIf(onLevel.size(), [=] ML_DEVICE(size_t i) {
    return bvh.closestTo(frame.toLocal(surface.frame.toWorld(moved[onLevel[i]].point)), cell * cell).leaf ==
           kNone;
  });
  return lost / max<size_t>(onLevel.size(), 1);
}

Value offset(Exec& exec, const Value& params) {
  const double distance = params["distance"].number();
  const MeshRef solid = soundInput(exec, asOneSurface(params["mesh"].mesh()), "offset");
  OffsetRequest request{distance, {}, kCoarsestCell, distance > 0 ? "an offset" : "an inward offset"};
  if (params.has("cellSize")) request.cellSize = params["cellSize"].number();
  const auto [simplified, cellSize, clearance] = offsetOf(exec, *solid, request);
  const Shaped result = enclosedBy(exec, simplified, Rule::positive);

  clearance.warnIfLoose(exec.job);
  const double lost = lostShare(exec, *solid, *result.mesh, distance, cellSize);
  if (lost > 0.01) {
    exec.job.warn(formatNumber(100 * lost, 2) +
                  "% of the offset is thinner than a cell, and was lost. Smaller cells would keep more.");
  }
  if (solid->attribute("color") || solid->attribute("uv") || !solid->materials.empty() ||
      solid->parts.size() > 1)
    exec.job.warn("An offset is a new surface, without the mesh's colours, textures and parts.");
  return record({{"mesh", result.mesh},
                 {"precision", result.single ? "single" : "double"},
                 {"cellSize", cellSize},
                 {"error", clearance.error()},
                 {"within", clearance.within},
                 {"lostArea", lost}});
}

const Operation offsetOperation("offset", offset);

}  // namespace
}  // namespace meshlens::ML_BACKEND
