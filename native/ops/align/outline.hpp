// What alignment knows of a mesh or a cloud of any size.
#pragma once

#include <optional>

#include "mesh/surface.hpp"
#include "ops/align/pose.hpp"

namespace meshlens::ML_BACKEND {

struct Outline {
  /// In the file's units: the mean of the patches, and their root mean square distance from it.
  Vec3d centre;
  double radius;
  /// All over the surface, strays included, and along a Morton curve, so that every n-th is an even sample.
  Buffer<Vec3f> points;
  /// For each point, its face's. Empty for a cloud.
  Buffer<Vec3f> normals;
  /// Fewer, in the same order, and without strays.
  std::vector<Patch> patches;
  /// Judged from the patches, in the same way for a mesh as for a cloud.
  double area;

  /// Empty where all points are in one or two places.
  static std::optional<Outline> of(Exec& exec, const Mesh& mesh);
};

template <class T>
T medianOf(std::vector<T> values) {
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

/// `count` of the points, or all where there are no more.
Buffer<Vec3f> evenlyAmong(Exec& exec, const Buffer<Vec3f>& points, size_t count);

/// The fixed outline as a grid that knows a near patch for each cell. It answers in a few nanoseconds, to
/// about a cell.
struct Guide {
  Buffer<Patch> patches;
  Buffer<Index> nearest;
  Vec3f low;
  float cellsPerUnit;
  Vec3<int> cells;
  /// A patch stands for a disc of this radius.
  float discRadius;

  static Guide of(Exec& exec, const Outline& outline);

  ML_DEVICE Index cellOf(Vec3f point) const {
    const Vec3f at = (point - low) * cellsPerUnit;
    const auto along = [](float place, int count) {
      return static_cast<int>(place > 0 ? min(place, count - 1.0f) : 0);
    };
    return (along(at.x, cells.x) * cells.y + along(at.y, cells.y)) * cells.z + along(at.z, cells.z);
  }
  ML_DEVICE const Patch& near(Vec3f point) const { return patches[nearest[cellOf(point)]]; }
};

}  // namespace meshlens::ML_BACKEND
