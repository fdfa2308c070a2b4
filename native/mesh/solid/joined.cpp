#include "mesh/solid/joined.hpp"

#include "exec/threads.hpp"
#include "mesh/frame.hpp"
#include "mesh/known_bounds.hpp"
#include "mesh/pick_rows.hpp"

namespace meshlens {
namespace {

/// Element i is first(i), and past `firstCount` second(i − firstCount).
template <class T, class First, class Second>
Array<T> both(const Job& job, size_t firstCount, size_t secondCount, const First& first,
              const Second& second) {
  const Array<T> all(uint64_t{firstCount} + secondCount);
  parallelBlocks(job, all.size(), 1 << 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) all[i] = i < firstCount ? first(i) : second(i - firstCount);
  });
  return all;
}

template <class T>
Array<T> both(const Job& job, const Array<T>& first, const Array<T>& second) {
  return both<T>(
      job, first.size(), second.size(), [&](size_t i) { return first[i]; },
      [&](size_t i) { return second[i]; });
}

Index shifted(Index index, size_t by) { return index == kNone ? kNone : index + by; }

Attribute onCorners(const Job& job, const Mesh& mesh, Attribute attribute) {
  if (attribute.domain == Domain::corner) return attribute;
  std::vector<Index> rows(mesh.corners.begin(), mesh.corners.end());
  for (Index face = 0; attribute.domain == Domain::face && face < mesh.faceCount(); ++face)
    std::fill(rows.begin() + mesh.faceStart(face), rows.begin() + mesh.faceStart(face + 1), face);
  return {attribute.name,   Domain::corner,
          attribute.width,  pickRows(job, attribute.values, attribute.width, rows),
          attribute.stored, pickRows(job, attribute.exact, attribute.width, rows)};
}

/// White leaves a material's colour as it is. Without one, the light grey of an unpainted mesh.
Attribute plainLike(const Mesh& mesh, Attribute model) {
  const bool isColor = model.name == "color";
  model.values = Array<float>(mesh.count(model.domain) * model.width, !isColor                 ? 0
                                                                      : mesh.materials.empty() ? 0.8f
                                                                                               : 1);
  for (size_t alpha = 3; isColor && alpha < model.values.size(); alpha += 4) model.values[alpha] = 1;
  model.exact = {};
  return model;
}

void joinAttribute(Job& job, const Mesh& first, const Mesh& second, const Attribute& model, Mesh& all) {
  const Attribute *inFirst = first.attribute(model.name), *inSecond = second.attribute(model.name);
  const bool matched = inFirst && inSecond && inFirst->width == inSecond->width;
  if (!matched && model.name != "color" && model.name != "uv") {
    if (model.name != "normal")
      job.warn("Only one of the meshes has “" + model.name + "”, so it was left out.");
    return;
  }
  Attribute a = inFirst ? *inFirst : plainLike(first, model),
            b = inSecond ? *inSecond : plainLike(second, model);
  if (a.domain != b.domain) a = onCorners(job, first, a), b = onCorners(job, second, b);
  all.attributes.push_back(
      {a.name, a.domain, a.width, both(job, a.values, b.values),
       a.stored == b.stored ? a.stored : ScalarType::float32,
       a.exact.empty() || b.exact.empty() ? Array<double>() : both(job, a.exact, b.exact)});
}

void joinParts(const Job& job, const Mesh& first, const Mesh& second, Mesh& all) {
  // Two plain solids make one, and not two parts.
  if (first.faceParts.empty() && second.faceParts.empty()) return;
  const auto namesOf = [](const Mesh& mesh) {
    return mesh.parts.empty() ? std::vector<std::string>{"mesh"} : mesh.parts;
  };
  const auto partOf = [](const Mesh& mesh, size_t face) {
    return mesh.faceParts.empty() ? 0 : mesh.faceParts[face];
  };
  all.parts = namesOf(first);
  all.faceParts = both<Index>(
      job, first.faceCount(), second.faceCount(), [&](size_t face) { return partOf(first, face); },
      [&](size_t face) { return shifted(partOf(second, face), all.parts.size()); });
  std::ranges::copy(namesOf(second), std::back_inserter(all.parts));
}

void joinMaterials(const Job& job, const Mesh& first, const Mesh& second, Mesh& all) {
  for (Material material : second.materials) {
    for (Index* texture :
         {&material.colorTexture, &material.normalTexture, &material.metallicRoughnessTexture,
          &material.occlusionTexture, &material.emissiveTexture})
      *texture = shifted(*texture, first.textures.size());
    all.materials.push_back(material);
  }
  std::ranges::copy(second.textures, std::back_inserter(all.textures));
  if (all.materials.empty()) return;
  const auto materialOf = [](const Mesh& mesh, size_t face) {
    return mesh.faceMaterials.empty() ? kNone : mesh.faceMaterials[face];
  };
  all.faceMaterials = both<Index>(
      job, first.faceCount(), second.faceCount(), [&](size_t face) { return materialOf(first, face); },
      [&](size_t face) { return shifted(materialOf(second, face), first.materials.size()); });
}

}  // namespace

MeshRef joined(Job& job, const Mesh& first, const Mesh& second) {
  if (uint64_t{first.corners.size()} + second.corners.size() >= kNone)
    throw Error(ErrorKind::input, "the two meshes have too many faces to be made one. Simplify them first.");
  Mesh all = first;
  if (first.positions.wide.empty() && second.positions.wide.empty()) {
    all.positions.single = both(job, first.positions.single, second.positions.single);
  } else {
    all.positions = {
        {},
        both<Vec3d>(
            job, first.vertexCount(), second.vertexCount(), [&](size_t i) { return first.positions[i]; },
            [&](size_t i) { return second.positions[i]; })};
  }
  all.corners = both<Index>(
      job, first.corners.size(), second.corners.size(), [&](size_t i) { return first.corners[i]; },
      [&](size_t i) { return shifted(second.corners[i], first.vertexCount()); });
  if (!first.faceStarts.empty() || !second.faceStarts.empty()) {
    all.faceStarts = both<Index>(
        job, first.faceCount(), second.faceCount() + 1, [&](size_t face) { return first.faceStart(face); },
        [&](size_t face) { return shifted(second.faceStart(face), first.corners.size()); });
  }
  all.attributes.clear();
  for (const Attribute& attribute : first.attributes) joinAttribute(job, first, second, attribute, all);
  for (const Attribute& attribute : second.attributes) {
    if (!first.attribute(attribute.name)) joinAttribute(job, first, second, attribute, all);
  }
  joinParts(job, first, second, all);
  joinMaterials(job, first, second, all);
  return sharedWithBounds(std::move(all), boundsOf(job, first).merged(boundsOf(job, second)));
}

}  // namespace meshlens
