// The steps of a repair, in their order.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "mesh/mend/steps.hpp"

namespace meshlens::ML_BACKEND {

/// Mirrors REPAIR_STEPS in extension/protocol/operations/repair.ts.
enum class Step {
  weld,
  dropDegenerate,
  dropDuplicates,
  orient,
  splitNonManifold,
  fillHoles,
  dropBuried,
  dropDebris
};
inline constexpr std::array kStepNames{"weld",       "dropDegenerate",   "dropDuplicates",
                                       "orient",     "splitNonManifold", "fillHoles",
                                       "dropBuried", "dropDebris"};

/// Runs the steps that are not skipped, and counts what each does.
class Repair {
 public:
  using Steps = std::bitset<kStepNames.size()>;

  Repair(Exec& exec, MeshRef mesh, Steps skipped = {})
      : revision{std::move(mesh)}, exec_(exec), skipped_(skipped) {}

  /// Up to the point where winding numbers tell inside from outside as the mesh's maker meant. Without a
  /// tolerance, it welds only rounding cracks.
  void clean(std::optional<double> tolerance = {});
  /// The rest.
  void close(Fill fill, uint64_t mostHoleEdges, double debrisSize);

  Revision revision;
  std::array<uint64_t, kStepNames.size()> counts{};
  double weldTolerance = 0;

 private:
  const Mesh& mesh() const { return *revision.mesh; }
  /// Whether to run it. It also reports progress.
  bool begins(Step step);
  uint64_t tally(Step step, uint64_t count);
  void orient();

  Exec& exec_;
  Steps skipped_;
  int stepsBegun_ = 0;
};

}  // namespace meshlens::ML_BACKEND
