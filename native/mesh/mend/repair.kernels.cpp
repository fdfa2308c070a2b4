#include "mesh/mend/repair.hpp"

namespace meshlens::ML_BACKEND {

bool Repair::begins(Step step) {
  constexpr double kMostSteps = 13;
  exec_.job.progress("Repairing", stepsBegun_++ / kMostSteps);
  return !skipped_[static_cast<size_t>(step)];
}

uint64_t Repair::tally(Step step, uint64_t count) {
  counts[static_cast<size_t>(step)] += count;
  if (mesh().faceCount() == 0)
    throw Error(ErrorKind::input, "has no face with an area, so nothing would be left");
  return count;
}

void Repair::orient() {
  if (!begins(Step::orient)) return;
  tally(Step::orient, orientConsistently(exec_, revision));
  tally(Step::orient, orientOutward(exec_, revision));
}

void Repair::clean(std::optional<double> tolerance) {
  // First, since every tolerance follows from the size.
  if (begins(Step::dropDebris)) tally(Step::dropDebris, dropStrays(exec_, revision));
  const bool welds = begins(Step::weld);
  if (welds) {
    weldTolerance = tolerance ? *tolerance : derive<Cracks>(exec_, mesh()).tolerance;
    const Weld weld =
        tolerance ? Weld::within(exec_, mesh(), *tolerance) : derive<Cracks>(exec_, mesh()).weld;
    tally(Step::weld, weldPoints(exec_, revision, weld));
  }
  // A triangle whose corners are in a line leaves a slit.
  if (begins(Step::dropDegenerate) && tally(Step::dropDegenerate, dropDegenerate(exec_, revision)))
    stitchJunctions(exec_, revision, 0);
  if (welds)
    tally(Step::weld, stitchJunctions(exec_, revision, tolerance.value_or(roundingOf(exec_.job, mesh()))));
  if (begins(Step::dropDuplicates)) tally(Step::dropDuplicates, dropDuplicates(exec_, revision));
  orient();
}

// Holes are filled before lone points are split, since a point where two holes touch is mended by that.
void Repair::close(Fill fill, uint64_t mostHoleEdges, double debrisSize) {
  if (begins(Step::dropBuried)) tally(Step::dropBuried, dropBuried(exec_, revision));
  if (begins(Step::splitNonManifold)) tally(Step::splitNonManifold, splitNonManifold(exec_, revision, false));
  if (begins(Step::fillHoles) && tally(Step::fillHoles, fillHoles(exec_, revision, fill, mostHoleEdges))) {
    orient();
    if (begins(Step::dropBuried)) tally(Step::dropBuried, dropBuried(exec_, revision));
  }
  if (begins(Step::splitNonManifold)) tally(Step::splitNonManifold, splitNonManifold(exec_, revision, true));
  if (begins(Step::dropDebris)) tally(Step::dropDebris, dropDebris(exec_, revision, debrisSize));
}

}  // namespace meshlens::ML_BACKEND
