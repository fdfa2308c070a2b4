#include "io/assembly.hpp"
#include "io/reshape.hpp"
#include "io/writers.hpp"

namespace meshlens::io {
namespace {

/// Writes an attribute as "vt" or "vn" statements, and returns the one that each corner refers to.
Array<Index> writeIndexed(const Job& job, const Mesh& mesh, std::string_view name, std::string_view keyword,
                          Output& output) {
  const Attribute* attribute = mesh.attribute(name);
  if (!attribute) return {};
  const size_t width = attribute->width;
  Array<float> values = attribute->values;
  Array<Index> indices = rowsAtCorners(job, mesh, attribute->domain);
  if (attribute->domain != Domain::vertex) {
    const Distinct distinct = findDistinct(job, values.as<uint32_t>(), width);
    values = gather(job, values, distinct.firsts, width);
    indices = gather(job, distinct.numbers, indices);
  }
  output.writeRows(values.size() / width, [&](Block& block, size_t row) {
    (block << keyword).numbers(&values[row * width], width) << '\n';
  });
  return indices;
}

void writeVertices(Job& job, const Mesh& mesh, Output& output) {
  const Attribute* colors = mesh.attribute("color");
  const size_t count = mesh.vertexCount();
  output.writeRows(count, [&](Block& block, size_t vertex) {
    block << "v " << mesh.positions[vertex];
    block.numbers(colors ? &colors->values[4 * vertex] : nullptr, colors ? 3 : 0) << '\n';
  });
  // Vertices that no face uses have zeros where the colours came from faces.
  const auto isTranslucent = [&](size_t i) {
    return colors->values[4 * size_t{mesh.corners.empty() ? static_cast<Index>(i) : mesh.corners[i]} + 3] < 1;
  };
  const size_t uses = mesh.corners.empty() ? count : mesh.corners.size();
  if (colors && findFirst(job, uses, isTranslucent) < uses)
    job.warn("OBJ cannot hold the colours' transparency.");
}

}  // namespace

void writeObj(Job& job, const Mesh& original, const WriteOptions& options, Output& output) {
  const Mesh mesh = withOnVertices(job, original, {"color"});
  if (!options.materialLibrary.empty()) output.write("mtllib " + options.materialLibrary + "\n");
  writeVertices(job, mesh, output);
  const Array<Index> uvs = writeIndexed(job, mesh, "uv", "vt", output);
  const Array<Index> normals = writeIndexed(job, mesh, "normal", "vn", output);

  if (options.partNames.size() == 1) output.write("o " + options.partNames[0] + "\n");
  output.writeRows(mesh.faceCount(), [&](Block& block, size_t face) {
    const auto changes = [&](const Array<Index>& labels) {
      return !labels.empty() && labels[face] != (face ? labels[face - 1] : kNone);
    };
    const bool newPart = changes(mesh.faceParts);
    if (newPart) block << "o " << options.partNames[mesh.faceParts[face]] << '\n';
    // Some readers forget the material at each object.
    if (changes(mesh.faceMaterials) || (newPart && !mesh.faceMaterials.empty())) {
      const Index material = mesh.faceMaterials[face];
      block << "usemtl " << (material == kNone ? std::string_view("(null)") : options.materialNames[material])
            << '\n';
    }
    block << 'f';
    for (Index corner = mesh.faceStart(face); corner < mesh.faceStart(face + 1); ++corner) {
      block << ' ' << mesh.corners[corner] + 1;
      if (!uvs.empty()) block << '/' << uvs[corner] + 1;
      if (!normals.empty()) block << (uvs.empty() ? "//" : "/") << normals[corner] + 1;
    }
    block << '\n';
  });
}

}  // namespace meshlens::io
