#pragma once

#include "core/predicates.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The Surface, with the way back from its rounded points to the file's coordinates.
struct ExactSurface : Surface {
  Source source;
  /// For the rounded points.
  RoughSigns rough;

  static ExactSurface build(Exec& exec, const Mesh& mesh);

  ML_DEVICE Vec3d position(Index point) const { return source.position(fileVertex[point]); }
  /// Scaled by a power of two, which changes no sign and keeps products in range.
  ML_DEVICE Vec3d scaled(Index point) const { return position(point) * frame.scale; }
  /// In the frame, at double precision.
  ML_DEVICE Vec3d local(Index point) const { return (position(point) - frame.origin) * frame.scale; }
  ML_DEVICE Triangle3d localCorners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {local(t.x), local(t.y), local(t.z)};
  }
};

/// The triangles that add nothing to a surface.
struct Redundancy {
  /// For each triangle: whether its area is exactly zero.
  Buffer<uint8_t> degenerate;
  /// For each triangle, the first with the same three vertices.
  Buffer<Index> original;

  static Redundancy build(Exec& exec, const Mesh& mesh);

  ML_DEVICE bool isDuplicate(size_t triangle) const { return original[triangle] != triangle; }
};

}  // namespace meshlens::ML_BACKEND
