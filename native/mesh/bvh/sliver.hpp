#pragma once

#include "core/triangle.hpp"

namespace meshlens {

struct TriangleSide {
  Vec3f from, along;
  /// The corner opposite.
  Vec3f apex;
};

ML_SHARED inline TriangleSide longestSideOf(const Triangle3f& t) {
  const int k =
      largestAxis(Vec3f{squaredLength(t.b - t.a), squaredLength(t.c - t.b), squaredLength(t.a - t.c)});
  return {t[k], t[nextCorner(k)] - t[k], t[previousCorner(k)]};
}

/// Whether it is over eight times as long as it is wide.
ML_SHARED inline bool isSliver(const Triangle3f& t) {
  return squaredLength(longestSideOf(t).along) > 16 * t.area();
}

/// Half the area of a box's faces, to which the share of searches that enter it is in proportion.
ML_SHARED inline float halfAreaOf(Box3f box) {
  const Vec3f size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace meshlens
