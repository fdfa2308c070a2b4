#include "io/reshape.hpp"
#include "io/writers.hpp"

namespace meshlens::io {
namespace {

/// To Geomview, whole numbers run to 255 and only those with a point to 1.
void writeColor(Block& block, const Attribute& colors, size_t row) {
  for (size_t k = 4 * row; k < 4 * row + 4; ++k) {
    const float value = colors.values[k];
    block << ' ' << value << (value == 0 || value == 1 ? ".0" : "");
  }
}

}  // namespace

void writeOff(Job& job, const Mesh& original, const WriteOptions&, Output& output) {
  Mesh mesh = withMaterialColors(original);
  mesh = attributeOn(mesh, Domain::corner, "color") ? withOnVertices(job, mesh, {"color", "uv"})
                                                    : withOnVertices(job, mesh, {"uv"});
  if (!moveToVertices(job, mesh, "normal")) job.warn("OFF cannot hold normals that differ around a vertex.");

  const Attribute *normals = mesh.attribute("normal"), *uvs = mesh.attribute("uv");
  const Attribute* vertexColors = attributeOn(mesh, Domain::vertex, "color");
  const Attribute* faceColors = attributeOn(mesh, Domain::face, "color");
  output.write((Block() << (uvs ? "ST" : "") << (vertexColors ? "C" : "") << (normals ? "N" : "") << "OFF\n"
                        << mesh.vertexCount() << ' ' << mesh.faceCount() << " 0\n")
                   .bytes());
  output.writeRows(mesh.vertexCount(), [&](Block& block, size_t vertex) {
    block << mesh.positions[vertex];
    if (normals) block.numbers(&normals->values[3 * vertex], 3);
    if (vertexColors) writeColor(block, *vertexColors, vertex);
    if (uvs) block.numbers(&uvs->values[2 * vertex], 2);
    block << '\n';
  });
  output.writeRows(mesh.faceCount(), [&](Block& block, size_t face) {
    const Index first = mesh.faceStart(face), last = mesh.faceStart(face + 1);
    block << last - first;
    for (Index corner = first; corner < last; ++corner) block << ' ' << mesh.corners[corner];
    if (faceColors) writeColor(block, *faceColors, face);
    block << '\n';
  });
}

}  // namespace meshlens::io
