#pragma once

#include "mesh/findings/solid.hpp"

namespace meshlens::ML_BACKEND {

/// The triangles that are connected across edges with exactly two faces.
struct Sheets : Partition {
  /// For each triangle, whether it faces against its sheet's first. Never, in a sheet that has only one side.
  Buffer<uint8_t> against;
  /// For each sheet, whether it has an outline.
  Buffer<uint8_t> open;
  Buffer<Extent> extents;

  static Sheets build(Exec& exec, const Mesh& mesh);
};

/// Of random rays from a sheet, the shares that leave the mesh from its front and from its back.
struct Exposure {
  float front, back;
};

/// Takayama, Jacobson, Kavan and Sorkine-Hornung, "A simple method for correcting facet orientations in
/// polygon meshes based on ray casting", 2014. Zero for the sheets that are not `wanted`.
Buffer<Exposure> exposureOf(Exec& exec, const Mesh& mesh, const Buffer<uint8_t>& wanted);

}  // namespace meshlens::ML_BACKEND
