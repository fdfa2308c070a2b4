// The box that a grid, or samples of space, fill around a mesh.
#pragma once

#include "core/box.hpp"

namespace meshlens {

/// A flat mesh gets some thickness, or every cell would lie in its plane.
inline Box3d withMargin(Box3d box) {
  Vec3d size = box.size();
  const double largest = largestComponent(size) > 0 ? largestComponent(size) : 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] == 0) size[axis] = largest;
  }
  return box.grown(size * 0.05);
}

/// Grown about its centre, no more than it must be.
inline Box3d withCubicCells(Box3d box, Vec3<uint64_t> cells) {
  const Vec3d size = box.size();
  const double cell = largestComponent(Vec3d{size.x / cells.x, size.y / cells.y, size.z / cells.z});
  return Box3d::around(box.centre()).grown(cells.as<double>() * (cell / 2));
}

}  // namespace meshlens
