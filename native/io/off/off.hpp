// The Object File Format, from the Geomview manual.
#pragma once

#include <optional>

#include "io/text.hpp"

namespace meshlens::io {

/// What the prefixes of [ST][C][N][4][n]OFF say of each vertex.
struct OffKeyword {
  bool uvs = false, colors = false, normals = false, homogeneous = false, ownDimension = false;
  /// In characters. ModelNet's files go on with the count of vertices, without a break.
  size_t length = 0;
};

inline std::optional<OffKeyword> parseOffKeyword(std::string_view word) {
  OffKeyword keyword;
  for (size_t& at = keyword.length; at < word.size(); ++at) {
    const std::string_view rest = word.substr(at);
    if (startsWithKeyword(rest, "off")) {
      at += 3;
      if (at < word.size() && !isDigit(word[at]) && word[at] != '#') break;
      return keyword;
    }
    if (startsWithKeyword(rest, "st")) {
      keyword.uvs = true;
      ++at;
    } else if (toLower(rest[0]) == 'c') {
      keyword.colors = true;
    } else if (rest.starts_with("nOFF")) {
      keyword.ownDimension = true;
    } else if (toLower(rest[0]) == 'n') {
      keyword.normals = true;
    } else if (rest[0] == '4') {
      keyword.homogeneous = true;
    } else {
      break;
    }
  }
  return {};
}

}  // namespace meshlens::io
