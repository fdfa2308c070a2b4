#pragma once

#include <cmath>

#include "core/portable.hpp"

namespace meshlens {

template <class T>
struct Vec3 {
  using Scalar = T;
  T x, y, z;

  // Selects rather than indexes, which keeps a kernel's vectors in registers.
  ML_SHARED T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  ML_SHARED T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  ML_SHARED Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  ML_SHARED friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  ML_SHARED friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  ML_SHARED friend Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  ML_SHARED friend Vec3 operator*(Vec3 a, T scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
  ML_SHARED friend Vec3 operator*(T scale, Vec3 a) { return a * scale; }
  ML_SHARED friend Vec3 operator/(Vec3 a, T divisor) { return {a.x / divisor, a.y / divisor, a.z / divisor}; }
  ML_SHARED friend bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
  ML_SHARED Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  ML_SHARED Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;
/// Three vertex or corner indices.
using Triangle = Vec3<Index>;

template <class T>
ML_SHARED T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
ML_SHARED Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
ML_SHARED T squaredLength(Vec3<T> a) {
  return dot(a, a);
}
template <class T>
ML_SHARED T length(Vec3<T> a) {
  return std::sqrt(dot(a, a));
}
template <class T>
ML_SHARED Vec3<T> lowest(Vec3<T> a, Vec3<T> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T>
ML_SHARED Vec3<T> highest(Vec3<T> a, Vec3<T> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class T>
ML_SHARED Vec3<T> absolute(Vec3<T> a) {
  return {std::fabs(a.x), std::fabs(a.y), std::fabs(a.z)};
}
template <class T>
ML_SHARED T largestComponent(Vec3<T> a) {
  return max(a.x, max(a.y, a.z));
}
template <class T>
ML_SHARED int largestAxis(Vec3<T> a) {
  return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2;
}

/// Unit length at any scale, or zero for zero.
template <class T>
ML_SHARED Vec3<T> normalized(Vec3<T> a) {
  const T squared = dot(a, a);
  if (squared > T(1e-30) && squared < T(1e30)) return a * (1 / std::sqrt(squared));
  const T largest = largestComponent(absolute(a));
  if (!(largest > 0)) return {0, 0, 0};
  a = a / largest;
  return a / length(a);
}

/// (B − A) × (C − A): along the normal, and twice the area long.
template <class T>
ML_SHARED Vec3<T> areaVector(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
  return cross(b - a, c - a);
}

ML_SHARED inline bool repeatsVertex(Triangle t) { return t.x == t.y || t.y == t.z || t.z == t.x; }
ML_SHARED inline int nextCorner(int corner) { return corner == 2 ? 0 : corner + 1; }
ML_SHARED inline int previousCorner(int corner) { return corner == 0 ? 2 : corner - 1; }

}  // namespace meshlens
