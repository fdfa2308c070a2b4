// What extension/engine/files calls in order to open a file.
#include <algorithm>

#include "core/registry.hpp"
#include "io/assembly.hpp"
#include "io/mesh_value.hpp"
#include "io/readers.hpp"
#include "io/reshape.hpp"

namespace meshlens::io {
namespace {

Value::List listOf(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

uint64_t countUnusedVertices(const Mesh& mesh) {
  std::vector<uint8_t> used(mesh.vertexCount());
  for (const Index vertex : mesh.corners) used[vertex] = 1;
  return std::count(used.begin(), used.end(), 0);
}

/// For a format that is read in TypeScript, it gives only the format.
Value readNative(Job& job, const Value& params) {
  const Source source =
      params.has("bytes") ? Source(params["bytes"].array<uint8_t>()) : Source(params["path"].text());
  const Format format = detectFormat(job, source, params["extension"].text());
  Value result = record({{"format", std::string(kFormatNames[static_cast<size_t>(format)])}});
  if (!isNative(format)) return result;

  Reading reading = readMesh(job, source, format);
  result.set("materialLibraries", listOf(reading.materialLibraries));
  result.set("textureFiles", listOf(reading.textureFiles));
  if (!reading.colourBy.empty()) result.set("colourBy", reading.colourBy);
  if (params["countUnused"].flag()) result.set("unusedVertices", countUnusedVertices(reading.mesh));
  result.set("mesh", share(std::move(reading.mesh)));
  return result;
}

/// `placements` has, for each material, the scales and then the offsets of u and v.
void placeUvs(const Job& job, const Array<float>& placements, Mesh& mesh) {
  const Attribute* old = mesh.attribute("uv");
  if (!old || placements.size() != 4 * mesh.materials.size()) return;
  Attribute uvs = gather(job, *old, rowsAtCorners(job, mesh, old->domain));
  uvs.domain = Domain::corner;
  for (size_t face = 0; face < mesh.faceCount(); ++face) {
    if (mesh.faceMaterials[face] == kNone) continue;
    const float* placement = &placements[4 * size_t{mesh.faceMaterials[face]}];
    for (size_t k = 2 * size_t{mesh.faceStart(face)}; k < 2 * size_t{mesh.faceStart(face + 1)}; ++k) {
      uvs.values[k] = uvs.values[k] * placement[k % 2] + placement[2 + k % 2];
    }
  }
  mesh.setAttribute(uvs);
}

/// A mesh without materials may be given one for all its faces.
Value withMaterials(Job& job, const Value& params) {
  Mesh mesh = *params["mesh"].mesh();
  const size_t count = mesh.materials.size();
  setMaterials(mesh, params);
  if (count == 0 && mesh.materials.size() == 1)
    mesh.faceMaterials = Array<Index>(mesh.faceCount(), 0);
  else if (mesh.materials.size() != count)
    throw Error(ErrorKind::usage, "there must be as many materials as before");
  if (params.has("placements")) placeUvs(job, params["placements"].array<float>(), mesh);
  return record({{"mesh", share(std::move(mesh))}});
}

Value fromData(Job& job, const Value& params) {
  Mesh mesh = meshFromValue(job, params["data"]);
  finish(job, mesh);
  return record({{"mesh", share(std::move(mesh))}});
}

const HostOperation readOperation("readNative", readNative);
const HostOperation withMaterialsOperation("withMaterials", withMaterials);
const HostOperation fromDataOperation("fromData", fromData);

}  // namespace
}  // namespace meshlens::io
