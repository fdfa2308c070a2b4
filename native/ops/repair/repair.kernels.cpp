#include "mesh/mend/repair.hpp"

#include "mesh/edit/changes.hpp"
#include "mesh/findings/topology.hpp"

namespace meshlens::ML_BACKEND {
namespace {

void warnOfWhatIsLeft(Exec& exec, const Mesh& mesh, const Value& params) {
  const Topology& topology = derive<Topology>(exec, mesh);
  if (params["orient"].flag(true) && !topology.misorientedEdges.empty())
    exec.job.warn("Part of the surface has only one side, like a Möbius strip, so it cannot be oriented.");
  if (params["fillHoles"].flag(true) && !params.has("maxHoleEdges") && topology.holes.size() > 0) {
    exec.job.warn("Holes left open: " + formatCount(topology.holes.size()) +
                  ". Each is the outline of a sheet that encloses nothing, or has a rim that no cover fits.");
  }
}

Value repair(Exec& exec, const Value& params) {
  const MeshRef original = params["mesh"].mesh();
  requireFaces(*original, "repair");
  Repair::Steps skipped;
  for (size_t i = 0; i < kStepNames.size(); ++i) skipped[i] = !params[kStepNames[i]].flag(true);
  std::optional<double> tolerance;
  if (params.has("weldTolerance")) tolerance = params["weldTolerance"].number();
  if (tolerance.value_or(0) < 0) throw Error(ErrorKind::usage, "the weld tolerance cannot be negative");
  const double debrisSize = params["debrisSize"].number(0.01);
  if (debrisSize < 0 || debrisSize > 1) throw Error(ErrorKind::usage, "the debris size must be from 0 to 1");

  Repair repair(exec, original, skipped);
  repair.clean(tolerance);
  repair.close(fillNamed(params["fill"]), params["maxHoleEdges"].count(UINT64_MAX), debrisSize);

  const Mesh& last = *repair.revision.mesh;
  warnOfWhatIsLeft(exec, last, params);
  const bool changed = &last != original.get();
  const Changes changes = Changes::of(exec.job, *original, repair.revision);
  // A face may have been turned over twice, or dropped afterwards.
  repair.counts[static_cast<size_t>(Step::orient)] = changes.flipped.size();
  Value steps = record({});
  for (size_t i = 0; i < kStepNames.size(); ++i) steps.set(kStepNames[i], repair.counts[i]);
  return record({{"mesh", resultOf(exec, repair.revision)},
                 {"changed", changed},
                 {"steps", steps},
                 {"weldTolerance", repair.weldTolerance},
                 {"preview", record({{"added", highlightOf(exec.job, last, changes.added)},
                                     {"flipped", highlightOf(exec.job, last, changes.flipped)},
                                     {"removed", highlightOf(exec.job, *original, changes.removed)}})}});
}

const Operation repairOperation("repair", repair);

}  // namespace
}  // namespace meshlens::ML_BACKEND
