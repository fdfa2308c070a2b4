// A whole mesh as plain values, for the formats that TypeScript reads and writes. MeshData in
// extension/protocol/mesh-data.ts has the same fields.
#pragma once

#include "mesh/mesh.hpp"

namespace meshlens::io {

Value toValue(const Mesh& mesh);
/// The same, without the values of any vertex, corner or face.
Value outlineOf(const Mesh& mesh);
/// Checks every length and index.
Mesh meshFromValue(const Job& job, const Value& data);
/// Replaces the materials and textures by the fields of those names.
void setMaterials(Mesh& mesh, const Value& data);

}  // namespace meshlens::io
