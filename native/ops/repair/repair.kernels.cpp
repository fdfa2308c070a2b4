#include "mesh/mend/repair.hpp"

#include "mesh/distance/deviation.hpp"
#include "mesh/edit/changes.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/topology.hpp"

namespace meshlens::ML_BACKEND {
namespace {

void warnOfWhatIsLeft(Exec& exec, const Mesh& mesh, const Value& params) {
  const Topology& topology = derive<Topology>(exec, mesh);
  if (params["orient"].flag() && !topology.misorientedEdges.empty())
    exec.job.warn("Part of the surface has only one side, like a Möbius strip, so it cannot be oriented.");
  if (params["fillHoles"].flag() && !params.has("maxHoleEdges") && topology.holes.size() > 0) {
    exec.job.warn("Holes left open: " + formatCount(topology.holes.size()) +
                  ". Each is the outline of a sheet that encloses nothing, or has a rim that no cover fits.");
  }
  if (const uint64_t pairs = derive<Intersections>(exec, mesh).pairs; pairs > 0) {
    exec.job.warn("Pairs of faces that still cross: " + formatCount(pairs) +
                  ". Repair does not cut them; Make solid (solidify) does.");
  }
}

/// The names of the parts that had faces, and have none left.
std::vector<std::string> droppedParts(const Mesh& original, const Mesh& result) {
  std::vector<bool> dropped(original.parts.size(), false);
  for (const Index part : original.faceParts) dropped[part] = true;
  for (const Index part : result.faceParts) dropped[part] = false;
  std::vector<std::string> names;
  for (size_t part = 0; part < dropped.size(); ++part) {
    if (dropped[part]) names.push_back(original.parts[part]);
  }
  return names;
}

void warnOfDropped(Job& job, const std::vector<std::string>& names) {
  constexpr size_t kMostNamed = 8;
  if (names.empty()) return;
  std::string list;
  for (size_t i = 0; i < min(names.size(), kMostNamed); ++i) list += (i > 0 ? ", “" : "“") + names[i] + "”";
  if (names.size() > kMostNamed) list += " and " + formatCount(names.size() - kMostNamed) + " more";
  job.warn("Parts that were dropped whole, as debris or as buried: " + list +
           ". To keep them, skip the dropping of small debris or of buried shells.");
}

Value repair(Exec& exec, const Value& params) {
  const MeshRef original = params["mesh"].mesh();
  requireFaces(*original, "repair");
  Repair::Steps skipped;
  for (size_t i = 0; i < kStepNames.size(); ++i) skipped[i] = !params[kStepNames[i]].flag();
  std::optional<double> tolerance;
  if (params.has("weldTolerance")) tolerance = params["weldTolerance"].number();
  const uint64_t mostHoleEdges = params.has("maxHoleEdges") ? params["maxHoleEdges"].count() : UINT64_MAX;

  Repair repair(exec, original, skipped);
  repair.clean(tolerance);
  repair.close(fillNamed(params["fill"]), mostHoleEdges, params["debrisSize"].number());

  const Mesh& last = *repair.revision.mesh;
  warnOfWhatIsLeft(exec, last, params);
  const std::vector<std::string> dropped = droppedParts(*original, last);
  warnOfDropped(exec.job, dropped);
  if (original->positions.wide.empty() && !last.positions.wide.empty()) {
    exec.job.warn(
        "The mesh is too far from zero to be mended in single precision, so the result has double "
        "precision. STL and glTF cannot hold that.");
  }
  const Deviation deviation = deviationOf(exec, *original, last);
  warnOfDeviation(exec.job, deviation);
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
                 {"droppedParts", Value::List(dropped.begin(), dropped.end())},
                 {"deviation", deviation.toValue()},
                 {"preview", record({{"added", highlightOf(exec.job, last, changes.added)},
                                     {"flipped", highlightOf(exec.job, last, changes.flipped)},
                                     {"removed", highlightOf(exec.job, *original, changes.removed)}})}});
}

const Operation repairOperation("repair", repair);

}  // namespace
}  // namespace meshlens::ML_BACKEND
