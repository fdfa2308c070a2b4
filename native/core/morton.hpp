#pragma once

#include "core/box.hpp"

namespace meshlens {

/// Places along a Z-order curve through cubic cells, so that near codes mean near points.
struct MortonCurve {
  /// At most 21 bits an axis.
  MortonCurve(Box3f box, int bitsPerAxis)
      : low(box.low),
        lastCell(static_cast<float>((1 << bitsPerAxis) - 1)),
        cellsPerUnit(lastCell / max(largestComponent(box.size()), 1e-20f)),
        bits(3 * bitsPerAxis) {}

  /// Points outside the box take the nearest cell.
  ML_SHARED uint64_t operator()(Vec3f point) const {
    const Vec3f cell = (point - low) * cellsPerUnit;
    return spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
  }

  Vec3f low;
  float lastCell, cellsPerUnit;
  int bits;

 private:
  /// Puts two zero bits after each bit.
  ML_SHARED uint64_t spread(float cell) const {
    uint64_t code = static_cast<uint32_t>(clamp(cell, 0.0f, lastCell));
    code = (code | code << 32) & 0x001f00000000ffffull;
    code = (code | code << 16) & 0x001f0000ff0000ffull;
    code = (code | code << 8) & 0x100f00f00f00f00full;
    code = (code | code << 4) & 0x10c30c30c30c30c3ull;
    return (code | code << 2) & 0x1249249249249249ull;
  }
};

}  // namespace meshlens
