#include "io/assembly.hpp"
#include "io/off/off.hpp"
#include "io/readers.hpp"
#include "io/rows.hpp"

namespace meshlens::io {
namespace {

using Color = std::array<float, 4>;
constexpr Color kNoColor{NAN, NAN, NAN, NAN};

struct Header {
  OffKeyword keyword;
  uint64_t dimension = 3, vertices = 0, faces = 0;

  /// Without its colour, whose length varies.
  size_t vertexValues() const {
    return dimension + keyword.homogeneous + (keyword.normals ? dimension : 0) + 2 * keyword.uvs;
  }

  void check() const {
    if (dimension != 2 && dimension != 3)
      refuse("has vertices in " + counted(dimension, "dimension") + ", and only 2 or 3 can be shown");
    checkCount(vertices, "vertices");
    checkCount(faces, "faces");
  }
};

class Vertices {
 public:
  /// A position with its weight, a normal, a colour and a texture coordinate.
  static constexpr size_t kMostValues = 13;

  explicit Vertices(const Header& header)
      : header_(header),
        positions_(header.vertices),
        normals_(header.keyword.normals ? header.vertices : 0),
        colors_(header.keyword.colors ? header.vertices : 0),
        uvs_(header.keyword.uvs ? 2 * header.vertices : 0) {}

  /// Takes at least vertexValues() values. Returns the cause of a fault, or nothing.
  std::string set(size_t vertex, const double* values, size_t count) const {
    const auto vector = [&] { return Vec3d{*values++, *values++, header_.dimension == 3 ? *values++ : 0}; };
    Vec3d& position = positions_[vertex] = vector();
    if (header_.keyword.homogeneous) position = position / *values++;
    if (!normals_.empty()) normals_[vertex] = vector().as<float>();
    if (!colors_.empty()) {
      const size_t channels = min<size_t>(count - header_.vertexValues(), 4);
      colors_[vertex] = kNoColor;
      if (channels >= 3) std::copy_n(values, channels, colors_[vertex].begin());
      values += channels;
    }
    if (!uvs_.empty()) std::copy_n(values, 2, &uvs_[2 * vertex]);
    for (int axis = 0; axis < 3; ++axis) {
      if (!isCoordinate(position[axis])) return badCoordinate(position[axis]);
    }
    return {};
  }

  void moveInto(const Job& job, Mesh& mesh) const {
    mesh.positions.wide = positions_;
    mesh.attributes = {{"normal", Domain::vertex, 3, normals_.as<float>(), ScalarType::float32, {}},
                       colorsOfUnknownScale(job, Domain::vertex, colors_.as<float>()),
                       {"uv", Domain::vertex, 2, uvs_, ScalarType::float32, {}}};
  }

 private:
  const Header& header_;
  Array<Vec3d> positions_;
  Array<Vec3f> normals_;
  Array<Color> colors_;
  Array<float> uvs_;
};

struct Faces {
  /// For the face just added. A single value is a place in a colour map that the file does not have.
  void paint(const Color& color, size_t channels) {
    if (channels < 3) return;
    colors.resize(sizes.size(), kNoColor);
    colors.back() = color;
  }

