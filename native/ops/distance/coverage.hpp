// A proof, not a sample, that triangles lie within a distance of a surface.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// A piece of a triangle.
struct Patch {
  Triangle3f corners;
  /// The caller's name for the triangle.
  Index owner;
};

/// The pieces of `patches` that may be further than `reach` from the surface. All the rest is proven not to
/// be, up to float32's rounding. With `firstOnly`, it returns as soon as it has found any.
Buffer<Patch> uncovered(Exec& exec, Buffer<Patch> patches, const Bvh& surface, float reach, bool firstOnly);

}  // namespace meshlens::ML_BACKEND
