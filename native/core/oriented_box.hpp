#pragma once

#include "core/box.hpp"

namespace meshlens {

/// The largest coordinate in a box, to which rounding errors there are in proportion.
ML_SHARED inline float magnitudeOf(const Box3f& box) { return largestComponent(highest(-box.low, box.high)); }

/// Of each component of a ray's direction, and finite.
ML_SHARED inline Vec3f inverseOf(Vec3f direction) {
  const auto inverse = [](float value) { return 1 / (std::fabs(value) < 1e-20f ? 1e-20f : value); };
  return {inverse(direction.x), inverse(direction.y), inverse(direction.z)};
}

/// Where a ray enters a box that has grown by `margin`, in lengths of its direction and no sooner than
/// `from`. Infinite for a miss.
ML_SHARED inline float entryInto(const Box3f& box, float margin, Vec3f origin, Vec3f inverse, float from) {
  const auto reached = [&](Vec3f way) {
    return Vec3f{way.x * inverse.x, way.y * inverse.y, way.z * inverse.z};
  };
  const Vec3f padding{margin, margin, margin};
  const Vec3f low = reached(box.low - origin - padding), high = reached(box.high - origin + padding);
  const Vec3f leaving = highest(low, high);
  from = max(from, largestComponent(lowest(low, high)));
  return from <= min(leaving.x, min(leaving.y, leaving.z)) ? from : float{kInfinity};
}

/// A box along axes of its own. It answers the questions that Box3f does, so that one search can ask both.
struct alignas(16) OrientedBox {
  /// Orthonormal, up to rounding.
  Vec3f axes[3];
  /// In the coordinates that `turned` gives.
  Box3f box;
  /// That of `box`.
  float magnitude;

  ML_SHARED Vec3f turned(Vec3f vector) const {
    return {dot(axes[0], vector), dot(axes[1], vector), dot(axes[2], vector)};
  }

  ML_SHARED float squaredDistanceTo(Vec3f point) const { return box.squaredDistanceTo(turned(point)); }

  /// May also be true for a box that only comes near.
  ML_SHARED bool overlaps(Box3f other) const {
    const Vec3f half = other.size() / 2, centre = other.centre();
    const float margin = marginFor(magnitudeOf(other));
    const auto reach = [&](Vec3f axis) { return dot(absolute(axis), half) + margin; };
    return box.grown({reach(axes[0]), reach(axes[1]), reach(axes[2])})
        .overlaps(Box3f::around(turned(centre)));
  }

  /// As entryInto, with margin enough that a miss is certain.
  ML_SHARED float entry(Vec3f origin, Vec3f direction, float from) const {
    const Vec3f start = turned(origin);
    return entryInto(box, marginFor(largestComponent(absolute(start))), start, inverseOf(turned(direction)),
                     from);
  }

  /// Covers 16 roundings in a test against something whose coordinates are up to `extent`.
  ML_SHARED float marginFor(float extent) const { return (magnitude + extent) * 0x1p-20f; }
};

}  // namespace meshlens
