#include <charconv>
#include <unordered_map>

#include "io/assembly.hpp"
#include "io/obj/obj_piece.hpp"
#include "io/readers.hpp"

namespace meshlens::io {
namespace {

/// A backslash at the end of a line continues it, except in a comment, where it is usually a Windows path's.
void joinContinuedLines(const Text& text) {
  for (char* at = text.begin(); (at = static_cast<char*>(std::memchr(at, '\\', text.end() - at)));) {
    char* start = at;
    while (start > text.begin() && start[-1] != '\n' && start[-1] != kJoinedLine) --start;
    char* lineFeed = static_cast<char*>(std::memchr(at, '\n', text.end() - at));
    char* last = lineFeed - 1;
    while (isBlank(*last)) --last;
    at = lineFeed + 1;
    if (*last != '\\' || at == text.end() || std::find(start, last, '#') != last) continue;
    *last = ' ';
    *lineFeed = kJoinedLine;
  }
}

/// Numbers names in the order of the first face that has each.
class Labels {
 public:
  void set(size_t face, const std::string& name) {
    const auto [entry, isNew] = indices_.try_emplace(name, names.size());
    if (isNew) names.push_back(name);
    changes.push_back({face, entry->second});
  }

  std::vector<std::string> names;
  std::vector<LabelChange> changes;

