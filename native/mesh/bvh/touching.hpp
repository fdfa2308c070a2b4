// Whether a triangle may touch a bound, by separating axes (Akenine-Möller 2001). "No" is certain, and also
// holds for the coordinates that were rounded to these.
#pragma once

#include "core/oriented_box.hpp"
#include "core/triangle.hpp"

namespace meshlens {

ML_SHARED inline bool mayTouch(const Triangle3f& triangle, const Box3f& box) {
  const Box3f own = triangle.box();
  // Rounding the corners, turning them and projecting them add up to 12 roundings. The frame snaps to 2⁻⁴⁰.
  const float margin = (magnitudeOf(own) + magnitudeOf(box)) * 0x1p-20f + 0x1p-38f;
  if (!own.overlaps(box.grown({margin, margin, margin}))) return false;

  const Vec3f centre = box.centre(), half = box.size() / 2 + Vec3f{margin, margin, margin};
  const Vec3f a = triangle.a - centre, b = triangle.b - centre, c = triangle.c - centre;
  const auto isInside = [&](Vec3f corner) { return largestComponent(absolute(corner) - half) <= 0; };
  if (isInside(a) | isInside(b) | isInside(c)) return true;
  // All three corners are projected, so an axis need not be exact.
  const auto apart = [](float p, float q, float r, float reach) {
    constexpr float kUnderflow = 1e-30f;
    return max(min(p, min(q, r)), -max(p, max(q, r))) > reach + kUnderflow;
  };
  const auto apartAcross = [&](Vec3f side) {
    const Vec3f p = cross(side, a), q = cross(side, b), r = cross(side, c), s = absolute(side);
    return apart(p.x, q.x, r.x, s.y * half.z + s.z * half.y) |
           apart(p.y, q.y, r.y, s.z * half.x + s.x * half.z) |
           apart(p.z, q.z, r.z, s.x * half.y + s.y * half.x);
  };
  if (apartAcross(b - a) || apartAcross(c - b) || apartAcross(a - c)) return false;
  const Vec3f normal = triangle.areaVector();
  return !apart(dot(normal, a), dot(normal, b), dot(normal, c), dot(absolute(normal), half));
}

ML_SHARED inline bool mayTouch(const Triangle3f& triangle, const OrientedBox& box) {
  return mayTouch({box.turned(triangle.a), box.turned(triangle.b), box.turned(triangle.c)}, box.box);
}

ML_SHARED inline float squaredGapToCorners(Vec3f point, const Triangle3f& t) {
  return min(squaredLength(point - t.a), min(squaredLength(point - t.b), squaredLength(point - t.c)));
}

/// A triangle that is tested against many others, with what those tests share.
class Prober {
 public:
  const Triangle3f corners;

  ML_SHARED explicit Prober(const Triangle3f& triangle)
      : corners(triangle),
        margin_(marginFor(triangle)),
        normal_(normalized(triangle.areaVector())),
        heights_(heightsOf(triangle, normal_)) {}

  /// A triangle's share of the rounding in a test.
  ML_SHARED static float marginFor(const Triangle3f& triangle) {
    return magnitudeOf(triangle.box()) * 0x1p-20f + 0x1p-39f;
  }

  /// `reach` must include the margin for `q`. The axes that part stacked triangles come first.
  ML_SHARED bool mayComeWithin(const Triangle3f& q, float reach) const {
    const Triangle3f& p = corners;
    reach = (reach + margin_) * 1.001f;
    if (gapBetween(heights_, heightsOf(q, normal_)) > reach) return false;
    const auto apart = [&](Vec3f axis) {
      const float gap = gapBetween(heightsOf(p, axis), heightsOf(q, axis));
      // The length of a shorter axis would underflow.
      const float size = length(axis);
      return (gap > reach * size) & (size > 1e-18f);
    };
    const Vec3f qNormal = cross(q.b - q.a, q.c - q.a);
    if (apart(qNormal)) return false;
    const auto isNear = [&](Vec3f corner) { return squaredGapToCorners(corner, q) <= reach * reach; };
    if (isNear(p.a) | isNear(p.b) | isNear(p.c)) return true;

    const Vec3f pSides[3] = {p.b - p.a, p.c - p.b, p.a - p.c}, qSides[3] = {q.b - q.a, q.c - q.b, q.a - q.c};
    for (int i = 0; i < 3; ++i) {
      if (apart(cross(pSides[i], normal_)) || apart(cross(qSides[i], qNormal))) return false;
    }
    for (int i = 0; i < 9; ++i) {
      if (apart(cross(pSides[i / 3], qSides[i % 3]))) return false;
    }
    return true;
  }

 private:
  struct Range {
    float low, high;
  };

  ML_SHARED static Range heightsOf(const Triangle3f& t, Vec3f axis) {
    const float a = dot(axis, t.a), b = dot(axis, t.b), c = dot(axis, t.c);
    return {min(a, min(b, c)), max(a, max(b, c))};
  }
  ML_SHARED static float gapBetween(Range a, Range b) { return max(a.low - b.high, b.low - a.high); }

  float margin_;
  Vec3f normal_;
  Range heights_;
};

}  // namespace meshlens
