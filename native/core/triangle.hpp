#pragma once

#include "core/box.hpp"

namespace meshlens {

template <class T>
ML_SHARED Vec3<T> closestOnSegment(Vec3<T> point, Vec3<T> a, Vec3<T> b) {
  const Vec3<T> along = b - a;
  const T reach = dot(point - a, along), squared = squaredLength(along);
  return reach <= 0 ? a : reach >= squared ? b : a + along * (reach / squared);
}

/// For a triangle of any shape. Everything is measured from the nearer corners, since two differences from a
/// far one are alike in most of their digits.
template <class T>
ML_SHARED ML_NOINLINE Vec3<T> closestOnSliver(Vec3<T> point, Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  const int blunt = largestAxis(Vec3<T>{squaredLength(c - b), squaredLength(a - c), squaredLength(b - a)});
  if (blunt == 1) exchange(a, b);
  if (blunt == 2) exchange(a, c);
  // Rounding would tip the product of two nearly parallel sides along them, so one is made square to the
  // other.
  const Vec3<T> u = b - a, v = c - a;
  const T uu = squaredLength(u);
  const Vec3<T> normal = cross(u, uu > 0 ? v - u * (dot(u, v) / uu) : v);
  const T squared = squaredLength(normal);
  // Below this the normal's direction is mostly rounding, and the edges are as near as the face.
  const bool flat = squared <= uu * squaredLength(v) * T(sizeof(T) == 4 ? 1e-9 : 1e-22);
  // Past a sharp tip, rounding could put the point between the two sides that meet there.
  const bool pastAnEnd = dot(point - b, c - b) < 0 || dot(point - c, b - c) < 0;
  Vec3<T> closest = point;
  T least = kInfinity;
  for (int edge = 0; edge < 3; ++edge) {
    const bool fromA = squaredLength(point - a) <= squaredLength(point - b);
    const Vec3<T> near = fromA ? a : b, far = fromA ? b : a;
    if (flat || pastAnEnd || dot(cross(b - a, point - near), normal) < 0) {
      const Vec3<T> candidate = closestOnSegment(point, near, far);
      const T distance = squaredLength(candidate - point);
      if (distance < least) least = distance, closest = candidate;
    }
    exchange(a, b);
    exchange(b, c);
  }
  return least < kInfinity ? closest : point - normal * (dot(point - a, normal) / squared);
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
    const Vec3<T> normal = cross(b - a, c - a);
    const T squared = squaredLength(normal), sides = squaredLength(b - a) + squaredLength(c - a);
    // Up to about 20 times as long as it is wide, a triangle costs the plain formulas few digits.
    if (squared <= sides * sides * T(1e-3)) return sides == 0 ? a : closestOnSliver(point, a, b, c);
    Vec3<T> closest = point;
    T least = kInfinity;
    const auto tryEdge = [&](Vec3<T> from, Vec3<T> to) {
      const Vec3<T> candidate = closestOnSegment(point, from, to);
      const T distance = squaredLength(candidate - point);
      if (distance < least) least = distance, closest = candidate;
    };
    if (dot(cross(b - a, point - a), normal) < 0) tryEdge(a, b);
    if (dot(cross(c - b, point - b), normal) < 0) tryEdge(b, c);
    if (dot(cross(a - c, point - c), normal) < 0) tryEdge(c, a);
    return least < kInfinity ? closest : point - normal * (dot(point - a, normal) / squared);
  }
};

using Triangle3f = TrianglePoints<float>;
using Triangle3d = TrianglePoints<double>;

}  // namespace meshlens
