#pragma once

#include "core/box.hpp"
#include "mesh/mesh.hpp"

namespace meshlens {

/// Rounds to a multiple of 2⁻⁴⁰, so that no product of two differences can underflow.
ML_SHARED inline float snapped(float value) {
  return std::fabs(value) < 0x1p-16f ? std::rint(value * 0x1p40f) * 0x1p-40f : value;
}
ML_SHARED inline Vec3f snapped(Vec3f point) { return {snapped(point.x), snapped(point.y), snapped(point.z)}; }

/// Coordinates in which a mesh is about 1 across and near zero, so that float32 serves at any scale and
/// place. The scale is a power of two and the origin a round number: a float32 file's coordinates convert
/// exactly.
struct Frame {
  Vec3d origin{0, 0, 0};
  /// Local units for each of the file's.
  double scale = 1;

  static Frame around(Box3d box);

  ML_SHARED Vec3f toLocal(Vec3d point) const { return snapped(((point - origin) * scale).as<float>()); }
  ML_SHARED Vec3d toWorld(Vec3f point) const { return point.as<double>() / scale + origin; }
  ML_SHARED double toLocalLength(double length) const { return length * scale; }
  ML_SHARED double toWorldLength(double length) const { return length / scale; }
};

/// Around the vertices that faces use, or all of a point cloud's. Zero for an empty mesh. Cached on the mesh.
Box3d boundsOf(const Job& job, const Mesh& mesh);

/// Throws an `input` Error for a point cloud. `purpose` completes "has no faces to …".
void requireFaces(const Mesh& mesh, const std::string& purpose);

}  // namespace meshlens
