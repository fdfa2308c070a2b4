// The boundary's part of the winding number.
#pragma once

#include "core/in_range.hpp"
#include "mesh/surface.hpp"
#include "mesh/winding/boundary_tree.hpp"
#include "mesh/winding/ray.hpp"
#include "mesh/winding/rotation.hpp"

namespace meshlens::ML_BACKEND {

/// atan2 to 2e-7 without branches, so that it vectorises and is the same on both back ends. The polynomial is
/// Cephes's, for arguments up to tan(π/8).
ML_DEVICE inline float angleOf(float y, float x) {
  const float across = std::fabs(y), along = std::fabs(x);
  const float small = min(across, along), large = max(across, along);
  const bool pastEighth = small > large * 0.41421356f;
  const float t =
      quotientInRange(pastEighth ? small - large : small, max(pastEighth ? small + large : large, 0x1p-126f));
  const float s = t * t;
  const float series =
      ((8.05374449538e-2f * s - 1.38776856032e-1f) * s + 1.99777106478e-1f) * s - 3.33329491539e-1f;
  float angle = series * s * t + t + (pastEighth ? float(kPi / 4) : 0.0f);
  angle = across > along ? float(kPi / 2) - angle : angle;
  angle = x < 0 ? float(kPi) - angle : angle;
  return y < 0 ? -angle : angle;
}

/// The sum for `Lanes` queries on one ray, with heights that ascend. They share one walk of the tree, and all
/// that depends only on x and y.
template <int Lanes>
struct BoundarySum {
  float x, y;
  float z[Lanes];
  /// In radians; 2π is one turn.
  float angles[Lanes] = {};

  /// An edge's end as the queries see it.
  struct End {
    Vec3f point;
    float dx, dy;
    /// |a| − a.z for a = point − query, in a form that does not cancel.
    float slack[Lanes];
  } end;

  ML_DEVICE void moveTo(Vec3f point) {
    // A vertex on the ray is seen from the moved ray. Other offsets are at least 2⁻⁴⁰.
    const float dx = (point.x - x) - 0x1p-62f, dy = point.y - y, flat = dx * dx + dy * dy;
    end.point = point, end.dx = dx, end.dy = dy;
    for (int lane = 0; lane < Lanes; ++lane) {
      const float dz = point.z - z[lane], sum = rootInRange(flat + dz * dz) + std::fabs(dz);
      const float above = quotientInRange(flat, sum);
      end.slack[lane] = dz > 0 ? above : sum;
    }
  }

  /// Of the edge from `from` to `end`.
  ML_DEVICE Side sideOf(const End& from) const {
    return {from.point.x - x, from.dy, end.point.x - x, end.dy};
  }

  /// `across` is the negative of that edge's Side.
  ML_DEVICE void addAngle(const End& from, float across) {
    const float along = from.dx * end.dx + from.dy * end.dy;
    for (int lane = 0; lane < Lanes; ++lane)
      angles[lane] += angleOf(across, along + from.slack[lane] * end.slack[lane]);
  }

  ML_DEVICE void lineTo(Vec3f point) {
    const End from = end;
    moveTo(point);
    const Side side = sideOf(from);
    float across = from.dy * end.dx - from.dx * end.dy;
    if (!side.isSure()) {
      const float exact = -exactSide(from.point, point, x, y);
      // With an end on the ray, the moved ray's value has a size as well as the right sign.
      const bool endOnRay = (from.point.x == x && from.dy == 0) || (point.x == x && end.dy == 0);
      if (!endOnRay || across == 0) across = exact;
    } else {
      across = -side.value;
    }
    addAngle(from, across);
  }

  /// A sliver stands in only while the ray misses it: a crossing would be one more whole turn.
  ML_DEVICE bool isFarFrom(const BoundaryNode& node) const {
    const float dx = node.centre.x - x, dy = node.centre.y - y, flat = dx * dx + dy * dy;
    const float dz = node.centre.z - clamp(node.centre.z, z[0], z[Lanes - 1]);
    return (flat + dz * dz > node.farSquared) &
           ((flat > node.radiusSquared) | ((dz < 0) & (dz * dz > node.radiusSquared)));
  }

  ML_DEVICE void addSliver(const BoundaryNode& node) {
    const float dx = node.centre.x - x, dy = node.centre.y - y, flat = dx * dx + dy * dy;
    // Each form as a polynomial in dz, which is all that the lanes differ in.
    const float *q = node.second.terms, *c = node.third.terms, yy = dy * dy;
    const float d0 = node.dipole.x * dx + node.dipole.y * dy;
    const float q0 = (q[0] * dx + q[1] * dy) * dx + q[2] * yy, q1 = q[3] * dx + q[4] * dy;
    const float c0 = ((c[0] * dx + c[1] * dy) * dx + c[2] * yy) * dx + c[3] * yy * dy;
    const float c1 = (c[4] * dx + c[5] * dy) * dx + c[6] * yy, c2 = c[7] * dx + c[8] * dy;
    for (int lane = 0; lane < Lanes; ++lane) {
      const float dz = node.centre.z - z[lane], inverseSquare = inverseInRange(flat + dz * dz);
      const float second = q0 + (q1 + q[5] * dz) * dz, third = c0 + (c1 + (c2 + c[9] * dz) * dz) * dz;
      const float terms = d0 + node.dipole.z * dz + (second + third * inverseSquare) * inverseSquare;
      angles[lane] += terms * inverseSquare * rootInRange(inverseSquare);
    }
  }

  ML_DEVICE float turns(int lane) const { return angles[lane] * float(1 / (2 * kPi)); }
};

/// The edges that are run more often one way than the other, as many times as the difference.
struct Boundary {
  Buffer<BoundaryNode> nodes;
  Buffer<Vec3f> points;
  size_t edgeCount = 0;

  static Boundary build(Exec& exec, const Mesh& mesh);
  Boundary rotated(Exec& exec, Rotation rotation) const;

  template <int Lanes>
  ML_DEVICE void addTo(BoundarySum<Lanes>& sum, bool exact) const {
    Index endsAt = kNone;
    for (Index at = 0; at < nodes.size();) {
      const BoundaryNode& node = nodes[at];
      const Index after = node.after;
      const bool far = !exact && sum.isFarFrom(node);
      if (far) sum.addSliver(node);
      if (far ? !node.closed : after == at + 1) {
        const Index first = node.first, last = node.last;
        if (endsAt != first) sum.moveTo(points[first]);
        for (Index next = far ? last : first + 1; next <= last; ++next) sum.lineTo(points[next]);
        endsAt = last;
      }
      at = far ? after : at + 1;
    }
  }

  ML_DEVICE float turnsAt(Vec3f query, bool exact) const {
    BoundarySum<1> sum{query.x, query.y, {query.z}};
    addTo(sum, exact);
    return sum.turns(0);
  }

  static constexpr int kBundle = 16;
  /// The same in every bit for kBundle queries, each in a lane of vector registers. On the CPU alone.
  void turnsAtBundle(const Vec3f* queries, bool exact, float* turns) const;
};

}  // namespace meshlens::ML_BACKEND
