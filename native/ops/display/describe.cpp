// Encodes a layout's geometry and materials compactly for the webview.
#include <array>
#include <string_view>

#include "mesh/frame.hpp"
#include "ops/display/layout.hpp"

namespace meshlens {
namespace {

/// Smaller meshes keep float32 positions: the bytes saved would not be noticed.
constexpr size_t kQuantizeFromVertices = 100'000;
/// Rounding may move a vertex by no more than this share of nearly every edge's length.
constexpr double kRoundingShare = 0.02;

template <class T>
T toFixed(float fraction, float least) {
  return static_cast<T>(
      std::lrint((fraction > least ? min(fraction, 1.0f) : least) * std::numeric_limits<T>::max()));
}

/// Cigolle and others 2014, "A Survey of Efficient Representations for Independent Unit Vectors".
std::array<int16_t, 2> toOctahedral(Vec3f n) {
  const float sum = std::fabs(n.x) + std::fabs(n.y) + std::fabs(n.z);
  if (!(sum > 0)) return {0, 0};
  n = n / sum;
  if (n.z < 0) n = {std::copysign(1 - std::fabs(n.y), n.x), std::copysign(1 - std::fabs(n.x), n.y), 0};
  return {toFixed<int16_t>(n.x, -1), toFixed<int16_t>(n.y, -1)};
}

class Encoder {
 public:
  Encoder(const Job& job, const Mesh& mesh, const DisplayLayout& layout)
      : job_(job), mesh_(mesh), layout_(layout), cut_(triangulationOf(job, mesh)) {}

  Value positions(const Placement& placement) const {
    const Array<Vec3f> exact = eachVertex<Vec3f>(
        [&](size_t v) { return placement.toUnit(mesh_.positions[layout_.fileVertices[v]]); });
    if (!survivesRounding(exact)) return exact;
    return eachVertex<Vec3<uint16_t>>([&](size_t v) {
      const auto [x, y, z] = exact[v];
      return Vec3<uint16_t>{toFixed<uint16_t>(x, 0), toFixed<uint16_t>(y, 0), toFixed<uint16_t>(z, 0)};
    });
  }

  /// The file's own where it has a usable one, since its author chose which edges look sharp.
  Array<int16_t> normals() const {
    const Attribute* stored = mesh_.attribute("normal");
    if (stored && stored->domain == Domain::face) stored = nullptr;
    if (!stored && layout_.normals.empty()) return {};
    return eachVertex<std::array<int16_t, 2>>([&](size_t v) {
             const Vec3f own = stored ? normalized(vectorAt(valuesOf(*stored, v))) : Vec3f{0, 0, 0};
             const bool usable = layout_.normals.empty() || dot(own, layout_.normals[v]) > 0.5f;
             return toOctahedral(usable ? own : layout_.normals[v]);
           })
        .as<int16_t>();
  }

  /// The first `Width` components of a named attribute, converted; empty when the mesh has none.
  template <class T, int Width, class Convert>
  Array<T> attribute(std::string_view name, const Convert& convert) const {
    const Attribute* attribute = mesh_.attribute(name);
    if (!attribute || attribute->values.empty()) return {};
    return eachVertex<std::array<T, Width>>([&](size_t v) {
             std::array<T, Width> converted;
             std::transform(valuesOf(*attribute, v), valuesOf(*attribute, v) + Width, converted.begin(),
                            convert);
             return converted;
           })
        .template as<T>();
  }

  Value triangles() const {
    const Array<Index> indices = layout_.triangles.as<Index>();
    // WebGL reserves the last index of each type.
    if (layout_.fileVertices.size() >= 0xffff) return indices;
    return tabulateOnHost<uint16_t>(job_, indices.size(), [&](size_t i) { return indices[i]; });
  }

  Array<uint8_t> diagonals() const {
    if (cut_.corners.empty() || layout_.standIn) return {};
    return tabulateOnHost<uint8_t>(job_, layout_.triangles.size(), [&](size_t i) {
      const Index triangle = layout_.sourceTriangles[i], face = cut_.face(triangle);
      const Index sides = mesh_.faceStart(face + 1) - mesh_.faceStart(face);
      uint8_t bits = 0;
      for (int k = 0; k < 3; ++k) {
        const Index a = cut_.corner(triangle, nextCorner(k)), b = cut_.corner(triangle, previousCorner(k));
        const Index apart = max(a, b) - min(a, b);
        if (apart != 1 && apart != sides - 1) bits |= 1 << k;
      }
      return bits;
    });
  }

  Value::List groups() const {
    const auto groupOf = [&](size_t i) {
      const Index face = cut_.face(layout_.sourceTriangles[i]);
      return std::pair(mesh_.faceParts.empty() ? 0 : mesh_.faceParts[face],
                       mesh_.faceMaterials.empty() ? kNone : mesh_.faceMaterials[face]);
    };
    Value::List groups;
    for (size_t start = 0, end = 0; start < layout_.triangles.size(); start = end) {
      const auto group = groupOf(start);
      while (end < layout_.triangles.size() && groupOf(end) == group) ++end;
      groups.push_back(record({{"start", start},
                               {"count", end - start},
                               {"part", group.first},
                               {"material", indexOrNull(group.second)}}));
    }
    return groups;
  }

