// What the surface encloses.
#pragma once

#include "mesh/components.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Of some triangles, in the Surface's frame.
struct Extent {
  Box3d box;
  /// The sum of their normals, each as long as its triangle's area.
  Vec3d normal;
  double area;
  /// Signed. Where they are open, that of their cone from the middle of the box.
  double volume;
  /// One of their edges is run more often one way than the other.
  bool open;
  Padding<7> padding = {};

  ML_DEVICE Extent merged(const Extent& other) const {
    return {box.merged(other.box), normal + other.normal, area + other.area, volume + other.volume,
            open || other.open};
  }
};

Buffer<Extent> measureGroups(Exec& exec, const Mesh& mesh, const Groups& triangles);

/// The triangles that are connected through vertices. Those that repeat a vertex are in none.
struct Components : Partition {
  Buffer<Extent> extents;

  static Components build(Exec& exec, const Mesh& mesh);
};

/// In the Surface's frame. The volume has a meaning only where the Topology is balanced.
struct Totals {
  double area, volume;

  static Totals build(Exec& exec, const Mesh& mesh);
  ML_DEVICE Totals merged(Totals other) const { return {area + other.area, volume + other.volume}; }
};

/// The winding number at each triangle, without that triangle: 0.5 on a sound surface.
struct FaceWinding {
  Buffer<float> values;

  static FaceWinding build(Exec& exec, const Mesh& mesh);

  /// In a solid it is 1.5. A face that only coincides with another has exactly 1, and the margin leaves it
  /// out.
  ML_DEVICE bool isBuried(size_t triangle) const { return values[triangle] > 1.01f; }
  /// On an inverted solid it is −0.5, and on an open sheet about 0. The limit lies halfway.
  ML_DEVICE bool isInsideOut(size_t triangle) const { return values[triangle] < -0.25f; }
};

/// Closed components that face inward, with no face that is inside out.
uint64_t countCavities(Exec& exec, const Mesh& mesh);

}  // namespace meshlens::ML_BACKEND
