// The cavities are an inward offset. They and their drains are taken from the solid by an exact boolean,
// which leaves every other face as it is.
#include "core/format_number.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/mend/steps.hpp"
#include "mesh/offset/offset.hpp"
#include "mesh/separate_solids.hpp"
#include "mesh/solid/carve.hpp"
#include "mesh/solid/joined.hpp"
#include "ops/hollow/drains.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// In walls. With larger cells, the cavity's bevels could come near the outer surface.
constexpr double kCoarsestCell = 1;

using Drops = std::function<bool(size_t component, double volume)>;

/// Volumes are in the file's units, and negative for a component that faces inward.
MeshRef withoutComponents(Exec& exec, const MeshRef& mesh, const Drops& drops) {
  const Components& components = derive<Components>(exec, *mesh);
  const double unit = derive<Surface>(exec, *mesh).frame.toWorldLength(1);
  const Array<Extent> extents = exec.download(components.extents);
  const Array<uint8_t> dropped(extents.size());
  for (size_t i = 0; i < extents.size(); ++i) dropped[i] = drops(i, extents[i].volume * unit * unit * unit);
  Revision revision{mesh};
  dropGroups(exec, revision, components, exec.upload(dropped));
  return resultOf(exec, revision);
}

/// Without the sealed cavities that it has already. A wall around one would lie loose in the new cavity.
MeshRef outerSurfaceOf(Exec& exec, const MeshRef& solid) {
  Revision outer{withoutComponents(exec, solid, [](size_t, double volume) { return volume < 0; })};
  if (outer.mesh != solid) dropBuried(exec, outer);
  return resultOf(exec, outer);
}

/// A pocket that is smaller than a cube of the wall saves nothing, unless there is no larger one.
MeshRef withoutPockets(Exec& exec, const MeshRef& cavities, double wall) {
  const Components& components = derive<Components>(exec, *cavities);
  const double least = min(wall * wall * wall, volumeOf(exec, *cavities) / (2 * components.size()));
  return withoutComponents(exec, cavities, [&](size_t, double volume) { return volume < least; });
}

/// Leaves out of `cavities` those that no drain fits, where resin would be trapped.
std::vector<Drain> drainsOf(Exec& exec, const Mesh& outer, MeshRef& cavities, const DrainRequest& request) {
  const bool mayFit = request.diameter < boundsOf(exec.job, *cavities).diagonal();
  const auto placed =
      mayFit ? placeDrains(exec, outer, *cavities, request) : std::vector<std::optional<Drain>>();
  std::vector<Drain> drains;
  for (const std::optional<Drain>& drain : placed) {
    if (drain) drains.push_back(*drain);
  }
  if (drains.empty()) {
    throw Error(ErrorKind::input, "has no cavity that a drain of " + formatNumber(request.diameter) +
                                      " fits into. Choose a narrower drain or a thinner wall.");
  }
  if (drains.size() < placed.size()) {
    exec.job.warn("Cavities that are too narrow for the drain, and were left solid: " +
                  formatCount(placed.size() - drains.size()) + ".");
    cavities = withoutComponents(exec, cavities, [&](size_t cavity, double) { return !placed[cavity]; });
  }
  const double rise = std::ranges::max(drains, {}, &Drain::rise).rise;
  if (rise > request.diameter + request.wall) {
    exec.job.warn("A drain is " + formatNumber(rise) +
                  " above the bottom of its cavity, since it fits nowhere lower. A narrower one may.");
  }
  return drains;
}

Value hollow(Exec& exec, const Value& params) {
  const double wall = params["wall"].number();
  const MeshRef solid = soundInput(exec, params["mesh"].mesh(), "hollow");
  const MeshRef outer = outerSurfaceOf(exec, asOneSurface(solid));
  OffsetRequest request{-wall, {}, kCoarsestCell, "a wall"};
  if (params.has("cellSize")) request.cellSize = params["cellSize"].number();
  const Offset inner = offsetOf(exec, *outer, request);
  MeshRef cavities = withoutPockets(exec, inner.mesh, wall), tool = cavities;

  Value::List drains;
  if (params.has("drain")) {
    const double diameter = params["drain"].number();
    // Any narrower, rounding could close it again.
    const double least = 256 * precisionFor(exec.job, *solid, Wanted::automatic).bulkUnit;
    if (diameter < least) {
      throw Error(ErrorKind::usage, "a drain of " + formatNumber(diameter) +
                                        " is too narrow for its coordinates to hold. Choose at least " +
                                        formatNumber(1.06 * least, 2) + ".");
    }
    const auto placed =
        drainsOf(exec, *outer, cavities, {wall, diameter, params["up"].choice<int>({"x", "y", "z"})});
    tool = joined(exec.job, *cavities, drillsFor(placed, diameter));
    for (const Drain& drain : placed)
      drains.push_back(
          record({{"position", drain.mouth}, {"direction", drain.direction}, {"rise", drain.rise}}));
  }

  const Shaped result = carved(exec, solid, *tool, Rule::firstOnly);
  if (result.toolFaces.empty())
    throw Error(ErrorKind::input, "is hollow already, with walls no thicker than " + formatNumber(wall));
  if (const uint64_t sealed = drains.empty() ? 0 : countCavities(exec, *result.mesh))
    exec.job.warn("Cavities that it had before, which lie within the wall and stay sealed: " +
                  formatCount(sealed) + ".");
  const Clearance clearance =
      cavities == inner.mesh ? inner.clearance : Clearance::of(exec, *outer, *cavities, -wall);
  clearance.warnIfLoose(exec.job);
  const double volume = volumeOf(exec, *result.mesh);
  return record({{"mesh", result.mesh},
                 {"precision", result.single ? "single" : "double"},
                 {"cavities", derive<Components>(exec, *cavities).size()},
                 {"drains", drains},
                 {"volume", volume},
                 {"saved", 1 - volume / volumeOf(exec, *solid)},
                 {"wall", record({{"min", clearance.least}, {"max", clearance.most}})},
                 {"cellSize", inner.cellSize},
                 {"error", clearance.error()},
                 {"within", clearance.within}});
}

const Operation hollowOperation("hollow", hollow);

}  // namespace
}  // namespace meshlens::ML_BACKEND
