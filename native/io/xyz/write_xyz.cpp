#include "io/reshape.hpp"
#include "io/writers.hpp"

namespace meshlens::io {

/// There is no header, at which many readers would stop. Ours tells the columns by their values, so colours
/// are bytes and normals have length 1.
void writeXyz(Job& job, const Mesh& cloud, const WriteOptions&, Output& output) {
  const Attribute* colors = attributeOn(cloud, Domain::vertex, "color");
  const Attribute* normals = attributeOn(cloud, Domain::vertex, "normal");
  std::atomic<bool> losesAlpha = false, scalesNormals = false;
  output.writeRows(cloud.vertexCount(), [&](Block& block, size_t point) {
    block << cloud.positions[point];
    if (colors) {
      const float* color = &colors->values[4 * point];
      for (int k = 0; k < 3; ++k) block << ' ' << std::lround(clamp(color[k], 0.0f, 1.0f) * 255);
      if (color[3] < 1 && !losesAlpha) losesAlpha = true;
    }
    if (normals) {
      const float* values = &normals->values[3 * point];
      const Vec3f normal{values[0], values[1], values[2]};
      const float size = length(normal);
      const bool scales = size > 0 && std::fabs(size - 1) > 0.01f;
      if (scales && !scalesNormals) scalesNormals = true;
      block << ' ' << (scales ? normal * (1 / size) : normal);
    }
    block << '\n';
  });
  if (losesAlpha) job.warn("XYZ cannot hold the colours' opacity (alpha).");
  if (scalesNormals) job.warn("XYZ is written with normals of length 1, so these were scaled.");
}

}  // namespace meshlens::io