  static Value indexOrNull(Index index) { return index == kNone ? Value() : Value(index); }

 private:
  template <class T, class Make>
  Array<T> eachVertex(const Make& make) const {
    return tabulateOnHost<T>(job_, layout_.fileVertices.size(), make);
  }

  const float* valuesOf(const Attribute& attribute, size_t vertex) const {
    if (!layout_.triangleCorners.empty() && followsCorner(attribute))
      return valuesAt(attribute, cut_, layout_.triangleCorners[vertex]);
    return &attribute.values[size_t{layout_.fileVertices[vertex]} * attribute.width];
  }

  /// Judged on a sample of the edges. Fine detail beside a far outlier is what fails.
  bool survivesRounding(const Array<Vec3f>& positions) const {
    if (positions.size() < kQuantizeFromVertices || layout_.triangles.empty()) return false;
    const double shortest = 0.5 / 0xffff / kRoundingShare;
    size_t tried = 0, tooShort = 0;
    for (size_t t = 0; t < layout_.triangles.size(); t += 31, ++tried) {
      const Triangle triangle = layout_.triangles[t];
      tooShort += length(positions[triangle.x] - positions[triangle.y]) < shortest;
    }
    return tooShort * 20 < tried;
  }

  const Job& job_;
  const Mesh& mesh_;
  const DisplayLayout& layout_;
  const Triangulation& cut_;
};

template <size_t Size>
Value::List listOf(const std::array<float, Size>& values) {
  return Value::List(values.begin(), values.end());
}

Value describe(const Material& material) {
  constexpr const char* kAlphaModes[] = {"opaque", "mask", "blend"};
  return record({{"color", listOf(material.color)},
                 {"emissive", listOf(material.emissive)},
                 {"metallic", material.metallic},
                 {"roughness", material.roughness},
                 {"alphaMode", kAlphaModes[static_cast<int>(material.alphaMode)]},
                 {"alphaCutoff", material.alphaCutoff},
                 {"unlit", material.unlit},
                 {"colorTexture", Encoder::indexOrNull(material.colorTexture)},
                 {"emissiveTexture", Encoder::indexOrNull(material.emissiveTexture)},
                 {"normalTexture", Encoder::indexOrNull(material.normalTexture)}});
}

Value describe(const Texture& texture) {
  constexpr const char* kWraps[] = {"repeat", "clamp", "mirror"};
  const std::string_view bytes(reinterpret_cast<const char*>(texture.bytes.data()), texture.bytes.size());
  return record({{"name", texture.name},
                 {"digest", std::to_string(std::hash<std::string_view>{}(bytes))},
                 {"wrapU", kWraps[static_cast<int>(texture.wrapU)]},
                 {"wrapV", kWraps[static_cast<int>(texture.wrapV)]},
                 {"nearest", texture.nearest}});
}

template <class T>
Value::List describeEach(const std::vector<T>& items) {
  Value::List described;
  for (const T& item : items) described.push_back(describe(item));
  return described;
}

const HostOperation displayTexture("displayTexture", [](Job&, const Value& params) {
  const std::vector<Texture>& textures = params["mesh"].mesh()->textures;
  const uint64_t index = params["texture"].count();
  if (index >= textures.size()) throw Error(ErrorKind::usage, "has no texture " + formatCount(index));
  return record({{"mimeType", textures[index].mimeType}, {"bytes", textures[index].bytes}});
});

Box3d boxAround(const Mesh& mesh, const Array<Index>& vertices) {
  Box3d box = Box3d::around(mesh.positions[vertices[0]]);
  for (const Index vertex : vertices) box = box.merged(Box3d::around(mesh.positions[vertex]));
  return box;
}

}  // namespace

Value describeDisplay(const Job& job, const Mesh& mesh, const DisplayLayout& layout, bool focused) {
  const Encoder encoder(job, mesh, layout);
  const Placement placement = Placement::around(
      focused && !layout.fileVertices.empty() ? boxAround(mesh, layout.fileVertices) : boundsOf(job, mesh));
  return record({{"origin", placement.origin},
                 {"size", placement.size},
                 {"positions", encoder.positions(placement)},
                 {"normals", encoder.normals()},
                 {"colors", encoder.attribute<uint8_t, 4>(
                                "color", [](float value) { return toFixed<uint8_t>(value, 0); })},
                 {"uvs", encoder.attribute<float, 2>("uv", std::identity{})},
                 {"triangles", encoder.triangles()},
                 {"diagonals", encoder.diagonals()},
                 {"groups", encoder.groups()},
                 {"materials", describeEach(mesh.materials)},
                 {"textures", describeEach(mesh.textures)},
                 {"standIn", layout.standIn}});
}

}  // namespace meshlens
