#include "io/assembly.hpp"
#include "io/ply/ply_header.hpp"
#include "io/reshape.hpp"
#include "io/writers.hpp"

namespace meshlens::io {
namespace {

/// One component of an attribute, as a property.
struct Scalar {
  std::string name;
  PlyType type;
  const Attribute* attribute;
  size_t component;
  /// For a colour in whole numbers, the one that stands for 1.
  float fullScale = 0;

  double valueAt(size_t row) const {
    const size_t at = row * attribute->width + component;
    if (fullScale) return std::floor(clamp(attribute->values[at], 0.0f, 1.0f) * fullScale + 0.5f);
    return attribute->exact.empty() ? attribute->values[at] : attribute->exact[at];
  }
};

/// The type that it came in, unless an operation has since made values that do not fit.
PlyType typeOfScalar(const Attribute& attribute) {
  const auto stored = static_cast<PlyType>(attribute.stored);
  const bool fits = visit(stored, [&]<class T>(T) {
    return std::is_floating_point_v<T> || !attribute.exact.empty() ||
           std::ranges::all_of(attribute.values, [](double value) {
             return value == std::floor(value) && value >= std::numeric_limits<T>::lowest() &&
                    value < static_cast<double>(std::numeric_limits<T>::max()) + 1;
           });
  });
  return fits ? stored : PlyType::float32;
}

std::vector<Scalar> scalarsOf(const Mesh& mesh, Domain domain) {
  std::vector<Scalar> scalars;
  const auto add = [&](const Attribute* attribute, std::initializer_list<const char*> names, PlyType type) {
    size_t component = 0;
    for (const char* name : names)
      scalars.push_back({name, type, attribute, component++, type == PlyType::uint8 ? 255.0f : 0});
  };
  if (const Attribute* normals = attributeOn(mesh, domain, "normal"))
    add(normals, {"nx", "ny", "nz"}, PlyType::float32);
  // MeshLab reads colours of no other type.
  if (const Attribute* colors = attributeOn(mesh, domain, "color"))
    add(colors, {"red", "green", "blue", "alpha"}, PlyType::uint8);
  if (const Attribute* uvs = attributeOn(mesh, domain, "uv")) add(uvs, {"s", "t"}, PlyType::float32);

  for (const Attribute& attribute : mesh.attributes) {
    if (attribute.domain != domain || attribute.name == "normal" || attribute.name == "color" ||
        attribute.name == "uv")
      continue;
    std::string name = attribute.name;
    std::ranges::replace_if(name, [](char c) { return (c >= 0 && c <= ' ') || c == '#'; }, '_');
    for (int k = 0; k < attribute.width; ++k) {
      scalars.push_back({attribute.width > 1 ? name + "_" + std::to_string(k) : name, typeOfScalar(attribute),
                         &attribute, static_cast<size_t>(k)});
    }
  }
  return scalars;
}

/// Whether faces must say which texture is theirs.
bool numbersTextures(const Mesh& mesh, const WriteOptions& options) {
  return !options.textureFiles.empty() &&
         (mesh.materials.size() > 1 || std::ranges::count(mesh.faceMaterials, kNone) > 0);
}

class Writer {
 public:
  Writer(const Mesh& mesh, const WriteOptions& options)
      : mesh_(mesh),
        options_(options),
        vertexScalars_(scalarsOf(mesh, Domain::vertex)),
        faceScalars_(scalarsOf(mesh, Domain::face)),
        cornerUvs_(attributeOn(mesh, Domain::corner, "uv")),
        numbered_(numbersTextures(mesh, options)) {
    for (size_t face = 0; face + 1 < mesh.faceStarts.size(); ++face) {
      if (mesh.faceStarts[face + 1] - mesh.faceStarts[face] > 255) lengthType_ = PlyType::uint32;
    }
  }

