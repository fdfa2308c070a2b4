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

/// How many different values meet at the average vertex. Only 16 corners at a vertex are compared, since the
/// work is their square.
double valuesAtVertex(Exec& exec, const Mesh& mesh, const Attribute& attribute) {
  const Column column = Column::of(exec, mesh, attribute);
  const Groups corners = derive<VertexCorners>(exec, mesh);
  const uint64_t total = exec.reduce(corners.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t point) {
    const Groups::Members mine = corners[point];
    Index count = 0;
    for (Index i = 0; i < min<Index>(mine.size(), 16); ++i) {
      Index first = 0;
      while (first < i && !column.agrees(mine[first], mine[i])) ++first;
      count += first == i;
    }
    return count;
  });
  return static_cast<double>(total) / corners.size();
}

/// Whether each face has one value, and mostly that of its neighbours. A number for each face marks nothing.
bool marksRegions(Exec& exec, const Mesh& mesh, const Attribute& labels) {
  const Column column = Column::of(exec, mesh, labels);
  const uint64_t mixed = exec.countIf(mesh.triangleCount(), [=] ML_DEVICE(size_t t) {
    return !column.agrees(3 * t, 3 * t + 1) || !column.agrees(3 * t, 3 * t + 2);
  });
  return mixed == 0 && valuesAtVertex(exec, mesh, labels) <= 2;
}

}  // namespace

Channels Channels::build(Exec& exec, const Mesh& mesh) {
  Channels carried;
  carried.influences = influencesOf(mesh);
  carried.morphScale = min(derive<Surface>(exec, mesh).frame.scale, 1e30);
  const auto isSkin = [&](const Attribute& attribute, std::string_view name) {
    return is(attribute, name, carried.influences);
  };
  for (const Attribute& attribute : mesh.attributes) {
    // An ordinary atlas has little over one island at a vertex.
    if (is(attribute, "uv", 2) && attribute.domain != Domain::face)
      carried.hasScatteredUvs = valuesAtVertex(exec, mesh, attribute) > 3;
    const bool label = isLabel(attribute) && !isSkin(attribute, "joints") && !isSkin(attribute, "weights");
    const Route route = is(attribute, "normal", 3) && isFaceted(exec, mesh, attribute) ? Route::recomputed
                        : label || attribute.domain == Domain::face                    ? Route::nearest
                                                                                       : Route::blended;
    carried.entries.push_back({route, -1, label && marksRegions(exec, mesh, attribute)});
  }
  const auto allot = [&](const auto& wanted) {
    for (size_t i = 0; i < mesh.attributes.size(); ++i) {
      if (carried.entries[i].channel >= 0 || !wanted(mesh.attributes[i], carried.entries[i])) continue;
      carried.entries[i].channel = carried.width;
      carried.width += mesh.attributes[i].width;
    }
    return carried.width;
  };
  carried.uvEnd = allot([&](const Attribute& attribute, Entry) {
    return isUvSet(attribute) && !(carried.hasScatteredUvs && attribute.name == "uv");
  });
  // Colours on faces have channels too, so that the lines between them count as seams.
  carried.colourEnd = allot([](const Attribute& attribute, Entry) { return is(attribute, "color", 4); });
  carried.morphEnd = allot([](const Attribute& attribute, Entry) { return isMorph(attribute); });
  allot([&](const Attribute& attribute, Entry) { return isSkin(attribute, "joints"); });
  allot([&](const Attribute& attribute, Entry) { return isSkin(attribute, "weights"); });
  allot([](const Attribute&, Entry entry) { return entry.route == Route::blended; });
  return carried;
}

}  // namespace meshlens::ML_BACKEND
