// The cases of marching cubes (Lorensen and Cline 1987). Bit k of a corner's number is its place on axis k,
// and an edge is 8 × its axis + its lower corner.
#pragma once

#include "core/array.hpp"
#include "core/vec.hpp"

namespace meshlens {

struct CubeCase {
  uint8_t count;
  /// The edges that each triangle's vertices are on.
  Vec3<uint8_t> triangles[5];
};

/// For each set of corners that are inside. Neighbouring cubes always agree on their shared face, and no
/// triangle has a side there that the other lacks, so the surface is closed and manifold.
Array<CubeCase> cubeCases();

}  // namespace meshlens
