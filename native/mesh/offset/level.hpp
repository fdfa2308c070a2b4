// A *level* is the surface on which a solid's signed distance has one value. All here is in the frame of that
// solid's Surface.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// What the distance says about a point.
struct Bearing {
  Vec3f point;
  /// How far it is outside the level. It changes no faster than the point does.
  float height;
  /// The unit direction in which the height grows.
  Vec3f normal;
};

struct Level {
  const Mesh& solid;
  /// Outward.
  float distance;

  Buffer<Bearing> bearingsAt(Exec& exec, const Buffer<Vec3f>& points) const;
};

/// A closed surface whose vertices are on a level.
struct Skin {
  Buffer<Bearing> vertices;
  Buffer<Triangle> triangles;
};

/// By marching cubes, in the cells along the level alone. It has no triangles where no cell's corner is
/// inside.
Skin contourOf(Exec& exec, const Level& level, float cell);

/// The most that any point is below the solid's surface. It is a tenth too little at worst, unless the solid
/// is a very thin shell.
float greatestDepth(Exec& exec, const Mesh& solid);

/// Splits the edges whose middles are further than `tolerance` from the level. That brings back the creases
/// and corners that the cubes bevelled, and follows tight bends. It may leave a few crossings.
Skin sharpened(Exec& exec, const Level& level, Skin skin, float tolerance);

}  // namespace meshlens::ML_BACKEND
