// A result that has worn away a tip is made again with that pinned. One that crosses itself is made again
// with more care where it did, until it does not.
#include "mesh/findings/joined.hpp"
#include "mesh/mend/steps.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/folding.hpp"
#include "ops/remesh/goal.hpp"
#include "ops/remesh/result.hpp"
#include "ops/remesh/schedule.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// After this many attempts a fault freezes its surroundings at once. They double each time, so it ends.
constexpr int kGentleAttempts = 4;
/// The input is worn away where it is further from the result than both of these, which the passes' own
/// errors stay within.
constexpr float kWornEdges = 0.15f, kWornTolerances = 1.4f;
/// Each takes a whole run, and a rough scan would always have one more bump.
constexpr int kMostPinnings = 4;
/// A mesh of more triangles gets only one.
constexpr double kQuickRun = 30'000;

/// The mesh that the passes start from.
struct Start {
  MeshRef mesh;
  Draft draft;
  Layout layout;

  static Start of(Exec& exec, const MeshRef& mesh) {
    const Draft draft = Outset::of(exec, *mesh).draft;
    return {mesh, draft, Layout::of(exec, draft)};
  }
};

/// The two sides of a crack would be remeshed apart. And each edge between faces that disagree would have to
/// stay, of which an exporter that turns faces at random makes thousands.
Start mendedStart(Exec& exec, const MeshRef& given) {
  const MeshRef joined = derive<Joined>(exec, *given).changed;
  const Start first = Start::of(exec, joined ? joined : given);
  Revision revision{first.mesh};
  const uint64_t stitched =
      first.layout.hasBorder(exec) ? stitchJunctions(exec, revision, roundingOf(exec.job, *given)) : 0;
  const uint64_t turned =
      stitched > 0 || first.layout.isMisoriented(exec, first.draft) ? orientConsistently(exec, revision) : 0;
  if (turned > 0) {
    exec.job.warn(formatCount(turned) + (turned == 1 ? " triangle was" : " triangles were") +
                  " turned over, to agree with the others.");
  }
  return stitched + turned > 0 ? Start::of(exec, resultOf(exec, revision)) : first;
}

struct Seams {
  Buffer<uint8_t> held;
  bool areDropped = false;
};

/// Where a third of the edges are seams, holding them would leave no way to a coarser mesh.
Seams seamsFor(Exec& exec, const Mesh& mesh, const Draft& draft, const Layout& layout, const Goal& goal) {
  const Buffer<uint8_t> all = seamsOf(exec, mesh, draft, layout, true);
  const bool coarsens = 2 * goal.triangles < draft.triangles.size();
  const auto isSeam = [=] ML_DEVICE(size_t half) { return all[half] != 0; };
  const uint64_t count = coarsens ? exec.countIf(all.size(), isSeam) : 0;
  if (3 * count <= all.size()) return {all};
  const Buffer<uint8_t> borders = seamsOf(exec, mesh, draft, layout, false);
  return {borders,
          exec.countIf(all.size(), [=] ML_DEVICE(size_t half) { return borders[half] != 0; }) < count};
}

void warnOfCare(Exec& exec, const Buffer<Care>& care) {
  const uint64_t frozen =
      exec.countIf(care.size(), [=] ML_DEVICE(size_t t) { return care[t] == Care::frozen; });
  if (frozen == 0) return;
  exec.job.warn(formatCount(frozen) +
                (frozen == 1 ? " triangle was left as it is" : " triangles were left as they are") +
                ", because new ones would cross there.");
}

Value remesh(Exec& exec, const Value& params) {
  const MeshRef given = params["mesh"].mesh();
  const Goal goal = Goal::of(exec, *given, params);
  goal.requireMemory(exec);
  const Start start = mendedStart(exec, given);
  const Mesh& mesh = *start.mesh;
  const Draft& draft = start.draft;
  const Layout& layout = start.layout;
  const Surface& surface = derive<Surface>(exec, mesh);
  // Shutting cracks may have changed the frame.
  const float edge = surface.frame.toLocalLength(goal.edge);
  const Bvh tree = Bvh::of(exec, draft.points, draft.triangles, surface.box);
  const Seams seams = seamsFor(exec, mesh, draft, layout, goal);
  // Rounding must not make creases of some sides of a regular prism, and not of others.
  const double angle = min(params["featureAngle"].number() + 0.05, 180.0);
  Features features{angle < 180 ? static_cast<float>(std::cos(angle * kPi / 180)) : -2.0f, edge,
                    exec.zeroed<Care>(draft.triangles.size()), seams.held,
                    exec.zeroed<uint8_t>(draft.points.size())};
  // The backs of two-sided sheets come with their fronts.
  const double fronts = draft.backs.empty() ? 1
                                            : areaOf(exec, draft.points, draft.triangles) /
                                                  areaOf(exec, surface.points, surface.triangles);
  const Target target{edge, goal.triangles * fronts, !params.has("edge")};

  const int pinnings = max<double>(draft.triangles.size(), goal.triangles) < kQuickRun ? kMostPinnings : 1;
  for (int run = 1, failures = 0;; ++run) {
    const Guide guide = Guide::of(exec, draft, layout, tree, features);
    const Remeshed remeshed = runPasses(exec, guide, target);
    const MeshRef result = share(meshOf(exec, draftFrom(exec, remeshed.net, guide, draft), mesh));
    const float reach = max(kWornEdges * remeshed.edge, kWornTolerances * remeshed.tolerance);
    const bool isWorn = run <= pinnings &&
                        pinWorn(exec, draft, surface, *result, reach, remeshed.edge / 2, features.pins) > 0;
    const Faults faults = Faults::of(exec, mesh, *result, 2 * remeshed.tolerance);
    if (!faults.fresh.empty()) {
      const float margin = std::ldexp(remeshed.edge / 4, failures++);
      if (margin > 4 * surface.box.diagonal() && failures > kGentleAttempts + 1)
        throw Error(ErrorKind::input, "cannot be remeshed without crossing itself. Repair it first.");
      features.care = raisedCare(exec, features.care, tree, faults, margin,
                                 failures <= kGentleAttempts ? Care::exact : Care::frozen);
    }
    if (isWorn || !faults.fresh.empty()) continue;

    warnOfCare(exec, features.care);
    if (faults.inheritsCrossings)
      exec.job.warn(
          "The input crosses itself, and so does the result there. Make it solid first to avoid that.");
    const bool needsBaking = seams.areDropped && mesh.attribute("uv");
    if (seams.areDropped && !needsBaking)
      exec.job.warn(
          "Colours or other values change from face to face, and the edges between them were not kept.");
    return record({{"mesh", result},
                   {"edge", surface.frame.toWorldLength(remeshed.edge)},
                   {"needsBaking", needsBaking}});
  }
}

const Operation remeshOperation("remesh", remesh);

}  // namespace
}  // namespace meshlens::ML_BACKEND::remeshing
