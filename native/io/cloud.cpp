#include "io/cloud.hpp"

#include <cmath>

#include "io/limits.hpp"

namespace meshlens::io {

std::string freeName(const Mesh& mesh, std::string name, Domain domain) {
  const auto taken = [&](const std::string& name) {
    return name == "normal" || name == "color" || name == "uv" || mesh.attribute(name);
  };
  if (!taken(name)) return name;
  name = (domain == Domain::face ? "face_" : "vertex_") + name;
  return taken(name) ? name + "_" + std::to_string(mesh.attributes.size()) : name;
}

void addScalar(const Job& job, Mesh& mesh, const std::string& name, const Array<double>& values,
               ScalarType stored) {
  const Array<float> rounded(values.size());
  std::atomic<bool> losesDigits = false;
  parallelBlocks(job, values.size(), kLightBlock, [&](size_t begin, size_t end) {
    bool loses = false;
    for (size_t i = begin; i < end; ++i) {
      rounded[i] = static_cast<float>(values[i]);
      loses |= rounded[i] != values[i] && !std::isnan(values[i]);
    }
    if (loses) losesDigits = true;
  });
  mesh.attributes.push_back({freeName(mesh, name, Domain::vertex), Domain::vertex, 1, rounded, stored,
                             losesDigits ? values : Array<double>()});
}

bool dropStrayPoints(Job& job, Mesh& cloud) {
  const size_t count = cloud.vertexCount();
  const auto isStray = [&](size_t vertex) {
    const auto [x, y, z] = cloud.positions[vertex];
    return !(isCoordinate(x) && isCoordinate(y) && isCoordinate(z));
  };
  if (findFirst(job, count, isStray) == count) return true;
  std::vector<Index> kept;
  for (size_t vertex = 0; vertex < count; ++vertex) {
    if (vertex % kLightBlock == 0) job.throwIfCancelled();
    if (!isStray(vertex)) kept.push_back(vertex);
  }
  if (kept.empty()) return false;
  job.warn("Left out " + counted(count - kept.size(), "point") + " without finite coordinates.");
  const auto rows = Array<Index>::adopt(std::move(kept));
  cloud.positions = {gather(job, cloud.positions.single, rows), gather(job, cloud.positions.wide, rows)};
  for (Attribute& attribute : cloud.attributes) {
    if (attribute.domain == Domain::vertex) attribute = gather(job, attribute, rows);
  }
  return true;
}

}  // namespace meshlens::io
