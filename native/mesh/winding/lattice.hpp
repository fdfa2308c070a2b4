// The cell centres of a grid or a plane, as rows along z.
#pragma once

#include "mesh/surface.hpp"
#include "mesh/winding/rotation.hpp"

namespace meshlens::ML_BACKEND {

/// Evenly spaced coordinates, each rounded once from double, as a query point's would be.
struct Axis {
  Buffer<float> at;
  float first, cellsPerUnit;
  /// The most by which rounding moves a coordinate's `placeOf` from its index.
  float slack;

  ML_SHARED Index size() const { return at.size(); }

  ML_SHARED float placeOf(float value) const { return (value - first) * cellsPerUnit; }

  /// False only where no coordinate is between the two. It reads no memory.
  ML_DEVICE bool mayHaveBetween(float low, float high) const {
    // Places start from 1 here, so that truncation rounds them down.
    const float last = clamp(placeOf(high) + slack + 1, 0.0f, 0x1p30f);
    return static_cast<float>(static_cast<int>(last) - 1) >= placeOf(low) - slack;
  }

  /// How many coordinates are less than `value`.
  ML_DEVICE Index countBelow(float value) const {
    Index count = min(static_cast<Index>(clamp(placeOf(value) + 1, 0.0f, 0x1p31f)), size());
    while (count > 0 && at[count - 1] >= value) --count;
    while (count < size() && at[count] < value) ++count;
    return count;
  }
};

struct Lattice {
  Axis x, y, z;
  /// From the Surface's frame into the lattice's, when `turned`.
  Rotation rotation;
  bool turned = false;

  /// `bounds` is in the file's coordinates.
  static Lattice grid(Exec& exec, const Frame& frame, Box3d bounds, Vec3<uint64_t> size);
  /// One cell thick, with rows along `u`. All is in the file's coordinates.
  static Lattice plane(Exec& exec, const Frame& frame, Vec3d corner, Vec3d u, Vec3d v, size_t width,
                       size_t height);

  Lattice turnedBy(Rotation by) const { return {x, y, z, by, true}; }
  uint64_t rowCount() const { return uint64_t{x.size()} * y.size(); }
};

}  // namespace meshlens::ML_BACKEND
