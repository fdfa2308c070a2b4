#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// For each triangle, the area of those before it, and then the total: in whole numbers, whose sums do not
/// depend on their order. Where no triangle has an area, all count the same.
inline Buffer<uint64_t> areasBefore(Exec& exec, const Surface& surface) {
  const size_t triangles = surface.triangles.size();
  const float largest =
      exec.reduce(triangles, 0.0f, Max{}, [=] ML_DEVICE(size_t t) { return surface.corners(t).area(); });
  return exec.offsets<uint64_t>(triangles, [=] ML_DEVICE(size_t t) {
    return largest > 0 ? surface.corners(t).area() / largest * 0x1p31f : 0x1p31f;
  });
}

}  // namespace meshlens::ML_BACKEND
