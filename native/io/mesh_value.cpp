#include "io/mesh_value.hpp"

#include "io/assembly.hpp"
#include "io/limits.hpp"
#include "mesh/roles.hpp"

namespace meshlens::io {
namespace {

using Names = std::initializer_list<std::string_view>;
const Names kDomains{"vertex", "corner", "face"};
const Names kWraps{"repeat", "clamp", "mirror"};
const Names kAlphaModes{"opaque", "mask", "blend"};

constexpr std::pair<const char*, Index Material::*> kTextureSlots[] = {
    {"colorTexture", &Material::colorTexture},
    {"normalTexture", &Material::normalTexture},
    {"metallicRoughnessTexture", &Material::metallicRoughnessTexture},
    {"occlusionTexture", &Material::occlusionTexture},
    {"emissiveTexture", &Material::emissiveTexture}};

template <class Enum>
std::string nameOf(Enum value, Names names) {
  return std::string(names.begin()[static_cast<size_t>(value)]);
}

template <class Items, class Convert = std::identity>
Value listOf(const Items& items, const Convert& convert = {}) {
  Value::List list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

template <size_t N>
void readNumbers(const Value& list, std::array<float, N>& numbers) {
  const Value::List items = list.items();
  for (size_t k = 0; k < min(N, items.size()); ++k) numbers[k] = items[k].number();
}

template <class T>
Array<T> optionalArray(const Value& value) {
  return value.isNull() ? Array<T>() : value.array<T>();
}

void require(bool holds, const char* what) {
  if (!holds) throw Error(ErrorKind::usage, what);
}

/// For what a file need not say.
Value orElse(const Value& value, const Value& unsaid) { return value.isNull() ? unsaid : value; }

Value materialValue(const Material& material) {
  Value value = record({{"name", material.name},
                        {"color", listOf(material.color)},
                        {"metallic", material.metallic},
                        {"roughness", material.roughness},
                        {"emissive", listOf(material.emissive)},
                        {"alphaMode", nameOf(material.alphaMode, kAlphaModes)},
                        {"alphaCutoff", material.alphaCutoff},
                        {"doubleSided", material.doubleSided},
                        {"unlit", material.unlit}});
  for (const auto& [name, slot] : kTextureSlots) {
    if (material.*slot != kNone) value.set(name, material.*slot);
  }
  return value;
}

Material materialOf(const Value& value, size_t textureCount) {
  Material material;
  material.name = orElse(value["name"], "").text();
  readNumbers(value["color"], material.color);
  readNumbers(value["emissive"], material.emissive);
  material.metallic = orElse(value["metallic"], material.metallic).number();
  material.roughness = orElse(value["roughness"], material.roughness).number();
  material.alphaMode = orElse(value["alphaMode"], "opaque").choice<AlphaMode>(kAlphaModes);
  material.alphaCutoff = orElse(value["alphaCutoff"], material.alphaCutoff).number();
  material.doubleSided = orElse(value["doubleSided"], false).flag();
  material.unlit = orElse(value["unlit"], false).flag();
  for (const auto& [name, slot] : kTextureSlots) {
    if (!value.has(name)) continue;
    require(value[name].count() < textureCount, "a material refers to a texture that is not there");
    material.*slot = value[name].count();
  }
  return material;
}

Attribute attributeOf(const Value& value, const Mesh& mesh) {
  Attribute attribute;
  attribute.name = value["name"].text();
  attribute.domain = value["domain"].choice<Domain>(kDomains);
  const uint64_t width = value["width"].count();
  attribute.values = value["values"].array<float>();
  if (orElse(value["whole"], false).flag()) attribute.stored = ScalarType::int32;
  if (orElse(value["eightBit"], false).flag()) attribute.stored = ScalarType::uint8;
  const std::string& name = attribute.name;
  const uint64_t meant = name == "normal"  ? 3
                         : name == "color" ? 4
                         : name == "uv"    ? 2
                                           : clamp<uint64_t>(width, 1, 16);
  require(width == meant && attribute.values.size() == width * mesh.count(attribute.domain),
          "an attribute has the wrong width or length");
  attribute.width = width;
  return attribute;
}

void checkFaces(const Job& job, const Mesh& mesh) {
  const auto none = [&](size_t count, const auto& isBad) { return findFirst(job, count, isBad) == count; };
  const size_t vertices = mesh.vertexCount(), faces = mesh.faceCount();
  require(
      mesh.faceStart(0) == 0 && mesh.faceStart(faces) == mesh.corners.size() &&
          none(faces,
               [&](size_t face) { return mesh.faceStart(face + 1) < uint64_t{mesh.faceStart(face)} + 3; }),
      "the faces must share out the corners, three or more to each");
  require(none(mesh.corners.size(), [&](size_t i) { return mesh.corners[i] >= vertices; }),
          "a corner refers to a vertex that is not there");
  require(mesh.faceParts.size() == (mesh.parts.size() < 2 ? 0 : faces) &&
              none(mesh.faceParts.size(), [&](size_t i) { return mesh.faceParts[i] >= mesh.parts.size(); }),
          "each face must have one of the parts");
  require(mesh.partSolids.empty() || (mesh.partSolids.size() == mesh.parts.size() &&
                                      std::ranges::max(mesh.partSolids) < mesh.parts.size()),
          "each part must have a solid, and there cannot be more solids than parts");
  require(mesh.faceMaterials.size() == (mesh.materials.empty() ? 0 : faces) &&
              none(mesh.faceMaterials.size(),
                   [&](size_t i) {
                     return mesh.faceMaterials[i] >= mesh.materials.size() && mesh.faceMaterials[i] != kNone;
                   }),
          "each face must have one of the materials, or none");
}

}  // namespace

Value toValue(const Mesh& mesh) {
  const auto attributeValue = [](const Attribute& attribute) {
    Value value = record({{"name", attribute.name},
                          {"domain", nameOf(attribute.domain, kDomains)},
                          {"width", attribute.width},
                          {"values", attribute.values},
                          {"eightBit", attribute.stored == ScalarType::uint8}});
    if (isLabel(attribute)) value.set("whole", true);
    return value;
  };
  const auto textureValue = [](const Texture& texture) {
    return record({{"name", texture.name},
                   {"mimeType", texture.mimeType},
                   {"bytes", texture.bytes},
                   {"wrapU", nameOf(texture.wrapU, kWraps)},
                   {"wrapV", nameOf(texture.wrapV, kWraps)},
                   {"nearest", texture.nearest}});
  };
  return record(
      {{"positions", mesh.positions.wide.empty() ? Value(mesh.positions.single) : Value(mesh.positions.wide)},
       {"corners", mesh.corners},
       {"faceStarts", mesh.faceStarts},
       {"attributes", listOf(mesh.attributes, attributeValue)},
       {"parts", listOf(mesh.parts)},
       {"faceParts", mesh.faceParts},
       {"partSolids", Array<Index>::adopt(std::vector(mesh.partSolids))},
       {"materials", listOf(mesh.materials, materialValue)},
       {"faceMaterials", mesh.faceMaterials},
       {"textures", listOf(mesh.textures, textureValue)},
       {"unit", mesh.unit.empty() ? Value() : Value(mesh.unit)}});
}

Value outlineOf(const Mesh& whole) {
  Mesh mesh = whole;
  mesh.positions = {};
  mesh.corners = mesh.faceStarts = mesh.faceParts = mesh.faceMaterials = {};
  for (Attribute& attribute : mesh.attributes) attribute.values = {};
  return toValue(mesh);
}

void setMaterials(Mesh& mesh, const Value& data) {
  mesh.textures.clear();
  for (const Value& texture : data["textures"].items()) {
    mesh.textures.push_back(
        {orElse(texture["name"], "").text(), texture["mimeType"].text(), texture["bytes"].array<uint8_t>(),
         orElse(texture["wrapU"], "repeat").choice<Wrap>(kWraps),
         orElse(texture["wrapV"], "repeat").choice<Wrap>(kWraps), orElse(texture["nearest"], false).flag()});
  }
  mesh.materials.clear();
  for (const Value& material : data["materials"].items())
    mesh.materials.push_back(materialOf(material, mesh.textures.size()));
}

Mesh meshFromValue(const Job& job, const Value& data) {
  Mesh mesh;
  const Value positions = data["positions"];
  if (positions.holdsArray<double>()) {
    mesh.positions.wide = positions.array<Vec3d>();
  } else {
    mesh.positions.single = positions.array<Vec3f>();
  }
  const auto coordinate = [&](size_t i) { return mesh.positions[i / 3][i % 3]; };
  const size_t bad =
      findFirst(job, 3 * mesh.vertexCount(), [&](size_t i) { return !isCoordinate(coordinate(i)); });
  if (bad < 3 * mesh.vertexCount())
    refuse("vertex " + std::to_string(bad / 3) + ": " + badCoordinate(coordinate(bad)));

  mesh.corners = data["corners"].array<Index>();
  mesh.faceStarts = optionalArray<Index>(data["faceStarts"]);
  for (const Value& part : data["parts"].items()) mesh.parts.push_back(part.text());
  setMaterials(mesh, data);
  if (mesh.parts.size() > 1) mesh.faceParts = optionalArray<Index>(data["faceParts"]);
  if (mesh.parts.size() > 1)
    std::ranges::copy(optionalArray<Index>(data["partSolids"]), std::back_inserter(mesh.partSolids));
  if (!mesh.materials.empty()) mesh.faceMaterials = optionalArray<Index>(data["faceMaterials"]);
  mesh.unit = orElse(data["unit"], "").text();
  checkFaces(job, mesh);
  for (const Value& attribute : data["attributes"].items()) mesh.setAttribute(attributeOf(attribute, mesh));
  return mesh;
}

}  // namespace meshlens::io
