#pragma once

#include "mesh/bulk.hpp"

namespace meshlens {

/// The position in the frame. One beyond kFarthestPoint comes that near in its own direction, which leaves
/// its faces as they are near the bulk. A coordinate within the bulk's range stays, as the height of a ground
/// plane must.
ML_SHARED inline Vec3f drawnIn(Frame frame, Vec3d position) {
  Vec3d local = (position - frame.origin) * frame.scale;
  const double farthest = largestComponent(absolute(local));
  for (int axis = 0; farthest > kFarthestPoint && axis < 3; ++axis) {
    const double kept = clamp(local[axis], -8.0, 8.0);
    local[axis] = kept + (local[axis] - kept) * (kFarthestPoint / farthest);
  }
  return snapped(local.as<float>());
}

/// Around what `drawnIn` makes of the positions in `bounds`. It warns where that moves any.
inline Box3f drawnIn(Job& job, Frame frame, Box3d bounds) {
  const Box3f box{frame.toLocal(bounds.low), frame.toLocal(bounds.high)};
  if (largestComponent(highest(-box.low, box.high)) > kFarthestPoint) {
    job.warn(
        "Some vertices are over 10¹³ times as far out as the rest of the mesh is wide. Distances, samples "
        "and "
        "pictures take them to be nearer.");
  }
  const Vec3f farthest{kFarthestPoint, kFarthestPoint, kFarthestPoint};
  return {highest(box.low, -farthest), lowest(box.high, farthest)};
}

}  // namespace meshlens
