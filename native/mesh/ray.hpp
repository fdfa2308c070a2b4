// Woop, Benthin and Wald, "Watertight ray/triangle intersection", 2013: no ray slips between two triangles.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// In the Surface's frame, from no further away than a few times its size.
class Ray {
 public:
  ML_DEVICE Ray(Vec3f origin, Vec3f direction)
      : origin_(origin), direction_(direction), along_(largestAxis(absolute(direction))) {
    inverse_ = inverseOf(direction);
    shear_ = Vec3f{direction[nextCorner(along_)], direction[previousCorner(along_)], 1} * inverse_[along_];
  }

  struct Hit {
    /// In lengths of the direction.
    float distance;
    /// kNone for a miss.
    Index leaf;
  };

  /// The nearest leaf in [from, to) that passes accepts(leaf).
  template <class Accepts>
  ML_DEVICE Hit cast(const Bvh& bvh, float from, float to, const Accepts& accepts) const {
    Hit hit{to, kNone};
    bvh.search(
        hit.distance, [&](const auto& box) { return entry(box, from); },
        [&](Index leaf) {
          const float distance = distanceTo(bvh.leaves[leaf]);
          if (distance >= from && distance < hit.distance && accepts(leaf)) hit = {distance, leaf};
        });
    return hit;
  }

  ML_DEVICE Hit cast(const Bvh& bvh, float from, float to) const {
    return cast(bvh, from, to, [](Index) { return true; });
  }

 private:
  ML_DEVICE float entry(const Box3f& box, float from) const {
    constexpr float kMargin = 2e-6f;
    return entryInto(box, kMargin, origin_, inverse_, from);
  }

  ML_DEVICE float entry(const OrientedBox& box, float from) const {
    return box.entry(origin_, direction_, from);
  }

  /// In coordinates where the ray is the z axis.
  ML_DEVICE Vec3f sheared(Vec3f point) const {
    const Vec3f p = point - origin_;
    return {p[nextCorner(along_)] - shear_.x * p[along_], p[previousCorner(along_)] - shear_.y * p[along_],
            shear_.z * p[along_]};
  }

  ML_DEVICE float distanceTo(const Triangle3f& triangle) const {
    const Vec3f a = sheared(triangle.a), b = sheared(triangle.b), c = sheared(triangle.c);
    const float u = b.x * c.y - b.y * c.x, v = c.x * a.y - c.y * a.x, w = a.x * b.y - a.y * b.x;
    const float sum = u + v + w;
    if ((min(u, min(v, w)) < 0 && max(u, max(v, w)) > 0) || sum == 0) return kInfinity;
    return (u * a.z + v * b.z + w * c.z) / sum;
  }

  Vec3f origin_, direction_;
  int along_;
  Vec3f inverse_, shear_;
};

}  // namespace meshlens::ML_BACKEND