  std::vector<Index> corners, sizes;
  /// Stops at the last face that has one.
  std::vector<Color> colors;
};

Mesh assemble(const Job& job, const Vertices& vertices, std::vector<Faces>& pieces) {
  Mesh mesh;
  vertices.moveInto(job, mesh);
  if (std::ranges::any_of(pieces, [](const Faces& piece) { return !piece.colors.empty(); })) {
    for (Faces& piece : pieces) piece.colors.resize(piece.sizes.size(), kNoColor);
    // Geomview gives a face's colour precedence over its vertices'.
    mesh.setAttribute(
        colorsOfUnknownScale(job, Domain::face, concatenate(job, pieces, &Faces::colors).as<float>()));
  }
  mesh.corners = concatenate(job, pieces, &Faces::corners);
  setFaceSizes(mesh, concatenate(job, pieces, &Faces::sizes));
  return mesh;
}

void readFace(Scanner& scanner, uint64_t vertexCount, Faces& faces) {
  const uint64_t size = scanner.count();
  for (uint64_t k = 0; k < size; ++k) {
    const int64_t vertex = scanner.integer();
    if (static_cast<uint64_t>(vertex) >= vertexCount)
      scanner.fail(badIndex("vertex", vertex, vertexCount) + ", counted from 0");
    faces.corners.push_back(vertex);
  }
  faces.sizes.push_back(size);
  Color color = kNoColor;
  size_t channels = 0;
  while (channels < 4 && !scanner.atLineEnd()) color[channels++] = scanner.real<float>();
  faces.paint(color, channels);
}

Mesh readRows(Job& job, const Text& text, const char* body, const Header& header) {
  const Rows rows(job, text, body);
  const auto vertexRuns = rows.runs(0, header.vertices, "vertices");
  const auto faceRuns = rows.runs(header.vertices, header.faces, "faces");

  const Vertices vertices(header);
  const size_t needed = header.vertexValues();
  readInParallel(job, vertexRuns.size(), [&](size_t index) {
    rows.read(vertexRuns[index], [&](Scanner& scanner, uint64_t vertex) {
      double values[Vertices::kMostValues];
      size_t count = 0;
      while (count < needed || (count < Vertices::kMostValues && !scanner.atLineEnd()))
        values[count++] = scanner.real<double>();
      if (const std::string fault = vertices.set(vertex, values, count); !fault.empty()) scanner.fail(fault);
    });
  });
  std::vector<Faces> pieces(faceRuns.size());
  readInParallel(job, faceRuns.size(), [&](size_t index) {
    rows.read(faceRuns[index],
              [&](Scanner& scanner, uint64_t) { readFace(scanner, header.vertices, pieces[index]); });
  });
  if (const uint64_t used = header.vertices + header.faces; rows.size() > used) {
    job.warn("Ignored what follows the last face, from " + text.place(rows.find(used)) + ".");
  }
  return assemble(job, vertices, pieces);
}

bool reflow(const Text& text, const char* body, const Header& header) {
  Reflow flow(text, body);
  for (uint64_t row = 0; row < header.vertices + header.faces; ++row, flow.endRow()) {
    if (!(row < header.vertices ? flow.skipValues(header.vertexValues() + 4 * header.keyword.colors)
                                : flow.skipList()))
      return false;
  }
  return flow.atEnd();
}

Mesh readText(Job& job, const Text& text, Scanner scanner, Header header) {
  const auto count = [&] {
    if (!scanner.skipEmptyLines(text.end()))
      refuse("ends before its counts of vertices and faces. Is it truncated?");
    return scanner.count();
  };
  if (header.keyword.ownDimension) header.dimension = count();
  header.vertices = count();
  header.faces = count();
  // The count of edges is never used, and may be left out.
  if (!scanner.atLineEnd()) scanner.count();
  header.check();
  return readRowsOrReflow([&] { return readRows(job, text, scanner.at, header); },
                          [&] { return reflow(text, scanner.at, header); });
}

/// Big-endian 32-bit numbers. Each face ends with the count of its colour's values.
Mesh readBinary(Job& job, const Source& source, uint64_t offset, Header header) {
  Window window(source);
  uint64_t done = 0, expected = 3;
  std::string_view things = "counts";
  const auto next = [&] {
    const uint8_t* bytes = window.at(offset, 4);
    if (!bytes) refuseAsCutShort(done, expected, things, bytePlace(source.size()));
    offset += 4;
    return load<uint32_t>(bytes, true);
  };
  if (header.keyword.ownDimension) header.dimension = next();
  header.vertices = next();
  header.faces = next();
  next();
  header.check();

  const size_t width = header.vertexValues() + 4 * header.keyword.colors;
  const uint64_t held = (source.size() - offset) / (4 * width);
  if (held < header.vertices) refuseAsCutShort(held, header.vertices, "vertices", bytePlace(source.size()));
  const Vertices vertices(header);
  for (size_t vertex = 0; vertex < header.vertices; ++vertex) {
    if (vertex % kLightBlock == 0) job.throwIfCancelled();
    double values[Vertices::kMostValues];
    for (size_t k = 0; k < width; ++k) values[k] = std::bit_cast<float>(next());
    const std::string fault = vertices.set(vertex, values, width);
    if (!fault.empty()) refuse(bytePlace(offset - 4 * width) + ": " + fault);
  }

  std::vector<Faces> pieces(1);
  Faces& faces = pieces[0];
  things = "faces";
  for (expected = header.faces; done < expected; ++done) {
    if (done % kLightBlock == 0) job.throwIfCancelled();
    faces.sizes.push_back(next());
    for (Index k = 0; k < faces.sizes.back(); ++k) {
      const Index vertex = faces.corners.emplace_back(next());
      if (vertex >= header.vertices)
        refuse(bytePlace(offset - 4) + ": " + badIndex("vertex", vertex, header.vertices));
    }
    Color color = kNoColor;
    const uint32_t channels = next();
    if (channels > 4) refuse(bytePlace(offset - 4) + ": a face's colour has more than four values");
    for (size_t k = 0; k < channels; ++k) color[k] = std::bit_cast<float>(next());
    faces.paint(color, channels);
  }
  return assemble(job, vertices, pieces);
}

}  // namespace

Reading readOff(Job& job, const Source& source) {
  const Text text(job, source);
  Scanner scanner(text, text.begin());
  if (!scanner.skipEmptyLines(text.end())) refuse("is empty: it holds only comments");

  Header header;
  if (const auto keyword = parseOffKeyword(Scanner(scanner).word())) {
    header.keyword = *keyword;
    scanner.at += keyword->length;
  } else if (!isDigit(*scanner.at)) {
    scanner.failExpecting("\"OFF\"");
  }
  if (!isKeyword(Scanner(scanner).word(), "binary")) return {readText(job, text, scanner, header), {}, {}};
  scanner.nextLine();
  return {readBinary(job, source, text.offsetOf(scanner.at), header), {}, {}};
}

}  // namespace meshlens::io
