// The cell centres of a grid or a plane, as rows along z.
#pragma once

#include "mesh/surface.hpp"
#include "mesh/winding/rotation.hpp"

namespace meshlens::ML_BACKEND {

/// Evenly spaced coordinates, each rounded once from double, as a query point's would be.
struct Axis {
  Buffer<float> at;
  float first, cellsPerUnit;

  /// The centres of `cells` cells from `low` to `high`, as (value − origin) × scale.
  static Axis of(Exec& exec, double low, double high, size_t cells, double origin = 0, double scale = 1);

  ML_SHARED Index size() const { return at.size(); }

  /// How many coordinates are less than `value`.
  ML_DEVICE Index countBelow(float value) const {
    Index count = min(static_cast<Index>(clamp((value - first) * cellsPerUnit + 1, 0.0f, 0x1p31f)), size());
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

  uint64_t rowCount() const { return uint64_t{x.size()} * y.size(); }

  /// Up to kCells neighbours in a row, which one thread handles together.
  struct Packet {
    static constexpr int kCells = 8;
    /// Of the first cell, among the chunk's values.
    size_t offset;
    Index firstCell;
    /// 0 for the packets that pad the last tile.
    int cells;
    float x, y;
  };

  /// Packets are numbered across a tile of rows first, so that a warp's threads are close in space.
  static constexpr size_t kTileRows = 32;
  size_t packetCount(Chunk rows) const {
    return divideUp(rows.count, kTileRows) * kTileRows * divideUp(z.size(), Packet::kCells);
  }
  ML_DEVICE Packet packet(Chunk rows, size_t index) const {
    const Index perRow = (z.size() + Packet::kCells - 1) / Packet::kCells, stripe = index / kTileRows;
    const size_t row = size_t{stripe / perRow} * kTileRows + index % kTileRows;
    if (row >= rows.count) return {};
    const Index cell = stripe % perRow * Packet::kCells;
    const uint64_t i = (rows.first + row) / y.size();
    return {row * z.size() + cell, cell, static_cast<int>(min<Index>(Packet::kCells, z.size() - cell)),
            x.at[i], y.at[rows.first + row - i * y.size()]};
  }
};

}  // namespace meshlens::ML_BACKEND
