// The line along which two triangles cross, in a Surface's frame.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

struct CrossingLine {
  Vec3d from, to;
};

/// Where `triangle` passes through the plane of `other`, ordered along `along`. False where it does not.
ML_DEVICE inline bool chordOf(const Triangle3d& triangle, const Triangle3d& other, Vec3d along,
                              CrossingLine& chord) {
  const Vec3d normal = other.areaVector();
  int ends = 0;
  for (int k = 0; k < 3; ++k) {
    const Vec3d from = triangle[k], to = triangle[nextCorner(k)];
    const double start = dot(from - other.a, normal), end = dot(to - other.a, normal);
    if (start != 0 && start * end >= 0) continue;
    const Vec3d point = start == 0 ? from : from + (to - from) * (start / (start - end));
    if (ends == 0 || dot(point - chord.from, along) < 0) chord.from = point;
    if (ends == 0 || dot(point - chord.to, along) > 0) chord.to = point;
    ++ends;
  }
  return ends > 1;
}

/// It is not exact. False where the triangles are parallel to a millionth of a radian,
/// or share a line that is shorter than a billionth of the mesh and so could never be seen.
ML_DEVICE inline bool crossingOf(const Triangle3d& a, const Triangle3d& b, CrossingLine& crossing) {
  const Vec3d along = cross(normalized(a.areaVector()), normalized(b.areaVector()));
  CrossingLine inA{}, inB{};
  if (squaredLength(along) < 1e-12 || !chordOf(a, b, along, inA) || !chordOf(b, a, along, inB)) return false;
  crossing = {dot(inA.from - inB.from, along) > 0 ? inA.from : inB.from,
              dot(inA.to - inB.to, along) < 0 ? inA.to : inB.to};
  return dot(crossing.to - crossing.from, along) > 1e-9 * length(along);
}

}  // namespace meshlens::ML_BACKEND
