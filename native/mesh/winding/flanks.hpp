#pragma once

#include "mesh/bulk.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Finds the points just in front of a face's centroid and just behind it. A face adds +½ to the winding
/// number at one and −½ at the other, so their mean leaves it out.
struct Flanks {
  float longestStep;

  static Flanks of(const Job& job, const Mesh& mesh) { return {stepIn(localBulkOf(job, mesh))}; }

  /// A distance that rounding cannot swallow anywhere in the box: eight or more units in the last place of a
  /// float, and 16 steps of the frame's finest grid.
  ML_SHARED static float stepIn(const Box3f& box) {
    return max(largestComponent(highest(absolute(box.low), absolute(box.high))) * 0x1p-20f, 0x1p-36f);
  }

  /// From the centroid to the front. Zero for a triangle without area.
  ML_DEVICE Vec3f offsetOf(const Triangle3f& triangle) const {
    // The bulk's step would jump over a tiny part, so the step is at most a 64th of the triangle.
    const Box3f own = triangle.box();
    const float step = max(min(largestComponent(own.size()) / 64, longestStep), stepIn(own));
    return normalized(triangle.areaVector()) * step;
  }

  /// `side` is 1 for the front, and −1 for the back.
  ML_DEVICE Vec3f at(const Triangle3f& triangle, float side) const {
    return snapped(triangle.centroid() + offsetOf(triangle) * side);
  }
};

}  // namespace meshlens::ML_BACKEND
