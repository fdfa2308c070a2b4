#include "mesh/reduce/channels.hpp"

#include "mesh/reduce/elements.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Whether the normals only restate each face's own.
bool isFaceted(Exec& exec, const Mesh& mesh, const Attribute& normals) {
  if (normals.domain == Domain::face) return true;
  const Column column = Column::of(exec, mesh, normals);
  return 0 == exec.countIf(mesh.triangleCount(), [=] ML_DEVICE(size_t t) {
    bool differs = false;
    for (int k = 0; k < 6; ++k) differs |= column.at(3 * t + 1 + k / 3)[k % 3] != column.at(3 * t)[k % 3];
    return differs;
  });
}

/// Whether the average vertex is in more than three UV islands, where an ordinary atlas has little over one.
/// Only 16 corners at a vertex are compared, since the work is their square.
bool isScattered(Exec& exec, const Mesh& mesh, const Attribute& uvs) {
  if (uvs.domain == Domain::face) return false;
  const Column column = Column::of(exec, mesh, uvs);
  const Groups corners = derive<VertexCorners>(exec, mesh);
  const uint64_t islands = exec.reduce(corners.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t point) {
    const Groups::Members mine = corners[point];
    Index count = 0;
    for (Index i = 0; i < min<Index>(mine.size(), 16); ++i) {
      const float* uv = column.at(mine[i]);
      Index first = 0;
      while (first < i && (column.at(mine[first])[0] != uv[0] || column.at(mine[first])[1] != uv[1])) ++first;
      count += first == i;
    }
    return count;
  });
  return islands > 3 * uint64_t{corners.size()};
}

}  // namespace

Channels Channels::build(Exec& exec, const Mesh& mesh) {
  Channels carried;
  for (const Attribute& attribute : mesh.attributes) {
    if (is(attribute, "uv", 2)) carried.hasScatteredUvs = isScattered(exec, mesh, attribute);
    const bool normal = is(attribute, "normal", 3);
    const bool continuous = normal || is(attribute, "uv", 2) || is(attribute, "color", 4) ||
                            attribute.stored == ScalarType::float32 ||
                            attribute.stored == ScalarType::float64;
    carried.entries.push_back({normal && isFaceted(exec, mesh, attribute)       ? Route::recomputed
                               : continuous && attribute.domain != Domain::face ? Route::blended
                                                                                : Route::nearest});
  }
  const auto allot = [&](const auto& wanted) {
    for (size_t i = 0; i < mesh.attributes.size(); ++i) {
      if (carried.entries[i].channel >= 0 || !wanted(i)) continue;
      carried.entries[i].channel = carried.width;
      carried.width += mesh.attributes[i].width;
    }
    return carried.width;
  };
  // Colours on faces have channels too, so that the lines between them count as seams.
  carried.uvEnd =
      allot([&](size_t i) { return is(mesh.attributes[i], "uv", 2) && !carried.hasScatteredUvs; });
  carried.colourEnd = allot([&](size_t i) { return is(mesh.attributes[i], "color", 4); });
  allot([&](size_t i) { return carried.entries[i].route == Route::blended; });
  return carried;
}

}  // namespace meshlens::ML_BACKEND
