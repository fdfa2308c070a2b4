// The mesh between rounds of collapses. A round makes a new draft, so keeping an old one is a way back.
#pragma once

#include "mesh/adjacency.hpp"

namespace meshlens::ML_BACKEND {

/// What a vertex's faces are like. No collapse changes that, so a merged vertex has the traits of both.
enum Trait : uint8_t {
  /// Ends an edge with one face.
  kBorder = 1,
  /// Ends an edge that no face runs the other way: a border, or where the orientation flips.
  kUnpaired = 2,
  /// Is not manifold, or ends an edge that is not. It never moves.
  kLocked = 4,
  kUnexamined = 8,
};

/// A wedge is the corners at one vertex that have the same attribute values (Hoppe 1996). A vertex on a seam
/// has several. Everything here is empty for a mesh that has nothing to carry.
struct Wedges {
  /// For each triangle, its corners' wedges.
  Buffer<Triangle> triangles;
  /// For each triangle, the Surface's triangle that it was.
  Buffer<Index> sourceTriangle;
  /// For each of the Surface's triangles, its material and part. Empty when there are none.
  Buffer<uint64_t> regions;

  /// `width` values for each wedge: the UV first, then the colour, then the rest.
  Buffer<float> values;
  int width = 0, uvEnd = 0, colourEnd = 0;
  /// For each wedge, a corner of the Surface near it, for values that cannot be blended.
  Buffer<Index> sourceCorner;

  ML_SHARED bool empty() const { return triangles.empty(); }
  ML_DEVICE Index at(Index corner) const { return vertexAt(triangles, corner); }
  ML_DEVICE float* valuesOf(Index wedge) const { return values.data() + size_t{wedge} * width; }
  ML_DEVICE uint64_t regionAt(Index corner) const {
    return regions.empty() ? 0 : regions[sourceTriangle[corner / 3]];
  }
};

struct Draft {
  /// In the Surface's frame.
  Buffer<Vec3f> points;
  /// None repeats a vertex.
  Buffer<Triangle> triangles;
  /// For each vertex, the Surface's point that it was.
  Buffer<Index> sourcePoint;
  Buffer<uint8_t> traits;
  Wedges wedges;

  ML_DEVICE Triangle3f corners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {points[t.x], points[t.y], points[t.z]};
  }
};

}  // namespace meshlens::ML_BACKEND
