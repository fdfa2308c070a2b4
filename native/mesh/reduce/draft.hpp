// The mesh between rounds of collapses. A round makes a new draft, so keeping an old one is a way back.
#pragma once

#include "mesh/adjacency.hpp"
#include "mesh/skin.hpp"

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

/// The order of a wedge's `width` values: UVs, the colour, morph targets, joints, their weights, and the
/// rest.
struct ChannelLayout {
  int width = 0, uvEnd = 0, colourEnd = 0, morphEnd = 0;
  /// The joints at a vertex.
  int influences = 0;
  /// Takes a morph target's displacement into the Surface's frame.
  float morphScale = 1;

  ML_SHARED int skinEnd() const { return morphEnd + 2 * influences; }
};

/// A wedge is the corners at one vertex that have the same attribute values (Hoppe 1996). A vertex on a seam
/// has several. For a mesh that has nothing to carry, only a first draft's `sourceTriangle` is filled.
struct Wedges : ChannelLayout {
  /// For each triangle, its corners' wedges.
  Buffer<Triangle> triangles;
  /// For each triangle, the Surface's triangle that it was.
  Buffer<Index> sourceTriangle;
  /// For each of the Surface's triangles, a hash of its material, part and labels. Empty when there are none.
  Buffer<uint64_t> regions;

  /// `width` for each wedge.
  Buffer<float> values;
  /// For each wedge, a corner of the Surface near it, for values that cannot be blended.
  Buffer<Index> sourceCorner;

  ML_SHARED bool empty() const { return triangles.empty(); }
  ML_DEVICE Index at(Index corner) const { return vertexAt(triangles, corner); }
  ML_DEVICE float* valuesOf(Index wedge) const { return values.data() + size_t{wedge} * width; }
  ML_DEVICE Influences influencesOf(Index wedge) const {
    return {valuesOf(wedge) + morphEnd, valuesOf(wedge) + morphEnd + influences, influences};
  }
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
  /// Of a folded draft: the other side of each triangle, which is its own front again where it has only one.
  Wedges backs;
  size_t backCount = 0;

  /// In the mesh that it stands for.
  size_t triangleCount() const { return triangles.size() + backCount; }
  ML_DEVICE Index sidesOf(size_t triangle) const {
    return backs.empty() || backs.sourceTriangle[triangle] == wedges.sourceTriangle[triangle] ? 1 : 2;
  }
  ML_DEVICE Triangle3f corners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {points[t.x], points[t.y], points[t.z]};
  }
};

}  // namespace meshlens::ML_BACKEND
