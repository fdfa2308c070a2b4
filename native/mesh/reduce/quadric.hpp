#pragma once

#include "core/vec.hpp"

namespace meshlens {

/// A weighted sum of squared distances to planes through one point, as a function of the offset from that
/// point. Kept about its own point, it has no linear or constant term to cancel in float32.
struct Quadric {
  float xx = 0, xy = 0, xz = 0, yy = 0, yz = 0, zz = 0;

  /// Adds weight × (normal · offset)².
  ML_SHARED void add(Vec3f normal, float weight) {
    const Vec3f scaled = normal * weight;
    xx += scaled.x * normal.x, xy += scaled.x * normal.y, xz += scaled.x * normal.z;
    yy += scaled.y * normal.y, yz += scaled.y * normal.z, zz += scaled.z * normal.z;
  }

  ML_SHARED friend Quadric operator+(const Quadric& a, const Quadric& b) {
    return {a.xx + b.xx, a.xy + b.xy, a.xz + b.xz, a.yy + b.yy, a.yz + b.yz, a.zz + b.zz};
  }
  ML_SHARED Vec3f operator*(Vec3f v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z, xz * v.x + yz * v.y + zz * v.z};
  }
  ML_SHARED float at(Vec3f offset) const { return dot(offset, *this * offset); }
  ML_SHARED float trace() const { return xx + yy + zz; }

  /// (A + damping × trace × I)⁻¹ right, by LDLᵀ: a determinant would be all rounding on a flat surface.
  ML_SHARED Vec3f solve(Vec3f right, float damping) const {
    const float ridge = damping * trace() + 1e-35f;
    const float overX = 1 / (xx + ridge), yOnX = xy * overX, zOnX = xz * overX;
    const float overY = 1 / (yy + ridge - yOnX * xy), rest = yz - yOnX * xz, zOnY = rest * overY;
    const float reducedY = right.y - yOnX * right.x;
    const float z = (right.z - zOnX * right.x - zOnY * reducedY) / (zz + ridge - zOnX * xz - zOnY * rest);
    const float y = reducedY * overY - zOnY * z;
    return {right.x * overX - yOnX * y - zOnX * z, y, z};
  }
};

}  // namespace meshlens
