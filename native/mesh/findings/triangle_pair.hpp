// Whether two triangles meet anywhere but in the vertices or the edge that they share. Both have an area, and
// the `shared` vertices (0, 1 or 2) come first in each.
#pragma once

#include "core/predicates.hpp"

namespace meshlens {

/// Whether the triangles' shadows on a plane meet in nothing but what is shared. It relies only on the turns
/// that are not zero, so it is sound for rough signs, and complete for exact ones.
template <class T, class Turn>
ML_SHARED bool shadowsApart(int shared, const Vec2<T> (&a)[3], const Vec2<T> (&b)[3], const Turn& turn) {
  const int aWay = turn(a[0], a[1], a[2]);
  if (shared == 2) return aWay * turn(a[0], a[1], b[2]) < 0;
  const int bWay = turn(b[0], b[1], b[2]);
  if (shared == 1) {
    // Two wedges with one tip are apart when neither holds a side of the other.
    const int t11 = turn(a[0], a[1], b[1]), t12 = turn(a[0], a[1], b[2]);
    const int t21 = turn(a[0], a[2], b[1]), t22 = turn(a[0], a[2], b[2]);
    return ((aWay * t11 < 0) | (aWay * t21 > 0)) & ((aWay * t12 < 0) | (aWay * t22 > 0)) &
           ((bWay * t11 > 0) | (bWay * t12 < 0)) & ((bWay * t21 > 0) | (bWay * t22 < 0));
  }
  const auto parts = [&](int way, Vec2<T> from, Vec2<T> to, const Vec2<T>(&other)[3]) {
    return way * turn(from, to, other[0]) < 0 && way * turn(from, to, other[1]) < 0 &&
           way * turn(from, to, other[2]) < 0;
  };
  return parts(aWay, a[0], a[1], b) || parts(aWay, a[1], a[2], b) || parts(aWay, a[2], a[0], b) ||
         parts(bWay, b[0], b[1], a) || parts(bWay, b[1], b[2], a) || parts(bWay, b[2], b[0], a);
}

/// Whether the vertices of `b` that are not shared are certainly all on one side of `a`.
ML_SHARED inline bool clearsPlane(RoughSigns rough, int shared, const Vec3f (&a)[3], const Vec3f (&b)[3]) {
  const int side = rough.side(a[0], a[1], a[2], b[2]);
  return side != 0 && (shared > 1 || rough.side(a[0], a[1], a[2], b[1]) == side) &&
         (shared > 0 || rough.side(a[0], a[1], a[2], b[0]) == side);
}

/// Whether an edge of `a` between vertices that are not shared passes through the plane of `b`, within `b`.
/// `sides` are those of a's vertices. An edge in that plane needs no test: where it touches, so does another.
ML_SHARED inline bool edgePierces(int shared, const Vec3d (&a)[3], const int (&sides)[3],
                                  const Vec3d (&b)[3]) {
  for (int from = shared; from < 3; ++from) {
    const int to = nextCorner(from);
    if (to < shared || sides[from] == sides[to]) continue;
    const int first = exactSide(a[from], a[to], b[0], b[1]), second = exactSide(a[from], a[to], b[1], b[2]);
    if (first * second < 0) continue;
    if ((first + second) * exactSide(a[from], a[to], b[2], b[0]) >= 0) return true;
  }
  return false;
}

ML_SHARED ML_NOINLINE inline bool shadowsApartAlong(int axis, int shared, const Vec3d (&a)[3],
                                                    const Vec3d (&b)[3]) {
  const Vec2<double> flatA[3] = {seenAlong(axis, a[0]), seenAlong(axis, a[1]), seenAlong(axis, a[2])};
  const Vec2<double> flatB[3] = {seenAlong(axis, b[0]), seenAlong(axis, b[1]), seenAlong(axis, b[2])};
  return shadowsApart(shared, flatA, flatB,
                      [](Vec2<double> p, Vec2<double> q, Vec2<double> r) { return exactTurn(p, q, r); });
}

ML_SHARED ML_NOINLINE inline bool meetExactly(int shared, const Vec3d (&a)[3], const Vec3d (&b)[3]) {
  int aSides[3] = {0, 0, 0}, bSides[3] = {0, 0, 0};
  for (int k = shared; k < 3; ++k) bSides[k] = exactSide(a[0], a[1], a[2], b[k]);
  if (!bSides[0] && !bSides[1] && !bSides[2])
    return !shadowsApartAlong(axisWithArea(a[0], a[1], a[2]), shared, a, b);
  const int total = bSides[0] + bSides[1] + bSides[2];
  if (max(total, -total) == 3 - shared) return false;
  for (int k = shared; k < 3; ++k) aSides[k] = exactSide(b[0], b[1], b[2], a[k]);
  return edgePierces(shared, a, aSides, b) || edgePierces(shared, b, bSides, a);
}

}  // namespace meshlens
