// Points that cutting makes, kept as what made them, so that every question about them has an exact answer.
// Attene, "Indirect predicates for geometric constructions", 2020; Lévy, "Exact predicates, exact
// constructions and combinatorics for mesh CSG", 2024.
#pragma once

#include <array>
#include <span>

#include "core/predicates.hpp"
#include "mesh/arrangement/dyadic.hpp"

namespace meshlens {

using Points = std::span<const Vec3d>;

/// Through three points, or through two and along an axis.
struct Plane {
  Index a = kNone, b = kNone, c = kNone;

  static Plane of(Triangle face) { return {face.x, face.y, face.z}; }
  static Plane along(int axis, Index a, Index b) { return {min(a, b), max(a, b), kFirstAxis + axis}; }
  bool operator==(const Plane&) const = default;

  static constexpr Index kFirstAxis = kNone - 3;
};

/// The point (x, y, z) / w, where w is above zero.
struct Homogeneous {
  std::array<Dyadic, 3> scaled;
  Dyadic w;
};

/// A point of the mesh, or where an edge meets a plane, or where three planes meet.
struct CutSite {
  /// Each coordinate rounded down, so that equal sites have equal ones however they were made.
  Vec3d floor;
  /// A bit for each axis on which `floor` is the coordinate itself.
  uint8_t exactAxes;
  /// A point is the first plane's `a` alone, and an edge its `a` and `b`.
  std::array<Plane, 3> makers;

  static CutSite at(Points points, Index point) { return {points[point], 7, {Plane{point}}}; }
  static CutSite onEdge(Points points, Index from, Index to, Plane plane);
  static CutSite whereMeet(Points points, Plane first, Plane second, Plane third);

  /// kNone for one that cutting made.
  Index point() const { return makers[0].b == kNone ? makers[0].a : kNone; }
  bool isExactOn(int axis) const { return exactAxes >> axis & 1; }
  Homogeneous exact(Points points) const;
};

bool coincide(Points points, const CutSite& a, const CutSite& b);
Homogeneous centroidOf(const Homogeneous& a, const Homogeneous& b, const Homogeneous& c);
Homogeneous homogeneous(Vec3d point);

/// As `exactTurn`, with coordinates `x` and `y`.
int exactTurn(int x, int y, const Homogeneous& a, const Homogeneous& b, const Homogeneous& c);
int exactSide(Vec3d a, Vec3d b, Vec3d c, const Homogeneous& point);

/// Signs for points whose coordinates are within `slack` of the true ones. Zero means that doubles cannot
/// tell.
struct NearSigns {
  double slack;

  ML_SHARED int turn(Vec2<double> a, Vec2<double> b, Vec2<double> c) const {
    const double ux = b.x - a.x, uy = b.y - a.y, vx = c.x - a.x, vy = c.y - a.y;
    const double u = std::fabs(ux) + std::fabs(uy), v = std::fabs(vx) + std::fabs(vy);
    return beyond(ux * vy - uy * vx, 0x1p-50 * u * v + 2.1 * slack * (u + v + 4 * slack));
  }

  /// Only `d` may be inexact.
  ML_SHARED int side(Vec3d a, Vec3d b, Vec3d c, Vec3d d) const {
    const double spread = taxicabLength(b - a) * taxicabLength(c - a);
    return beyond(dot(areaVector(a, b, c), d - a), spread * (0x1p-49 * taxicabLength(d - a) + 1.1 * slack));
  }

  /// The least normal double stands for whatever underflowed.
  ML_SHARED static int beyond(double value, double error) {
    return (value > error + 0x1p-1022) - (value < -error - 0x1p-1022);
  }
};

/// Covers a CutSite's `floor`, and the mean of three, for coordinates up to `largest`.
inline double slackAt(double largest) { return 0x1p-50 * largest; }

}  // namespace meshlens
