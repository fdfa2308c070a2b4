#pragma once

#include "core/vec.hpp"

namespace meshlens {

template <class T>
struct Box {
  Vec3<T> low, high;

  ML_SHARED static Box empty() {
    const T far = kInfinity;
    return {{far, far, far}, {-far, -far, -far}};
  }
  ML_SHARED static Box around(Vec3<T> point) { return {point, point}; }
  ML_SHARED static Box around(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
    return {lowest(a, lowest(b, c)), highest(a, highest(b, c))};
  }

  ML_SHARED bool isEmpty() const { return low.x > high.x; }
  ML_SHARED Vec3<T> size() const { return high - low; }
  ML_SHARED Vec3<T> centre() const { return low + size() * T(0.5); }
  ML_SHARED T diagonal() const { return isEmpty() ? 0 : length(size()); }
  ML_SHARED Box merged(Box other) const { return {lowest(low, other.low), highest(high, other.high)}; }
  ML_SHARED Box grown(Vec3<T> margin) const { return {low - margin, high + margin}; }

  /// Touching counts.
  ML_SHARED bool overlaps(Box other) const {
    return (low.x <= other.high.x) & (other.low.x <= high.x) & (low.y <= other.high.y) &
           (other.low.y <= high.y) & (low.z <= other.high.z) & (other.low.z <= high.z);
  }
  ML_SHARED T squaredDistanceTo(Vec3<T> point) const {
    return squaredLength(highest(highest(low - point, point - high), Vec3<T>{0, 0, 0}));
  }
};

using Box3f = Box<float>;
using Box3d = Box<double>;

}  // namespace meshlens