  std::string header() const {
    Block block;
    const auto nameOf = [](PlyType type) { return kPlyTypeNames[static_cast<int>(type)]; };
    const auto declare = [&](const std::vector<Scalar>& scalars) {
      for (const Scalar& scalar : scalars)
        block << "property " << nameOf(scalar.type) << ' ' << scalar.name << '\n';
    };
    block << "ply\nformat " << (options_.text ? "ascii" : "binary_little_endian") << " 1.0\n";
    for (const std::string& file : options_.textureFiles) block << "comment TextureFile " << file << '\n';
    block << "element vertex " << mesh_.vertexCount() << '\n';
    for (const char axis : {'x', 'y', 'z'})
      block << "property " << (options_.inDoubles ? "double " : "float ") << axis << '\n';
    declare(vertexScalars_);
    if (mesh_.faceCount() > 0) {
      block << "element face " << mesh_.faceCount() << "\nproperty list " << nameOf(lengthType_)
            << (mesh_.vertexCount() > INT32_MAX ? " uint" : " int") << " vertex_indices\n";
      if (cornerUvs_) block << "property list " << nameOf(lengthType_) << " float texcoord\n";
      if (numbered_) block << "property int texnumber\n";
      declare(faceScalars_);
    }
    return std::string((block << "end_header\n").bytes());
  }

  void writeVertex(Block& block, size_t vertex) const {
    const Vec3d position = mesh_.positions[vertex];
    if (options_.text) {
      // A float's own shortest digits would be another place to a reader that parses to doubles.
      block << position;
    } else {
      options_.inDoubles ? block.binary(position) : block.binary(position.as<float>());
    }
    finishRow(block, vertexScalars_, vertex);
  }

  void writeFace(Block& block, size_t face) const {
    const size_t first = mesh_.faceStart(face), last = mesh_.faceStart(face + 1);
    if (options_.text) {
      block << last - first;
    } else {
      put(block, lengthType_, last - first);
    }
    for (size_t corner = first; corner < last; ++corner) put(block, mesh_.corners[corner]);
    if (cornerUvs_) {
      put(block, lengthType_, 2 * (last - first));
      for (size_t k = 2 * first; k < 2 * last; ++k) put(block, cornerUvs_->values[k]);
    }
    if (numbered_)
      put(block,
          mesh_.faceMaterials[face] == kNone ? -1 : options_.materialTextures[mesh_.faceMaterials[face]]);
    finishRow(block, faceScalars_, face);
  }

 private:
  template <class T>
  void put(Block& block, T value) const {
    options_.text ? block << ' ' << value : block.binary(value);
  }
  void put(Block& block, PlyType type, double value) const {
    visit(type, [&]<class T>(T) { put(block, static_cast<T>(value)); });
  }
  void finishRow(Block& block, const std::vector<Scalar>& scalars, size_t row) const {
    for (const Scalar& scalar : scalars) put(block, scalar.type, scalar.valueAt(row));
    if (options_.text) block << '\n';
  }

  const Mesh& mesh_;
  const WriteOptions& options_;
  std::vector<Scalar> vertexScalars_, faceScalars_;
  const Attribute* cornerUvs_;
  bool numbered_;
  PlyType lengthType_ = PlyType::uint8;
};

}  // namespace

void writePly(Job& job, const Mesh& original, const WriteOptions& options, Output& output) {
  Mesh mesh = withMaterialColors(original);
  if (attributeOn(mesh, Domain::corner, "color")) mesh = withOnVertices(job, mesh, {"color"});
  // MeshLab refuses a file with UVs on any face that is no triangle.
  if (mesh.attribute("uv") && mesh.triangleCount() > mesh.faceCount()) {
    const bool cuts = numbersTextures(mesh, options);
    mesh = cuts ? triangulated(job, mesh) : withOnVertices(job, mesh, {"uv"});
    if (cuts)
      job.warn("With several materials and a texture, PLY holds only triangles, so larger faces were cut.");
  }
  if (attributeOn(mesh, Domain::corner, "normal") && !moveToVertices(job, mesh, "normal")) {
    job.warn("PLY cannot hold normals that differ around a vertex.");
  }
  if (attributeOn(mesh, Domain::face, "uv")) mesh = withOnVertices(job, mesh, {"uv"});
  // MeshLab heeds a face's texture only where the UVs are on faces too.
  if (const Attribute* uvs = attributeOn(mesh, Domain::vertex, "uv"); uvs && numbersTextures(mesh, options)) {
    Attribute onCorners = gather(job, *uvs, mesh.corners);
    onCorners.domain = Domain::corner;
    mesh.setAttribute(onCorners);
  }
  const Writer writer(mesh, options);
  output.write(writer.header());
  output.writeRows(mesh.vertexCount(),
                   [&](Block& block, size_t vertex) { writer.writeVertex(block, vertex); });
  output.writeRows(mesh.faceCount(), [&](Block& block, size_t face) { writer.writeFace(block, face); });
}

}  // namespace meshlens::io
