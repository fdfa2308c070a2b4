// Open edges whose vertices nearly coincide with others'.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Points that move onto others.
struct Weld {
  /// For each of the Surface's points, the one that it goes to. Empty when none moves.
  Buffer<Index> target;

  /// Of the vertices on open edges. None moves further than `tolerance`, which is in the file's units.
  static Weld within(Exec& exec, const Mesh& mesh, double tolerance);
};

/// How far apart rounding to six digits can leave two copies of a vertex of the bulk, in the file's units.
double roundingOf(const Job& job, const Mesh& mesh);

/// The same for any point, in the frame. An outlier's digits are coarser than the bulk's.
struct Rounding {
  float least, most;

  static Rounding of(const Job& job, const Mesh& mesh);

  ML_DEVICE float at(Vec3f point) const {
    return clamp(1e-5f * largestComponent(absolute(point)), least, most);
  }
};

/// Gaps no wider than the rounding of a coordinate to six digits, and far narrower than the faces beside
/// them.
struct Cracks {
  Weld weld;
  /// For each of Topology's holes, whether the weld closes it.
  Buffer<uint8_t> closes;
  uint64_t count = 0;
  /// The furthest that a vertex moves, rounded up to one digit.
  double tolerance = 0;

  static Cracks build(Exec& exec, const Mesh& mesh);
};

}  // namespace meshlens::ML_BACKEND
