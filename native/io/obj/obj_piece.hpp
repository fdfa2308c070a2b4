// Wavefront OBJ, from appendix B1 of the Advanced Visualizer manual.
#pragma once

#include <array>

#include "io/scanner.hpp"

namespace meshlens::io {

/// Of "v", "vt" and "vn" statements.
struct ObjCounts {
  uint64_t positions = 0, uvs = 0, normals = 0;
};

/// What faces refer to. The pieces of a file fill it together.
struct ObjVertices {
  Array<Vec3d> positions;
  Array<std::array<float, 2>> uvs;
  Array<Vec3f> normals;
};

/// A statement that names what follows it.
struct ObjName {
  enum Kind { object, group, material, library } kind;
  /// The next face, counted within the piece.
  size_t face;
  std::string_view name;
};

/// Some lines of a file, which one task parses.
class ObjPiece {
 public:
  static ObjCounts count(const Text& text, std::string_view lines);
  /// `before` counts the statements in earlier pieces.
  void parse(const Text& text, std::string_view lines, ObjCounts before, const ObjVertices& vertices);

  std::vector<Index> corners, sizes;
  /// For each corner, or kNone. Both stop at the last corner that has one.
  std::vector<Index> uvs, normals;
  /// For each of the piece's vertices, up to the last that has one. NaN marks what is left out.
  std::vector<std::array<float, 4>> colors;
  std::vector<ObjName> names;

  uint64_t linesAndPoints = 0, curves = 0;
  /// The first statement that the format does not have.
  std::string_view unknown;

 private:
  void parseColor(Scanner& scanner, size_t vertex);
  void parseFace(Scanner& scanner, const ObjCounts& seen, const ObjVertices& vertices);
  void parseOther(Scanner& scanner, std::string_view keyword);
};

}  // namespace meshlens::io
