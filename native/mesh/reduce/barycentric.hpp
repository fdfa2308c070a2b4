#pragma once

#include "core/triangle.hpp"

namespace meshlens {

/// The corners' weights at a point on a triangle. One with no area gives all to the nearest corner.
ML_SHARED inline Vec3f barycentric(const Triangle3f& face, Vec3f point) {
  const Vec3f a = face.a - point, b = face.b - point, c = face.c - point;
  const Vec3f areas{length(cross(b, c)), length(cross(c, a)), length(cross(a, b))};
  const Vec3f reach{squaredLength(a), squaredLength(b), squaredLength(c)};
  const float total = areas.x + areas.y + areas.z;
  if (total > 1e-6f * largestComponent(reach)) return areas / total;
  const int nearest = largestAxis(-reach);
  return {nearest == 0 ? 1.0f : 0, nearest == 1 ? 1.0f : 0, nearest == 2 ? 1.0f : 0};
}

}  // namespace meshlens
