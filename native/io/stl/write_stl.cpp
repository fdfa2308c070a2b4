#include "io/reshape.hpp"
#include "io/stl/stl.hpp"
#include "io/writers.hpp"

namespace meshlens::io {
namespace {

Vec3d cornerOf(const Mesh& mesh, size_t triangle, int k) {
  return mesh.positions[mesh.corners[3 * triangle + k]];
}

Vec3f normalOf(const Mesh& mesh, size_t triangle) {
  return normalized(areaVector(cornerOf(mesh, triangle, 0), cornerOf(mesh, triangle, 1),
                               cornerOf(mesh, triangle, 2)))
      .as<float>();
}

/// Each run of faces in one part is a solid.
void writeText(const Mesh& mesh, const WriteOptions& options, Output& output) {
  const size_t count = mesh.faceCount();
  const auto partOf = [&](size_t triangle) { return mesh.faceParts.empty() ? 0 : mesh.faceParts[triangle]; };
  output.writeRows(count, [&](Block& block, size_t triangle) {
    const Index part = partOf(triangle);
    const std::string_view name =
        options.partNames.empty() ? std::string_view("mesh") : options.partNames[part];
    if (triangle == 0 || partOf(triangle - 1) != part) block << "solid " << name << '\n';
    block << "facet normal " << normalOf(mesh, triangle) << "\n outer loop\n";
    for (int k = 0; k < 3; ++k) block << "  vertex " << cornerOf(mesh, triangle, k) << '\n';
    block << " endloop\nendfacet\n";
    if (triangle + 1 == count || partOf(triangle + 1) != part) block << "endsolid " << name << '\n';
  });
}

/// Colours go as Magics has them, which more programs read than VisCAM's.
void writeBinary(Job& job, const Mesh& mesh, Output& output) {
  const Attribute* colors = attributeOn(mesh, Domain::face, "color");
  const auto fiveBits = [](float value) { return static_cast<int>(clamp(value, 0.0f, 1.0f) * 31 + 0.5f); };
  std::string comment = "Binary STL from Mesh Lens";
  if (colors) {
    comment += " COLOR=";
    for (int k = 0; k < 4; ++k) comment += static_cast<char>(fiveBits(colors->values[k]) * 255 / 31);
    if (std::ranges::any_of(colors->values, [&](float value) { return fiveBits(value) / 31.0f != value; })) {
      job.warn("STL holds five bits of each of red, green and blue, so the colours were rounded.");
    }
  }
  comment.resize(kStlCommentBytes, ' ');
  output.write((Block() << comment).binary(static_cast<uint32_t>(mesh.faceCount())).bytes());
  output.writeRows(mesh.faceCount(), [&](Block& block, size_t triangle) {
    block.binary(normalOf(mesh, triangle));
    for (int k = 0; k < 3; ++k) block.binary(cornerOf(mesh, triangle, k).as<float>());
    uint16_t spare = 0;
    for (int k = 0; colors && k < 3; ++k) spare |= fiveBits(colors->values[4 * triangle + k]) << 5 * k;
    block.binary(spare);
  });
}

}  // namespace

void writeStl(Job& job, const Mesh& mesh, const WriteOptions& options, Output& output) {
  const Mesh triangles = triangulated(job, mesh);
  options.text ? writeText(triangles, options, output) : writeBinary(job, triangles, output);
}

}  // namespace meshlens::io
