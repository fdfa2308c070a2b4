// Orientations with exact signs. Shewchuk, "Adaptive precision floating-point arithmetic and fast robust
// geometric predicates", 1997. They are exact while no product of three coordinates' last bits underflows.
#pragma once

#include "core/expansion.hpp"
#include "core/vec.hpp"

namespace meshlens {

template <class T>
struct Vec2 {
  T x, y;
};

/// As seen down `axis`, so that a turn has the sign of the normal's component along it.
template <class T>
ML_SHARED Vec2<T> seenAlong(int axis, Vec3<T> point) {
  return {point[nextCorner(axis)], point[previousCorner(axis)]};
}

template <class T>
ML_SHARED T taxicabLength(Vec3<T> a) {
  return std::fabs(a.x) + std::fabs(a.y) + std::fabs(a.z);
}

/// Signs in float32, for points whose coordinates are within `slack` of the true ones. A sign that is not
/// zero is the true points' sign; zero means that float32 cannot tell.
struct RoughSigns {
  float slack;

  ML_SHARED int turn(Vec2<float> a, Vec2<float> b, Vec2<float> c) const {
    const float ux = b.x - a.x, uy = b.y - a.y, vx = c.x - a.x, vy = c.y - a.y;
    const float u = std::fabs(ux) + std::fabs(uy), v = std::fabs(vx) + std::fabs(vy);
    return beyond(ux * vy - uy * vx, 0x1p-22f * u * v + 2.1f * slack * (u + v + 4 * slack));
  }

  ML_SHARED int side(Vec3f a, Vec3f b, Vec3f c, Vec3f d) const {
    const float u = taxicabLength(b - a) + 6 * slack, v = taxicabLength(c - a) + 6 * slack,
                w = taxicabLength(d - a) + 6 * slack;
    return beyond(dot(areaVector(a, b, c), d - a),
                  0x1p-21f * u * v * w + 2.1f * slack * (u * v + v * w + w * u));
  }

 private:
  ML_SHARED static int beyond(float value, float error) { return (value > error) - (value < -error); }
};

namespace exact {

ML_SHARED inline bool subtractsExactly(double a, double b) {
  const double difference = a - b, taken = a - difference;
  return (a - (difference + taken)) + (taken - b) == 0;
}

ML_SHARED inline bool subtractsExactly(Vec3d a, Vec3d b) {
  return subtractsExactly(a.x, b.x) && subtractsExactly(a.y, b.y) && subtractsExactly(a.z, b.z);
}

/// Four determinants of six products, each of four terms.
using VolumeSum = Expansion<96>;

ML_SHARED ML_NOINLINE inline void addTripleProduct(VolumeSum& sum, double a, double b, double c) {
  const double product = a * b;
  if (product == 0 || c == 0) return;
  if (const double lost = std::fma(a, b, -product); lost != 0) sum.addProduct(lost, c);
  sum.addProduct(product, c);
}

ML_SHARED inline void addDeterminant(VolumeSum& sum, Vec3d u, Vec3d v, Vec3d w) {
  for (int axis = 0; axis < 3; ++axis) {
    addTripleProduct(sum, u[axis], v[nextCorner(axis)], w[previousCorner(axis)]);
    addTripleProduct(sum, -u[axis], v[previousCorner(axis)], w[nextCorner(axis)]);
  }
}

}  // namespace exact

/// 1 where a, b, c run counter-clockwise, −1 where clockwise, and 0 on one line.
ML_SHARED ML_NOINLINE inline int exactTurn(Vec2<double> a, Vec2<double> b, Vec2<double> c) {
  const double left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
  if (std::fabs(left - right) >= 0x1p-51 * (std::fabs(left) + std::fabs(right))) return signOf(left - right);
  Expansion<12> sum;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec2<double> from = edge == 0 ? a : edge == 1 ? b : c, to = edge == 0 ? b : edge == 1 ? c : a;
    sum.addProduct(from.x, to.y);
    sum.addProduct(-from.y, to.x);
  }
  return sum.sign();
}

/// 1 where d is in front of the triangle a, b, c, −1 where behind, and 0 in its plane.
ML_SHARED ML_NOINLINE inline int exactSide(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& d) {
  const Vec3d u = b - a, v = c - a, w = d - a;
  const Vec3d p = absolute(u), q = absolute(v);
  const double volume = dot(cross(u, v), w);
  const Vec3d spread{p.y * q.z + p.z * q.y, p.z * q.x + p.x * q.z, p.x * q.y + p.y * q.x};
  if (std::fabs(volume) >= 0x1p-50 * dot(spread, absolute(w))) return signOf(volume);
  exact::VolumeSum sum;
  if (exact::subtractsExactly(b, a) && exact::subtractsExactly(c, a) && exact::subtractsExactly(d, a)) {
    exact::addDeterminant(sum, u, v, w);
  } else {
    exact::addDeterminant(sum, b, c, d);
    exact::addDeterminant(sum, c, a, d);
    exact::addDeterminant(sum, a, b, d);
    exact::addDeterminant(sum, b, a, c);
  }
  return sum.sign();
}

/// An axis along which the triangle has an area, or −1 where it has none.
ML_SHARED inline int axisWithArea(Vec3d a, Vec3d b, Vec3d c) {
  int axis = largestAxis(absolute(areaVector(a, b, c)));
  for (int tried = 0; tried < 3; ++tried, axis = nextCorner(axis)) {
    if (exactTurn(seenAlong(axis, a), seenAlong(axis, b), seenAlong(axis, c)) != 0) return axis;
  }
  return -1;
}

}  // namespace meshlens
