#pragma once

#include "mesh/adjacency.hpp"
#include "mesh/ordered_surface.hpp"

namespace meshlens::ML_BACKEND {

struct alignas(16) Face {
  /// Zero for a face with no area.
  Vec3f normal;
  float area;
};

/// For each vertex, whether it lies on a flat face or a crease. Those were designed, and are no detail to
/// bring out or smooth away. The triangles may be wound either way.
Buffer<uint8_t> featureVertices(Exec& exec, const OrderedSurface& surface, const Edges& edges,
                                const Buffer<Face>& faces, double totalArea);

}  // namespace meshlens::ML_BACKEND
