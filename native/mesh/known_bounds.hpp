#pragma once

#include "core/box.hpp"
#include "mesh/mesh.hpp"

namespace meshlens {

/// As `share`, for a maker that knows what `boundsOf` would find in a pass over every corner.
inline MeshRef sharedWithBounds(Mesh mesh, Box3d bounds) {
  const MeshRef shared = share(std::move(mesh));
  shared->derived.get<Box3d>(Backend::host, [&] { return bounds; });
  return shared;
}

}  // namespace meshlens
