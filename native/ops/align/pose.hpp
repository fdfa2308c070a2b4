// The words of alignment. One mesh is *moving* and the other *fixed*. Each is known by its outline, in which
// it is centred on zero and has a radius of 1. A pose takes the moving outline into the fixed one, and all
// distances are in radii of the moving one, so that shrinking it gains nothing.
#pragma once

#include "core/vec.hpp"

namespace meshlens {

/// A rotation, as a unit quaternion.
template <class T>
struct Turn {
  Vec3<T> v{0, 0, 0};
  T w = 1;

  /// The quaternion along (v, w), which need not be of unit length.
  ML_SHARED static Turn along(Vec3<T> v, T w) {
    const T size = std::sqrt(squaredLength(v) + w * w);
    return {v / size, w / size};
  }

  ML_SHARED Vec3<T> operator()(Vec3<T> point) const {
    const Vec3<T> twice = cross(v, point) * T(2);
    return point + twice * w + cross(v, twice);
  }
  /// This, and then `next`.
  ML_SHARED Turn then(Turn next) const {
    return along(next.v * w + v * next.w + cross(next.v, v), next.w * w - dot(next.v, v));
  }
  ML_SHARED Turn undone() const { return {-v, w}; }
};

struct Pose {
  Turn<float> turn;
  Vec3f shift{0, 0, 0};
  float scale = 1;
  /// How badly it fits: from 0, with every point on the fixed mesh, to 1, with none within the cutoff.
  float cost = 0;

  ML_SHARED Vec3f operator()(Vec3f point) const { return turn(point) * scale + shift; }

  /// About how far the points of a ball are between the two poses. A turn counts in full even for a thin rod.
  float distanceTo(const Pose& other) const {
    const float cosine = dot(turn.v, other.turn.v) + turn.w * other.turn.w, growth = other.scale / scale - 1;
    return std::sqrt(max(0.0f, 1 - cosine * cosine) * 8 / 3 + squaredLength((shift - other.shift) / scale) +
                     growth * growth);
  }
};

/// A point of a surface, with the plane through it. The normal may point either way.
struct Patch {
  Vec3f point, normal;
  /// How far its neighbours reach, and the share of their spread that lies off the plane.
  float reach, roughness;
};

}  // namespace meshlens
