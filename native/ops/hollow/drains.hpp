#pragma once

#include <optional>

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// A round hole from a cavity to the outside. It is in the file's coordinates.
struct Drain {
  /// Where its axis leaves the solid, and that axis's unit direction, outward.
  Vec3d mouth, direction;
  /// Along the axis from the mouth: where the drill starts, in the cavity, and where it ends, in the open.
  double from, to;
  /// How far its inner end is above the cavity's lowest point.
  double rise;
};

struct DrainRequest {
  double wall, diameter;
  /// An axis.
  int up;
};

/// For each of the Components of `cavities`, the lowest drain that goes cleanly through the wall, if any
/// does.
std::vector<std::optional<Drain>> placeDrains(Exec& exec, const Mesh& outer, const Mesh& cavities,
                                              const DrainRequest& request);

/// A closed cylinder for each.
Mesh drillsFor(const std::vector<Drain>& drains, double diameter);

}  // namespace meshlens::ML_BACKEND
