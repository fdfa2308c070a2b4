// A proof, not a sample, that triangles lie within a distance of a surface.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

struct Clusters;

/// A piece of a triangle.
struct Patch {
  Triangle3f corners;
  /// What the triangle belongs to, in the caller's numbering.
  Index owner;
};

/// The pieces of `patches` that may be further than `reach` from the surface. All the rest is proven not to
/// be, up to float32's rounding.
Buffer<Patch> uncovered(Exec& exec, const Buffer<Patch>& patches, const Bvh& surface, float reach);

/// For each owner, whether it has any such piece. This is quicker, as one is enough.
Buffer<uint8_t> uncoveredOwners(Exec& exec, const Buffer<Patch>& patches, size_t owners,
                                const Clusters& surface, float reach);

}  // namespace meshlens::ML_BACKEND
