// The surface at a given distance from a solid's. docs/methods/offset.md tells the method in full.
#pragma once

#include <optional>

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// In the file's units.
struct OffsetRequest {
  /// Outward, and not zero.
  double distance;
  std::optional<double> cellSize;
  /// Without one: how many times the distance a cell may be, where finer ones would take long.
  double coarsestCell;
  /// What the user calls the distance, such as "a wall".
  std::string name;
};

/// How far area-uniform samples of an offset are from the solid, in the file's units.
struct Clearance {
  double least, most;
  /// Of its difference from the distance that was asked.
  double rms, max;
  /// The share of the samples where that difference is at most 5% of the distance.
  double within;

  static Clearance of(Exec& exec, const Mesh& solid, const Mesh& offset, double distance);
  bool isLoose() const { return within < 0.99; }
  void warnIfLoose(Job& job) const;
  Value error() const { return record({{"rms", rms}, {"max", max}}); }
};

struct Offset {
  /// Closed and free of crossings. It keeps the unit and nothing else.
  MeshRef mesh;
  double cellSize;
  Clearance clearance;
};

/// Throws an Error where nothing would be left, and before any work where the grid would be too fine.
Offset offsetOf(Exec& exec, const Mesh& solid, const OffsetRequest& request);

}  // namespace meshlens::ML_BACKEND
