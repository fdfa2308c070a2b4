#pragma once

#include <array>
#include <optional>

#include "mesh/mend/edit.hpp"
#include "mesh/surface.hpp"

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

/// Runs the steps that its options leave on, and counts what each does.
class Repair {
 public:
  /// `options` is RepairOptions, as the protocol has it.
  Repair(Exec& exec, MeshRef mesh, const Value& options);

  /// Up to the point where winding numbers tell inside from outside as the mesh's maker meant.
  void clean();
  /// The rest.
  void close();

  Revision revision;
  std::array<uint64_t, kStepNames.size()> counts{};
  double weldTolerance = 0;

 private:
  const Mesh& mesh() const { return *revision.mesh; }
  /// Whether to run it. It also reports progress.
  bool begins(Step step);
  uint64_t apply(Step step, const Edit& edit);
  void orient();
  void split(bool lonePoints);

  Exec& exec_;
  std::array<bool, kStepNames.size()> wanted_;
  std::optional<double> givenTolerance_;
  uint64_t mostHoleEdges_;
  double debrisSize_;
  int stepsBegun_ = 0;
};

/// The revision's mesh, tidied if it has changed.
MeshRef resultOf(Exec& exec, const Revision& revision);

}  // namespace meshlens::ML_BACKEND
