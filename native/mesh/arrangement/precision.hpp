#pragma once

#include "core/box.hpp"

namespace meshlens {

/// The numbers that a solid's coordinates must be.
struct Precision {
  bool single;
  /// Points this far apart are told apart anywhere in the mesh, and anywhere in its bulk.
  double coarsestUnit, bulkUnit;

  static Precision of(Box3d bounds, Box3d bulk, bool single) {
    const auto unitOf = [&](Box3d box) {
      const double largest = largestComponent(highest(absolute(box.low), absolute(box.high)));
      return std::ldexp(lastDigit(single), std::ilogb(largest));
    };
    return {single, unitOf(bounds), unitOf(bulk)};
  }

  /// Doubles have digits to spare, and a coarser unit leaves fewer slivers.
  ML_SHARED static double lastDigit(bool single) { return single ? 0x1p-23 : 0x1p-46; }

  /// Rounding measures its moves in it. So the corners of a huge cutter cost the part none of its detail.
  ML_SHARED double unitAt(Vec3d point) const {
    return clamp(largestComponent(absolute(point)) * lastDigit(single), bulkUnit, coarsestUnit);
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
