#include <numeric>

#include "io/assembly.hpp"
#include "io/readers.hpp"
#include "io/scanner.hpp"
#include "io/stl/stl.hpp"

namespace meshlens::io {
namespace {

/// STL shares no vertices, so corner i is vertex i.
Array<Index> ownVertices(const Job& job, size_t count) {
  const Array<Index> corners(count);
  parallelBlocks(job, count, kLightBlock, [&](size_t begin, size_t end) {
    std::iota(corners.begin() + begin, corners.begin() + end, static_cast<Index>(begin));
  });
  return corners;
}

uint64_t countFacets(Job& job, std::string_view head, uint64_t size) {
  if (size < kStlHeaderBytes)
    refuse("ends at " + bytePlace(size) + ", inside the 84-byte header of binary STL. Is it truncated?");
  const uint64_t declared = declaredStlFacets(head), body = size - kStlHeaderBytes,
                 held = body / kStlFacetBytes;
  if (declared == 0 && held > 0 && body % kStlFacetBytes == 0) {
    job.warn("The header counts no triangles; read the " + formatCount(held) + " that follow it.");
    return held;
  }
  if (declared > held) refuseAsCutShort(held, declared, "triangles", bytePlace(size));
  if (declared < held)
    job.warn("Ignored " + formatBytes(body - declared * kStlFacetBytes) + " after the last triangle.");
  return declared;
}

/// Magics names a default colour in the comment, and puts red in the low bits; VisCAM puts blue there.
void addFacetColors(const Job& job, std::string_view comment, const Array<uint16_t>& spare, Mesh& mesh) {
  const size_t mark = comment.substr(0, kStlCommentBytes - 4).find("COLOR=");
  const bool magics = mark != comment.npos;
  const auto isPainted = [&](uint16_t bits) { return static_cast<bool>(bits & kStlColorFlag) != magics; };
  // Writers that know nothing of colour leave zeros, which would read as black.
  const bool any = std::ranges::any_of(spare, [&](uint16_t bits) { return bits != 0 && isPainted(bits); });
  std::array<float, 4> fallback{0.8f, 0.8f, 0.8f, 1};
  if (magics) {
    for (int k = 0; k < 3; ++k) fallback[k] = static_cast<uint8_t>(comment[mark + 6 + k]) / 255.0f;
  }
  if (!any && (!magics || fallback == std::array<float, 4>{0, 0, 0, 1})) return;

  const Array<std::array<float, 4>> colors(spare.size());
  parallelBlocks(job, spare.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      colors[face] = fallback;
      if (!any || !isPainted(spare[face])) continue;
      for (int k = 0; k < 3; ++k) colors[face][magics ? k : 2 - k] = (spare[face] >> 5 * k & 31) / 31.0f;
    }
  });
  mesh.attributes.push_back({"color", Domain::face, 4, colors.as<float>(), ScalarType::uint8, {}});
}

Mesh readBinary(Job& job, const Source& source, std::string_view head) {
  const uint64_t count = countFacets(job, head, source.size());
  checkCount(3 * count, "vertices");
  Mesh mesh;
  const Array<Vec3f> positions = mesh.positions.single = Array<Vec3f>(3 * count), normals(count);
  const Array<uint16_t> spare(count);

  const size_t perBlock = divideUp(source.blockSize, kStlFacetBytes);
  readInParallel(job, divideUp(count, perBlock), [&](size_t block) {
    const size_t first = block * perBlock, last = min<uint64_t>(count, first + perBlock);
    const auto offsetOf = [](uint64_t face) { return kStlHeaderBytes + face * kStlFacetBytes; };
    const Array<uint8_t> bytes = source.read(offsetOf(first), (last - first) * kStlFacetBytes);
    for (size_t face = first; face < last; ++face) {
      const uint8_t* facet = &bytes[(face - first) * kStlFacetBytes];
      std::memcpy(&normals[face], facet, 12);
      std::memcpy(&positions[3 * face], facet + 12, 36);
      spare[face] = load<uint16_t>(facet + 48);
      for (size_t at = 12; at < 48; at += 4) {
        const float value = load<float>(facet + at);
        if (!std::isfinite(value)) refuse(bytePlace(offsetOf(face) + at) + ": " + badCoordinate(value));
      }
    }
  });
  mesh.corners = ownVertices(job, 3 * count);
  mesh.attributes.push_back({"normal", Domain::face, 3, normals.as<float>(), ScalarType::float32, {}});
  addFacetColors(job, head.substr(0, kStlCommentBytes), spare, mesh);
  return mesh;
}

/// Whole facets of a text file, and the solids that start among them.
class TextPiece {
 public:
  void parse(const Text& text, std::string_view piece) {
    end_ = piece.data() + piece.size();
    for (Scanner scanner(text, piece.data()); scanner.skipEmptyLines(end_);) {
      // Some writers fill the file's last block.
      if (ended && std::all_of(scanner.at, end_, [](char c) { return c >= 0 && c <= ' '; })) return;
      const std::string_view word = scanner.word();
      ended = false;
      if (isKeyword(word, "facet")) {
        parseFacet(scanner);
      } else if (startsWithKeyword(word, "solid")) {
        scanner.at = word.data() + 5;
        solids.emplace_back(sizes.size(), name(scanner));
      } else if (startsWithKeyword(word, "endsolid") ||
                 (isKeyword(word, "end") && startsWithKeyword(scanner.word(), "solid"))) {
        name(scanner);
        ended = true;
      } else if (isKeyword(word, "color")) {
        scanner.rest();
      } else {
        scanner.at = word.data();
        scanner.failExpecting("\"solid\", \"facet\" or \"endsolid\"");
      }
    }
  }

