// Where a ray along +z passes a mesh's edges and triangles. The ray is moved by (ε, ε²), so that it meets no
// edge or vertex (Edelsbrunner and Mücke 1990). The crossings and the boundary sum must both ask here.
#pragma once

#include "core/expansion.hpp"
#include "core/triangle.hpp"

namespace meshlens {

/// Cubes of coordinates up to this, in the frame, are finite. The winding number out there is below 1e-15.
inline constexpr float kFarthestQuery = 0x1p30f;

/// The determinant of an edge's ends, relative to the ray, in x and y: positive with the ray on the left.
struct Side {
  float value;
  /// A bound on the rounding in `value` (Shewchuk 1997).
  float error;

  ML_SHARED Side(float ax, float ay, float bx, float by) {
    const float left = ax * by, right = ay * bx;
    value = left - right;
    error = (std::fabs(left) + std::fabs(right)) * 0x1p-22f;
  }
  ML_SHARED bool isSure() const { return std::fabs(value) > error; }
};

/// The same determinant with its sign exact. It is zero only for an edge that runs along the ray.
ML_SHARED ML_NOINLINE inline double exactSide(Vec3f a, Vec3f b, float x, float y) {
  // A product of two floats is exact in double.
  const auto product = [](double left, double right) { return left * right; };
  Expansion<6> sum;
  sum.add(product(a.x, b.y));
  sum.add(product(-a.y, b.x));
  sum.add(product(x, a.y));
  sum.add(product(-x, b.y));
  sum.add(product(y, b.x));
  sum.add(product(-y, a.x));
  if (sum.size > 0) return sum.estimate();
  // The ray meets the edge's line. It is taken as moved aside by too little to change any height.
  return 0x1p-120 * signOf(a.y != b.y ? a.y - b.y : b.x - a.x);
}

struct Crossing {
  /// 1 where the triangle faces up, −1 where it faces down, 0 where the ray's line misses it.
  int sign;
  float z;
};

/// The weights of the three corners need not be normalised.
template <class T>
ML_SHARED Crossing crossingAt(const Triangle3f& triangle, T weightA, T weightB, T weightC) {
  const bool up = weightA > 0 && weightB > 0 && weightC > 0, down = weightA < 0 && weightB < 0 && weightC < 0;
  if (!up && !down) return {0, 0};
  const T a = triangle.a.z, b = triangle.b.z, c = triangle.c.z;
  // From the middle height: one that has strayed far would leave the others no digits.
  const T middle = clamp(a, min(b, c), max(b, c));
  const T rise = weightA * (a - middle) + weightB * (b - middle) + weightC * (c - middle);
  const T z = middle + rise / (weightA + weightB + weightC);
  return {up ? 1 : -1, static_cast<float>(clamp(z, min(a, min(b, c)), max(a, max(b, c))))};
}

ML_SHARED ML_NOINLINE inline Crossing exactCrossing(Triangle3f triangle, float x, float y) {
  const auto [a, b, c] = triangle;
  return crossingAt(triangle, exactSide(b, c, x, y), exactSide(c, a, x, y), exactSide(a, b, x, y));
}

ML_SHARED inline Crossing crossing(const Triangle3f& triangle, float x, float y) {
  const Vec3f ray{x, y, 0}, a = triangle.a - ray, b = triangle.b - ray, c = triangle.c - ray;
  const Side overA(b.x, b.y, c.x, c.y), overB(c.x, c.y, a.x, a.y), overC(a.x, a.y, b.x, b.y);
  const bool anyLeft =
      (overA.value > overA.error) | (overB.value > overB.error) | (overC.value > overC.error);
  const bool anyRight =
      (-overA.value > overA.error) | (-overB.value > overB.error) | (-overC.value > overC.error);
  if (anyLeft && anyRight) return {0, 0};
  // A triangle seen nearly edge on can have sure signs and still a useless height. So its weights must be
  // right to 17 bits, or about five digits.
  const bool accurate =
      overA.error + overB.error + overC.error < std::fabs(overA.value + overB.value + overC.value) * 0x1p-17f;
  if (accurate && overA.isSure() && overB.isSure() && overC.isSure()) {
    return crossingAt(triangle, overA.value, overB.value, overC.value);
  }
  return exactCrossing(triangle, x, y);
}

}  // namespace meshlens
