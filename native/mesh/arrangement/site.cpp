#include "mesh/arrangement/site.hpp"

namespace meshlens {
namespace {

using Exact3 = std::array<Dyadic, 3>;

Exact3 exactly(Vec3d a) { return {a.x, a.y, a.z}; }

Exact3 between(Vec3d from, Vec3d to) {
  if (exact::subtractsExactly(to, from)) return exactly(to - from);
  return {Dyadic(to.x) - from.x, Dyadic(to.y) - from.y, Dyadic(to.z) - from.z};
}

Dyadic dot(const Exact3& a, const Exact3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Exact3 cross(const Exact3& a, const Exact3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Exact3 normalOf(Points points, Plane plane) {
  const Exact3 first = between(points[plane.a], points[plane.b]);
  if (plane.c < Plane::kFirstAxis) return cross(first, between(points[plane.a], points[plane.c]));
  Exact3 axis;
  axis[plane.c - Plane::kFirstAxis] = 1;
  return cross(first, axis);
}

/// origin + step / w.
Homogeneous steppedFrom(Vec3d origin, const Exact3& step, const Dyadic& w) {
  Homogeneous point{{w * origin.x + step[0], w * origin.y + step[1], w * origin.z + step[2]}, w};
  if (w.sign() < 0) point = {{-point.scaled[0], -point.scaled[1], -point.scaled[2]}, -w};
  return point;
}

CutSite madeBy(Points points, std::array<Plane, 3> makers) {
  CutSite site{{}, 0, makers};
  const Homogeneous point = site.exact(points);
  for (int axis = 0; axis < 3; ++axis) {
    const Dyadic& scaled = point.scaled[axis];
    // One step of correction leaves one of the two doubles next to the true value.
    const double rough = roughQuotient(scaled, point.w);
    const double near = rough + roughQuotient(scaled - point.w * rough, point.w);
    const int above = (scaled - point.w * near).sign();
    site.floor[axis] = above < 0 ? std::nextafter(near, -HUGE_VAL) : near;
    site.exactAxes |= (above == 0) << axis;
  }
  return site;
}

}  // namespace

CutSite CutSite::onEdge(Points points, Index from, Index to, Plane plane) {
  return madeBy(points, {Plane{min(from, to), max(from, to)}, plane});
}

CutSite CutSite::whereMeet(Points points, Plane first, Plane second, Plane third) {
  return madeBy(points, {first, second, third});
}

Homogeneous homogeneous(Vec3d point) { return {exactly(point), 1}; }

Homogeneous CutSite::exact(Points points) const {
  if (exactAxes == 7) return homogeneous(floor);
  const Vec3d origin = points[makers[0].a];
  const Exact3 second = normalOf(points, makers[1]);
  const Dyadic toSecond = dot(second, between(origin, points[makers[1].a]));
  if (makers[0].c == kNone) {
    const Exact3 edge = between(origin, points[makers[0].b]);
    return steppedFrom(origin, {edge[0] * toSecond, edge[1] * toSecond, edge[2] * toSecond},
                       dot(second, edge));
  }
  // Cramer's rule, about a point of the first plane.
  const Exact3 first = normalOf(points, makers[0]), third = normalOf(points, makers[2]);
  const Dyadic toThird = dot(third, between(origin, points[makers[2].a]));
  const Exact3 u = cross(third, first), v = cross(first, second);
  Exact3 step;
  for (int axis = 0; axis < 3; ++axis) step[axis] = u[axis] * toSecond + v[axis] * toThird;
  return steppedFrom(origin, step, dot(third, v));
}

bool coincide(Points points, const CutSite& a, const CutSite& b) {
  if (a.floor != b.floor || a.exactAxes != b.exactAxes) return false;
  if (a.exactAxes == 7 || a.makers == b.makers) return true;
  const Homogeneous p = a.exact(points), q = b.exact(points);
  for (int axis = 0; axis < 3; ++axis) {
    if ((p.scaled[axis] * q.w - q.scaled[axis] * p.w).sign() != 0) return false;
  }
  return true;
}

Homogeneous centroidOf(const Homogeneous& a, const Homogeneous& b, const Homogeneous& c) {
  const Dyadic bc = b.w * c.w, ca = c.w * a.w, ab = a.w * b.w;
  Homogeneous centroid{{}, ab * c.w * 3};
  for (int axis = 0; axis < 3; ++axis)
    centroid.scaled[axis] = a.scaled[axis] * bc + b.scaled[axis] * ca + c.scaled[axis] * ab;
  return centroid;
}

int exactTurn(int x, int y, const Homogeneous& a, const Homogeneous& b, const Homogeneous& c) {
  return (c.scaled[x] * (a.scaled[y] * b.w - a.w * b.scaled[y]) +
          c.scaled[y] * (a.w * b.scaled[x] - a.scaled[x] * b.w) +
          c.w * (a.scaled[x] * b.scaled[y] - a.scaled[y] * b.scaled[x]))
      .sign();
}

int exactSide(Vec3d a, Vec3d b, Vec3d c, const Homogeneous& point) {
  const Exact3 normal = cross(between(a, b), between(a, c));
  return (dot(normal, point.scaled) - dot(normal, exactly(a)) * point.w).sign();
}

}  // namespace meshlens
