#pragma once

#include "core/array.hpp"
#include "core/job.hpp"
#include "core/vec.hpp"

namespace meshlens {

/// The other side of a triangle.
struct Back {
  Index front, triangle;
  /// For each corner of the front, a corner of the other side at the same point.
  Triangle corners;
};

/// Pairs the triangles that lie back to back, also where the two sides of a quad are cut along different
/// diagonals. The fronts of neighbouring pairs face the same way.
Array<Back> findBacks(const Job& job, const Array<Vec3f>& points, const Array<Triangle>& triangles);

}  // namespace meshlens
