#pragma once

#include "core/box.hpp"

namespace meshlens {

template <class T>
ML_SHARED Vec3<T> closestOnSegment(Vec3<T> point, Vec3<T> a, Vec3<T> b) {
  const Vec3<T> along = b - a;
  const T reach = dot(point - a, along), squared = squaredLength(along);
  return reach <= 0 ? a : reach >= squared ? b : a + along * (reach / squared);
}

template <class T>
struct TrianglePoints {
  Vec3<T> a, b, c;

  ML_SHARED Vec3<T> operator[](int corner) const { return corner == 0 ? a : corner == 1 ? b : c; }
  ML_SHARED Box<T> box() const { return Box<T>::around(a, b, c); }
  ML_SHARED Vec3<T> centroid() const { return (a + b + c) * T(1.0 / 3); }
  ML_SHARED Vec3<T> areaVector() const { return meshlens::areaVector(a, b, c); }
  ML_SHARED T area() const { return length(areaVector()) / 2; }

  /// Also right for slivers and for triangles with no area.
  ML_SHARED Vec3<T> closestTo(Vec3<T> point) const {
    const Vec3<T> normal = areaVector();
    const T squared = squaredLength(normal);
    // Below this the normal's direction is mostly rounding, and the edges are as near as the face.
    const bool flat =
        squared <= squaredLength(b - a) * squaredLength(c - a) * T(sizeof(T) == 4 ? 1e-9 : 1e-22);
    Vec3<T> closest = point;
    T least = kInfinity;
    const auto tryEdge = [&](Vec3<T> from, Vec3<T> to) {
      if (!flat && dot(cross(to - from, point - from), normal) >= 0) return;
      const Vec3<T> candidate = closestOnSegment(point, from, to);
      const T distance = squaredLength(candidate - point);
      if (distance < least) least = distance, closest = candidate;
    };
    tryEdge(a, b);
    tryEdge(b, c);
    tryEdge(c, a);
    return least < kInfinity ? closest : point - normal * (dot(point - a, normal) / squared);
  }
};

using Triangle3f = TrianglePoints<float>;
using Triangle3d = TrianglePoints<double>;

}  // namespace meshlens
