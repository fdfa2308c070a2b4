#pragma once

#include "core/vec.hpp"

namespace meshlens {

/// p ↦ (x·p, y·p, z·p) + offset: `x`, `y` and `z` are the rows of a matrix.
struct Affine {
  Vec3d x, y, z, offset;

  ML_SHARED Vec3d operator()(Vec3d point) const {
    return Vec3d{dot(x, point), dot(y, point), dot(z, point)} + offset;
  }
  /// This, and then a scaling about zero.
  Affine scaled(double factor) const { return {x * factor, y * factor, z * factor, offset * factor}; }
  /// This, and then a move.
  Affine moved(Vec3d by) const { return {x, y, z, offset + by}; }
  bool mirrors() const { return dot(x, cross(y, z)) < 0; }

  /// What this does to normals, but for their length: the inverse transpose.
  Affine forNormals() const {
    const Affine cofactors{cross(y, z), cross(z, x), cross(x, y), {0, 0, 0}};
    return cofactors.scaled(mirrors() ? -1 : 1);
  }
};

}  // namespace meshlens
