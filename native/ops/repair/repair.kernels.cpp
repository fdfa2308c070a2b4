#include "mesh/mend/repair.hpp"

#include "mesh/findings/topology.hpp"
#include "mesh/highlight.hpp"
#include "mesh/mend/steps.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::ML_BACKEND {

Repair::Repair(Exec& exec, MeshRef mesh, const Value& options)
    : revision{std::move(mesh)},
      exec_(exec),
      mostHoleEdges_(options["maxHoleEdges"].count(UINT64_MAX)),
      debrisSize_(options["debrisSize"].number(0.01)) {
  for (size_t i = 0; i < kStepNames.size(); ++i) wanted_[i] = options[kStepNames[i]].flag(true);
  if (options.has("weldTolerance")) givenTolerance_ = options["weldTolerance"].number();
  if (givenTolerance_.value_or(0) < 0) throw Error(ErrorKind::usage, "the weld tolerance cannot be negative");
  if (debrisSize_ < 0 || debrisSize_ > 1)
    throw Error(ErrorKind::usage, "the debris size must be from 0 to 1");
}

bool Repair::begins(Step step) {
  constexpr double kMostSteps = 12;
  exec_.job.progress("Repairing", stepsBegun_++ / kMostSteps);
  return wanted_[static_cast<size_t>(step)];
}

uint64_t Repair::apply(Step step, const Edit& edit) {
  counts[static_cast<size_t>(step)] += revision.apply(exec_.job, edit);
  if (mesh().faceCount() == 0)
    throw Error(ErrorKind::input, "has no face with an area, so nothing would be left");
  return edit.count;
}

void Repair::orient() {
  if (!begins(Step::orient)) return;
  apply(Step::orient, orientConsistently(exec_, mesh()));
  apply(Step::orient, orientOutward(exec_, mesh()));
}

// A pairing may leave an edge's faces in one fan at both its ends. Another then parts them.
void Repair::split(bool lonePoints) {
  if (!begins(Step::splitNonManifold)) return;
  using enum Pairing;
  for (const Pairing pairing : {acrossSolid, acrossSpace, acrossSolid, acrossSpace, none})
    apply(Step::splitNonManifold, splitFans(exec_, mesh(), pairing, lonePoints));
}

void Repair::clean() {
  const bool welds = begins(Step::weld);
  if (welds) {
    weldTolerance = givenTolerance_ ? *givenTolerance_ : derive<Cracks>(exec_, mesh()).tolerance;
    const Weld weld =
        givenTolerance_ ? Weld::within(exec_, mesh(), weldTolerance) : derive<Cracks>(exec_, mesh()).weld;
    apply(Step::weld, weldPoints(exec_, mesh(), weld));
  }
  // A triangle whose corners are in a line leaves a slit.
  if (begins(Step::dropDegenerate) && apply(Step::dropDegenerate, dropDegenerate(exec_, mesh())))
    revision.apply(exec_.job, stitchJunctions(exec_, mesh(), 0));
  if (welds)
    apply(Step::weld,
          stitchJunctions(exec_, mesh(), givenTolerance_.value_or(roundingOf(exec_.job, mesh()))));
  if (begins(Step::dropDuplicates)) apply(Step::dropDuplicates, dropDuplicates(exec_, mesh()));
  orient();
}

// Holes are filled before lone points are split, since a point where two holes touch is mended by that.
void Repair::close() {
  if (begins(Step::dropBuried)) apply(Step::dropBuried, dropBuried(exec_, mesh()));
  split(false);
  if (begins(Step::fillHoles) && apply(Step::fillHoles, fillHoles(exec_, mesh(), mostHoleEdges_))) {
    orient();
    if (begins(Step::dropBuried)) apply(Step::dropBuried, dropBuried(exec_, mesh()));
  }
  split(true);
  if (begins(Step::dropDebris)) apply(Step::dropDebris, dropDebris(exec_, mesh(), debrisSize_));
}

MeshRef resultOf(Exec& exec, const Revision& revision) {
  if (revision.lineage.empty()) return revision.mesh;
  return share(tidied(exec.job, revision, exec.download(derive<Surface>(exec, *revision.mesh).weldedVertex)));
}

namespace {

template <class Predicate>
std::vector<Index> trianglesWhere(const Job& job, const Mesh& mesh, const Predicate& facePasses) {
  const Triangulation& cut = triangulationOf(job, mesh);
  std::vector<Index> triangles;
  for (Index t = 0; t < cut.size(); ++t) {
    if (facePasses(cut.face(t))) triangles.push_back(t);
  }
  return triangles;
}

Value highlightOf(const Job& job, const Mesh& mesh, const std::vector<Index>& triangles) {
  const Triangulation& cut = triangulationOf(job, mesh);
  Highlight drawn(triangles.size(), 5 * Highlight::kUsualLimit);
  for (size_t i = 0; i < drawn.shown(); ++i) {
    const Triangle v = cut.vertices[triangles[drawn.sample(i)]];
    drawn.addTriangle({mesh.positions[v.x], mesh.positions[v.y], mesh.positions[v.z]});
  }
  return drawn.toValue();
}

struct Changes {
  /// Triangles of the result, and for `removed` of the original.
  std::vector<Index> added, flipped, removed;
};

Changes changesOf(const Job& job, const Mesh& original, const Revision& revision) {
  const Array<Revision::Lineage>& lineage = revision.lineage;
  if (lineage.empty()) return {};
  std::vector<bool> survives(original.faceCount());
  for (const Revision::Lineage from : lineage) {
    if (from.face != kNone) survives[from.face] = true;
  }
  const auto isAdded = [&](Index face) { return lineage[face].face == kNone; };
  return {trianglesWhere(job, *revision.mesh, isAdded),
          trianglesWhere(job, *revision.mesh,
                         [&](Index face) { return lineage[face].flipped && !isAdded(face); }),
          trianglesWhere(job, original, [&](Index face) { return !survives[face]; })};
}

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
  Repair repair(exec, original, params);
  repair.clean();
  repair.close();

  const Mesh& last = *repair.revision.mesh;
  warnOfWhatIsLeft(exec, last, params);
  const bool changed = &last != original.get();
  const Changes changes = changesOf(exec.job, *original, repair.revision);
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
