// What is done about the faults that rounding leaves, from the gentlest on. Lengths are in the Precision's
// units.
#pragma once

#include "mesh/rounding/workbench.hpp"

namespace meshlens {

/// Narrower than this, a face's shape is mostly rounding.
inline constexpr double kSliverWidth = 2;

ML_SHARED inline double widthOf(const Triangle3d& t) {
  const double longest =
      max(squaredLength(t.b - t.a), max(squaredLength(t.c - t.b), squaredLength(t.a - t.c)));
  return longest > 0 ? length(t.areaVector()) / std::sqrt(longest) : 0;
}

/// The width of a sliver where the triangle is widest, which is at the corner opposite its longest side.
ML_SHARED inline double sliverWidthAt(const Triangle3d& t, Precision precision) {
  const int apex =
      largestAxis(Vec3d{squaredLength(t.c - t.b), squaredLength(t.a - t.c), squaredLength(t.b - t.a)});
  return kSliverWidth * precision.unitAt(t[apex]);
}

/// Takes out the marked points that shape nothing: they lie within one of the input's faces, or on a
/// straight crease between two. What touched the surface there was buried. `origins` has each parent's.
void dropNeedlessPoints(Workbench& bench, std::span<const uint8_t> isCut, std::span<const Index> origins,
                        Precision precision);

/// Collapses or flips the slivers, without a look at what is near.
void dropSlivers(Workbench& bench, Precision precision);

/// Tries small changes at each fault, and makes those that leave fewer. None moves a point by more than
/// `reach`.
void untangle(Workbench& bench, std::span<const Index> faulty, Precision precision, double reach);

/// Pushes the points of faulty faces outward by about `reach`. What nearly touched then clearly overlaps, and
/// cutting again joins it.
void swell(Workbench& bench, std::span<const Index> faulty, Precision precision, double reach);

}  // namespace meshlens