 private:
  std::unordered_map<std::string, Index> indices_;
};

std::string partName(std::string_view object, std::string_view group) {
  // Each group repeats its object's name, so a very long one must not be copied whole.
  constexpr size_t kLongest = 1024;
  object = object.substr(0, kLongest);
  group = group.substr(0, kLongest);
  if (object.empty() || group.starts_with(object)) return std::string(group.empty() ? "default" : group);
  return group.empty() ? std::string(object) : std::string(object) + "/" + std::string(group);
}

void addPartsAndMaterials(const std::vector<ObjPiece>& pieces, Reading& reading) {
  Labels parts, materials;
  std::string_view object, group, material;
  bool newPart = true, newMaterial = false;
  size_t labelled = 0, faceCount = 0;
  const auto labelUpTo = [&](size_t face) {
    if (face == labelled) return;
    if (std::exchange(newPart, false)) parts.set(labelled, partName(object, group));
    if (std::exchange(newMaterial, false)) {
      // Blender's name for no material.
      if (material.empty() || material == "(null)")
        materials.changes.push_back({labelled, kNone});
      else
        materials.set(labelled, std::string(material));
    }
    labelled = face;
  };
  for (const ObjPiece& piece : pieces) {
    for (const auto& [kind, face, name] : piece.names) {
      labelUpTo(faceCount + face);
      if (kind == ObjName::library && !name.empty()) reading.materialLibraries.emplace_back(name);
      if (kind == ObjName::material) material = name;
      if (kind == ObjName::object) object = name;
      if (kind == ObjName::object || kind == ObjName::group) group = kind == ObjName::group ? name : "";
      newPart |= kind == ObjName::object || kind == ObjName::group;
      newMaterial |= kind == ObjName::material;
    }
    faceCount += piece.sizes.size();
  }
  labelUpTo(faceCount);

  Mesh& mesh = reading.mesh;
  if (parts.names.size() > 1) mesh.faceParts = labelFaces(parts.changes, faceCount);
  if (parts.names != std::vector<std::string>{"default"}) mesh.parts = std::move(parts.names);
  for (std::string& name : materials.names) mesh.materials.emplace_back().name = std::move(name);
  if (!mesh.materials.empty()) mesh.faceMaterials = labelFaces(materials.changes, faceCount);
}

/// Each corner's index of one kind, or nothing when no corner has one.
Array<Index> cornerIndices(const Job& job, std::vector<ObjPiece>& pieces,
                           std::vector<Index> ObjPiece::* kind) {
  if (std::ranges::all_of(pieces, [&](const ObjPiece& piece) { return (piece.*kind).empty(); })) return {};
  for (ObjPiece& piece : pieces) (piece.*kind).resize(piece.corners.size(), kNone);
  return concatenate(job, pieces, kind);
}

/// On the vertices where the file numbers the values as it does them, and otherwise on the corners.
void addIndexed(const Job& job, Mesh& mesh, const char* name, int width, Array<float> values,
                const Array<Index>& indices) {
  const Attribute attribute{name, Domain::vertex, width, values, ScalarType::float32, {}};
  if (values.size() == mesh.vertexCount() * width &&
      (indices.empty() || std::ranges::equal(indices, mesh.corners))) {
    mesh.attributes.push_back(attribute);
  } else if (!indices.empty()) {
    mesh.attributes.emplace_back(gather(job, attribute, indices)).domain = Domain::corner;
  }
}

void warnOfSkipped(Job& job, const Text& text, const std::vector<ObjPiece>& pieces) {
  uint64_t linesAndPoints = 0, curves = 0;
  std::string_view unknown;
  for (const ObjPiece& piece : pieces) {
    linesAndPoints += piece.linesAndPoints;
    curves += piece.curves;
    if (unknown.empty()) unknown = piece.unknown;
  }
  if (linesAndPoints) job.warn("Left out " + counted(linesAndPoints, "line or point element") + ".");
  if (curves)
    job.warn("Left out " + counted(curves, "free-form element") +
             ". Export curves and surfaces as polygons.");
  if (!unknown.empty())
    job.warn("Ignored unknown statements, first " + quoted(unknown) + " on " + text.place(unknown.data()) +
             ".");
}

/// ZBrush writes its paint in comments: after each "#MRGB", a mask, red, green and blue in hexadecimal for
/// each of the next vertices. Empty unless that is all of them.
Array<float> readPolypaint(const Job& job, const Text& text, size_t vertexCount) {
  constexpr std::string_view kMark = "#MRGB ";
  constexpr size_t kDigits = 8, kBannerBytes = 1024;
  const std::string_view all(text.begin(), text.end());
  if (all.substr(0, kBannerBytes).find("ZBrush") == all.npos) return {};
  std::vector<float> values;
  for (size_t at = 0; (at = all.find(kMark, at)) != all.npos; job.throwIfCancelled()) {
    for (at += kMark.size(); at + kDigits < all.size(); at += kDigits) {
      uint32_t paint = 0;
      if (std::from_chars(&all[at], &all[at + kDigits], paint, 16).ptr != &all[at + kDigits]) break;
      for (const int shift : {16, 8, 0}) values.push_back((paint >> shift & 255) / 255.0f);
      values.push_back(1);
    }
  }
  return values.size() == 4 * vertexCount ? Array<float>::adopt(std::move(values)) : Array<float>();
}

/// Two passes: the first counts vertices, so that the second can resolve and check each index where it
/// stands.
std::vector<ObjPiece> parsePieces(const Job& job, const Text& text, ObjVertices& vertices) {
  const auto texts = text.split(text.begin());
  std::vector<ObjCounts> starts(texts.size() + 1);
  parallelTasks(job, texts.size(),
                [&](size_t index) { starts[index + 1] = ObjPiece::count(text, texts[index]); });
  for (size_t index = 1; index < starts.size(); ++index) {
    starts[index].positions += starts[index - 1].positions;
    starts[index].uvs += starts[index - 1].uvs;
    starts[index].normals += starts[index - 1].normals;
  }
  const auto [positions, uvs, normals] = starts.back();
  checkCount(max(positions, max(uvs, normals)), "vertices");
  vertices = {Array<Vec3d>(positions), Array<std::array<float, 2>>(uvs), Array<Vec3f>(normals)};

  std::vector<ObjPiece> pieces(texts.size());
  readInParallel(job, texts.size(), [&](size_t index) {
    // Neighbours in the vector share cache lines, so each task fills a piece of its own.
    ObjPiece piece;
    piece.parse(text, texts[index], starts[index], vertices);
    pieces[index] = std::move(piece);
  });
  if (std::ranges::any_of(pieces, [](const ObjPiece& piece) { return !piece.colors.empty(); })) {
    for (size_t index = 0; index < pieces.size(); ++index) {
      pieces[index].colors.resize(starts[index + 1].positions - starts[index].positions,
                                  {NAN, NAN, NAN, NAN});
    }
  }
  return pieces;
}

}  // namespace

Reading readObj(Job& job, const Source& source) {
  Reading reading;
  ObjVertices vertices;
  std::vector<ObjPiece> pieces;
  Array<float> polypaint;
  {
    const Text text(job, source);
    joinContinuedLines(text);
    pieces = parsePieces(job, text, vertices);
    const auto unknown =
        std::ranges::find_if(pieces, [](const ObjPiece& piece) { return !piece.unknown.empty(); });
    if (vertices.positions.empty() && unknown != pieces.end()) {
      refuse("is not a mesh: it has no vertices, and " + text.place(unknown->unknown.data()) + " starts " +
             quoted(unknown->unknown));
    }
    warnOfSkipped(job, text, pieces);
    addPartsAndMaterials(pieces, reading);
    polypaint = readPolypaint(job, text, vertices.positions.size());
  }

  Mesh& mesh = reading.mesh;
  const Array<Index> uvs = cornerIndices(job, pieces, &ObjPiece::uvs);
  const Array<Index> normals = cornerIndices(job, pieces, &ObjPiece::normals);
  mesh.positions.wide = vertices.positions;
  mesh.corners = concatenate(job, pieces, &ObjPiece::corners);
  setFaceSizes(mesh, concatenate(job, pieces, &ObjPiece::sizes));
  addIndexed(job, mesh, "normal", 3, vertices.normals.as<float>(), normals);
  const Array<float> colors = concatenate(job, pieces, &ObjPiece::colors).as<float>();
  mesh.attributes.push_back(colorsOfUnknownScale(job, Domain::vertex, colors.empty() ? polypaint : colors));
  addIndexed(job, mesh, "uv", 2, vertices.uvs.as<float>(), uvs);
  return reading;
}

}  // namespace meshlens::io
