// Measures of each face or vertex, as extension/protocol/operations/probe.ts defines them. Each takes a range
// of the file's faces or vertices, so that the probe and the map share one definition.
#pragma once

#include "mesh/field/field.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

Buffer<float> overhang(Exec& exec, const Mesh& mesh, Chunk faces, Vec3d up);
Buffer<float> triangleQuality(Exec& exec, const Mesh& mesh, Chunk faces);
Buffer<float> meanCurvature(Exec& exec, const Mesh& mesh, Chunk vertices);

/// Where a face's own wall thickness is measured: the middle of its largest triangle.
Site middleOfFace(const HostSurface& surface, Index face);

/// Of unit length. Throws a `usage` Error for zero.
Vec3d directionFrom(const Value& value, const char* name);
inline Vec3d upFrom(const Value& params) { return directionFrom(params["up"], "up"); }

}  // namespace meshlens::ML_BACKEND
