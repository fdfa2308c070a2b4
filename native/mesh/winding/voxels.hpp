// Within a box that no triangle touches, and that has no boundary edge above it, every ray along +z has the
// same count of crossings. So most points of a large request need no ray of their own.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The count of crossings in each cube of a grid around the mesh's bulk. The outer cubes reach to infinity.
struct Voxels {
  /// For a cube in which the count varies, or is too large.
  static constexpr int8_t kUnknown = INT8_MIN;

  Vec3f low;
  float perUnit;
  Vec3<Index> size;
  /// With z fastest.
  Buffer<int8_t> counts;

  /// Whether cubes would be so much wider than the rounding that each one's middle stays inside it.
  static bool suit(Box3f bulk) {
    const float magnitude = largestComponent(highest(absolute(bulk.low), absolute(bulk.high)));
    return largestComponent(bulk.size()) > max(magnitude, 0x1p-16f) * 0x1p-10f;
  }
  /// They must suit the mesh's bulk.
  static Voxels build(Exec& exec, const Mesh& mesh);

  /// It never falls as a coordinate grows, whatever the rounding. So a box's corners bound its points'
  /// places.
  ML_DEVICE Vec3<Index> placeOf(Vec3f point) const {
    const Vec3f last = size.as<float>() - Vec3f{1, 1, 1};
    return lowest(highest((point - low) * perUnit, Vec3f{0, 0, 0}), last).as<int>().as<Index>();
  }
  ML_DEVICE Index indexOf(Vec3<Index> place) const { return (place.x * size.y + place.y) * size.z + place.z; }
  ML_DEVICE int countAt(Vec3f point) const { return counts[indexOf(placeOf(point))]; }
};

}  // namespace meshlens::ML_BACKEND