  std::vector<Vec3d> positions;
  std::vector<Vec3f> normals;
  std::vector<Index> sizes;
  std::vector<std::pair<size_t, std::string_view>> solids;
  bool ended = false;

 private:
  /// The rest of the line, short of a facet on the same line.
  static std::string_view name(Scanner& scanner) {
    scanner.skipBlanks();
    const char *start = scanner.at, *stop = start;
    for (std::string_view word; !(word = scanner.word()).empty(); stop = scanner.at) {
      if (isKeyword(word, "facet") && isKeyword(Scanner(scanner).word(), "normal")) break;
    }
    scanner.at = stop;
    return {start, std::find(start, stop, '\0')};
  }

  bool accept(Scanner& scanner, std::string_view keyword) const {
    toNextWord(scanner);
    const char* start = scanner.at;
    if (isKeyword(scanner.word(), keyword)) return true;
    scanner.at = start;
    return false;
  }

  /// "endloop" may be written "end loop", and "outer loop" as one word.
  void expect(Scanner& scanner, std::string_view first, std::string_view second,
              std::string_view whole) const {
    if (accept(scanner, whole) || (accept(scanner, first) && accept(scanner, second))) return;
    scanner.failExpecting(quoted(first == "end" ? whole : "outer loop"));
  }

  /// Line breaks mean nothing inside a facet.
  Scanner& toNextWord(Scanner& scanner) const {
    if (!scanner.skipEmptyLines(end_)) scanner.fail("a facet ends before its \"endfacet\"");
    return scanner;
  }

  void parseFacet(Scanner& scanner) {
    Vec3f normal{0, 0, 0};
    if (accept(scanner, "normal") && toLower(*toNextWord(scanner).at) != 'o') {
      for (int k = 0; k < 3; ++k) normal[k] = toNextWord(scanner).real<float>();
    }
    normals.push_back(normal);
    expect(scanner, "outer", "loop", "outerloop");
    Index size = 0;
    for (; accept(scanner, "vertex"); ++size) {
      Vec3d& position = positions.emplace_back();
      for (int k = 0; k < 3; ++k) position[k] = toNextWord(scanner).coordinate();
    }
    if (size < 3) scanner.failExpecting("\"vertex\"");
    sizes.push_back(size);
    expect(scanner, "end", "loop", "endloop");
    expect(scanner, "end", "facet", "endfacet");
  }

  const char* end_ = nullptr;
};

void addSolids(const std::vector<TextPiece>& pieces, Mesh& mesh) {
  std::vector<LabelChange> changes{{0, 0}};
  mesh.parts = {""};
  size_t faceCount = 0;
  for (const TextPiece& piece : pieces) {
    for (const auto& [face, name] : piece.solids) {
      // A solid without facets gives its place to the next.
      if (faceCount + face > changes.back().face) {
        changes.push_back({faceCount + face, static_cast<Index>(mesh.parts.size())});
        mesh.parts.emplace_back();
      }
      mesh.parts.back() = name;
    }
    faceCount += piece.sizes.size();
  }
  if (changes.back().face == faceCount) {
    changes.pop_back();
    mesh.parts.pop_back();
  }
  for (size_t part = 0; part < mesh.parts.size(); ++part) {
    if (mesh.parts[part].empty()) mesh.parts[part] = "solid " + std::to_string(part + 1);
  }
  if (mesh.parts.size() > 1) mesh.faceParts = labelFaces(changes, faceCount);
}

Mesh readText(Job& job, const Source& source) {
  const Text text(job, source);
  const auto texts = text.split(text.begin(), [&](const char* line) {
    Scanner scanner(text, line);
    return isKeyword(scanner.word(), "facet") && isKeyword(scanner.word(), "normal");
  });
  std::vector<TextPiece> pieces(texts.size());
  readInParallel(job, pieces.size(), [&](size_t index) { pieces[index].parse(text, texts[index]); });
  if (!pieces.back().ended) job.warn("The file ends without \"endsolid\", so it may be truncated.");

  Mesh mesh;
  addSolids(pieces, mesh);
  mesh.positions.wide = concatenate(job, pieces, &TextPiece::positions);
  checkCount(mesh.vertexCount(), "vertices");
  mesh.corners = ownVertices(job, mesh.vertexCount());
  setFaceSizes(mesh, concatenate(job, pieces, &TextPiece::sizes));
  const Array<Vec3f> normals = concatenate(job, pieces, &TextPiece::normals);
  mesh.attributes.push_back({"normal", Domain::face, 3, normals.as<float>(), ScalarType::float32, {}});
  return mesh;
}

}  // namespace

Reading readStl(Job& job, const Source& source) {
  const std::string head = source.head(1024);
  // A name that was copied from a fixed field brings its zeros into the text.
  const bool text = looksLikeText(head) || head.find("outer loop") != head.npos;
  const bool binary = hasBinaryStlSize(head, source.size()) || !text;
  return {binary ? readBinary(job, source, head) : readText(job, source), {}, {}};
}

}  // namespace meshlens::io
