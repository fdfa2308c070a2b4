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

/// A point that may be out of reach.
struct Miss {
  Vec3f point;
  Index owner;
};

/// At least one point of each owner that may be further than `reach` from the surface. All other owners are
/// proven not to be, up to float32's rounding.
Buffer<Miss> uncovered(Exec& exec, const Buffer<Patch>& patches, size_t owners, const Bvh& surface,
                       float reach);

/// For each owner, whether it has such a point. This is for large patches near a fine surface.
Buffer<uint8_t> uncoveredOwners(Exec& exec, const Buffer<Patch>& patches, size_t owners,
                                const Clusters& surface, float reach);

}  // namespace meshlens::ML_BACKEND
