#pragma once

#include "core/oriented_box.hpp"
#include "core/triangle.hpp"
#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {

/// A triangle in a frame of its own, where its corners are (0, 0), (base, 0) and (apexX, apexY). That makes
/// many questions to one triangle cheap. The base is the longest side, so slivers and points have a frame
/// too.
struct Footprint {
  Vec3f origin, xAxis, yAxis, zAxis;
  float base, apexX, apexY;
  /// The unit vectors from each end of the base to the apex, and those sides' lengths.
  float leftX, leftY, left, rightX, rightY, right;

  ML_DEVICE static Footprint of(const Triangle3f& triangle) {
    const int first =
        largestAxis(Vec3f{squaredLength(triangle.b - triangle.a), squaredLength(triangle.c - triangle.b),
                          squaredLength(triangle.a - triangle.c)});
    const Vec3f origin = triangle[first], along = triangle[nextCorner(first)] - origin,
                toApex = triangle[previousCorner(first)] - origin;
    const Vec3f xAxis = along == Vec3f{0, 0, 0} ? Vec3f{1, 0, 0} : normalized(along);
    const float base = dot(along, xAxis), x = dot(toApex, xAxis);
    Vec3f across = cross(normalized(cross(xAxis, toApex - xAxis * x)), xAxis);
    if (squaredLength(across) < 0.5f)
      across = cross(std::fabs(xAxis.x) < 0.6f ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}, xAxis);
    const Vec3f yAxis = normalized(across);
    const float y = max(dot(toApex, yAxis), 0.0f);
    const Vec3f toLeft{x, y, 0}, toRight{x - base, y, 0}, left = normalized(toLeft),
                                                          right = normalized(toRight);
    return {origin,
            xAxis,
            yAxis,
            cross(xAxis, yAxis),
            base,
            x,
            y,
            left.x,
            left.y,
            dot(left, toLeft),
            right.x,
            right.y,
            dot(right, toRight)};
  }

  ML_DEVICE float heightOf(Vec3f point) const { return dot(point - origin, zAxis); }
  ML_DEVICE Vec3f heightsOf(const Triangle3f& face) const {
    return {heightOf(face.a), heightOf(face.b), heightOf(face.c)};
  }
  ML_DEVICE Vec3f inFrame(Vec3f point) const {
    return {dot(point - origin, xAxis), dot(point - origin, yAxis), heightOf(point)};
  }
  /// How far a point in the frame lies outside each side.
  ML_DEVICE Vec3f beyond(Vec3f p) const {
    return {-p.y, (p.x - base) * rightY - p.y * rightX, p.y * leftX - p.x * leftY};
  }

  /// It has no branches, so that a loop over points becomes vector code.
  ML_DEVICE float squaredDistanceTo(Vec3f point) const {
    const Vec3f p = inFrame(point), out = beyond(p);
    const Vec3f along{p.x, (p.x - base) * rightX + p.y * rightY, p.x * leftX + p.y * leftY};
    const Vec3f past = highest(highest(-along, along - Vec3f{base, right, left}), Vec3f{0, 0, 0});
    // A side of no length has no direction. The base ends there too, and stands in for it.
    const float toRight = right > 0 ? out.y * out.y + past.y * past.y : kInfinity;
    const float toLeft = left > 0 ? out.z * out.z + past.z * past.z : kInfinity;
    const float beside = min(out.x * out.x + past.x * past.x, min(toLeft, toRight));
    const bool isOutside = (max(largestComponent(out), past.x) > 0) | (base == 0);
    return (isOutside ? beside : 0) + p.z * p.z;
  }
};

inline Buffer<Footprint> footprintsOf(Exec& exec, const Buffer<Triangle3f>& triangles) {
  return exec.tabulate<Footprint>(triangles.size(),
                                  [=] ML_DEVICE(size_t t) { return Footprint::of(triangles[t]); });
}

/// A footprint that is raised and lowered by `height`, and widened by `margin`.
struct Prism {
  Triangle3f triangle;
  Footprint footprint;
  float height, margin;
  Box3f box;
  Vec3f rightward, leftward;

  /// The margin grows by what rounding can move a point in the frame.
  ML_DEVICE Prism(const Triangle3f& triangle, float height, float widening)
      : triangle(triangle),
        footprint(Footprint::of(triangle)),
        height(height),
        margin(widening + 1e-6f * (footprint.base + height)),
        box(triangle.box().grown(Vec3f{1, 1, 1} * (max(height, widening) + margin - widening))),
        rightward(footprint.xAxis * footprint.rightY - footprint.yAxis * footprint.rightX),
        leftward(footprint.yAxis * footprint.leftX - footprint.xAxis * footprint.leftY) {}

  /// False only for a box that holds nothing of the prism within `height` of the triangle.
  ML_DEVICE bool mayMeet(const Box3f& other) const {
    if (!box.overlaps(other)) return false;
    const Vec3f low = other.low - footprint.origin, high = other.high - footprint.origin;
    const auto least = [&](Vec3f way) {
      return min(way.x * low.x, way.x * high.x) + min(way.y * low.y, way.y * high.y) +
             min(way.z * low.z, way.z * high.z);
    };
    const float right = least(rightward) - footprint.base * footprint.rightY;
    return max(max(least(-footprint.yAxis), least(leftward)), right) <= margin;
  }
  ML_DEVICE bool mayMeet(const OrientedBox& other) const {
    const Triangle3f turned{other.turned(triangle.a), other.turned(triangle.b), other.turned(triangle.c)};
    const float slack = height + margin + other.marginFor(magnitudeOf(box));
    return turned.box().grown({slack, slack, slack}).overlaps(other.box);
  }
};

}  // namespace meshlens::ML_BACKEND
