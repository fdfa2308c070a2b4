#pragma once

#include "core/box.hpp"

namespace meshlens {

/// The numbers that a solid's coordinates must be.
struct Precision {
  bool single;
  /// Points this far apart are told apart anywhere in the mesh. Rounding measures its moves in it.
  double unit;

  static Precision of(Box3d bounds, bool single) {
    const double largest = largestComponent(highest(absolute(bounds.low), absolute(bounds.high)));
    // Doubles have digits to spare, and a coarser unit leaves fewer slivers.
    return {single, std::ldexp(1.0, std::ilogb(largest) - (single ? 23 : 46))};
  }

  ML_SHARED Vec3d rounded(Vec3d point) const { return single ? point.as<float>().as<double>() : point; }
};

/// In units: as far as two points can be apart that are one but for a few roundings.
inline constexpr double kLeastReach = 4;

/// A triangle that takes the place of another, or of part of it.
struct Successor {
  /// Set in `parent` where the triangle faces the other way.
  static constexpr Index kTurned = 0x80000000u;

  Triangle corners;
  Index parent;
};

}  // namespace meshlens
