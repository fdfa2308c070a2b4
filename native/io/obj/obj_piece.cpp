#include "io/obj/obj_piece.hpp"

namespace meshlens::io {
namespace {

/// Statements that do not change a polygon mesh.
constexpr std::string_view kIgnored[] = {"s",        "vp",   "cstype",     "deg",       "bmat",   "step",
                                         "parm",     "trim", "hole",       "scrv",      "sp",     "end",
                                         "con",      "mg",   "bevel",      "maplib",    "usemap", "c_interp",
                                         "d_interp", "lod",  "shadow_obj", "trace_obj", "ctech",  "stech"};

/// From 1, or backward from the latest statement when negative.
Index resolve(const Scanner& scanner, int64_t index, uint64_t seen, uint64_t total, std::string_view thing) {
  const int64_t resolved = index > 0 ? index - 1 : static_cast<int64_t>(seen) + index;
  if (index != 0 && static_cast<uint64_t>(resolved) < total) [[likely]]
    return resolved;
  if (index == 0) scanner.fail("a face refers to vertex 0, but OBJ counts from 1");
  scanner.fail(badIndex(thing, index, index > 0 ? total : seen) + (index > 0 ? "" : " before it"));
}

/// 3ds Max puts "#" in names, as in "Material #25", so only one between blanks starts a comment here.
std::string_view withoutComment(std::string_view name) {
  for (size_t at = 0; at + 1 < name.size(); ++at) {
    if (name[at] != '#' || !isBlank(name[at + 1]) || (at > 0 && !isBlank(name[at - 1]))) continue;
    while (at > 0 && isBlank(name[at - 1])) --at;
    return name.substr(0, at);
  }
  return name;
}

}  // namespace

ObjCounts ObjPiece::count(const Text& text, std::string_view lines) {
  ObjCounts counts;
  for (Scanner scanner(text, lines.data()); scanner.skipEmptyLines(lines.data() + lines.size());
       scanner.nextLine()) {
    if (toLower(*scanner.at) != 'v') continue;
    const std::string_view keyword = scanner.word();
    counts.positions += keyword.size() == 1;
    counts.uvs += isKeyword(keyword, "vt");
    counts.normals += isKeyword(keyword, "vn");
  }
  return counts;
}

void ObjPiece::parse(const Text& text, std::string_view lines, ObjCounts before,
                     const ObjVertices& vertices) {
  ObjCounts seen = before;
  for (Scanner scanner(text, lines.data()); scanner.skipEmptyLines(lines.data() + lines.size());
       scanner.nextLine()) {
    const std::string_view keyword = scanner.word();
    if (isKeyword(keyword, "v")) {
      vertices.positions[seen.positions] = scanner.point();
      if (!scanner.atLineEnd()) parseColor(scanner, seen.positions - before.positions);
      ++seen.positions;
    } else if (isKeyword(keyword, "f") || isKeyword(keyword, "fo")) {
      parseFace(scanner, seen, vertices);
      if (sizes.back() < 3 && text.stopsOnLine(scanner.at))
        scanner.fail("a face has fewer than three vertices");
    } else if (isKeyword(keyword, "vt")) {
      vertices.uvs[seen.uvs++] = {scanner.real<float>(), scanner.atLineEnd() ? 0 : scanner.real<float>()};
    } else if (isKeyword(keyword, "vn")) {
      vertices.normals[seen.normals++] = scanner.direction();
    } else {
      parseOther(scanner, keyword);
    }
  }
}

/// One further value is a weight, which matters only to curves. Three or four are a colour, by custom.
void ObjPiece::parseColor(Scanner& scanner, size_t vertex) {
  constexpr std::array<float, 4> kNoColor{NAN, NAN, NAN, NAN};
  auto color = kNoColor;
  size_t channels = 0;
  while (channels < 4 && !scanner.atLineEnd()) color[channels++] = scanner.real<float>();
  if (channels < 3) return;
  colors.resize(vertex, kNoColor);
  colors.push_back(color);
}

void ObjPiece::parseFace(Scanner& scanner, const ObjCounts& seen, const ObjVertices& vertices) {
  // Some exporters write 0 for none, and some refer to a kind of statement that they never wrote.
  const auto optionalIndex = [&](std::vector<Index>& indices, uint64_t seen, uint64_t total,
                                 std::string_view thing) {
    int64_t index;
    if (*scanner.at != '/') return;
    ++scanner.at;
    if (!scanner.digits(index) || index == 0 || total == 0) return;
    if (indices.size() + 1 < corners.size()) indices.resize(corners.size() - 1, kNone);
    indices.push_back(resolve(scanner, index, seen, total, thing));
  };

  const size_t first = corners.size();
  while (!scanner.atLineEnd()) {
    const char* start = scanner.at;
    int64_t index;
    if (scanner.digits(index)) {
      corners.push_back(resolve(scanner, index, seen.positions, vertices.positions.size(), "vertex"));
      optionalIndex(uvs, seen.uvs, vertices.uvs.size(), "texture coordinate");
      optionalIndex(normals, seen.normals, vertices.normals.size(), "normal");
      // As in "3.0e+00", which a script writes when its indices share an array with its coordinates.
      if (*scanner.at == '.') {
        scanner.at = start;
        corners.back() =
            resolve(scanner, scanner.integer(), seen.positions, vertices.positions.size(), "vertex");
      }
      if (isBlank(*scanner.at) || *scanner.at == '\n' || *scanner.at == '#') continue;
    }
    scanner.at = start;
    scanner.failExpecting("a vertex's number");
  }
  sizes.push_back(corners.size() - first);
}

void ObjPiece::parseOther(Scanner& scanner, std::string_view keyword) {
  const auto is = [&](std::string_view name) { return isKeyword(keyword, name); };
  const auto name = [&](ObjName::Kind kind) {
    names.push_back({kind, sizes.size(), withoutComment(scanner.rest())});
  };
  if (is("o")) {
    name(ObjName::object);
  } else if (is("g")) {
    name(ObjName::group);
  } else if (is("usemtl")) {
    name(ObjName::material);
  } else if (is("mtllib")) {
    name(ObjName::library);
  } else if (is("l") || is("p")) {
    ++linesAndPoints;
  } else if (is("curv") || is("curv2") || is("surf")) {
    ++curves;
  } else if (std::ranges::any_of(keyword, isControl)) {
    scanner.fail("found binary data where a statement should be");
  } else if (std::ranges::none_of(kIgnored, is)) {
    scanner.refuseNoBreakSpace(keyword);
    if (unknown.empty()) unknown = keyword;
  }
}

}  // namespace meshlens::io
