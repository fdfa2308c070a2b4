#pragma once

#include <optional>

#include "io/las/las_header.hpp"
#include "io/ply/ply_header.hpp"

namespace meshlens::io {

/// One number in each point's bytes.
struct LasField {
  std::string name;
  size_t at;
  PlyType type = PlyType::uint8;
  /// Of a field that is only part of a byte.
  unsigned firstBit = 0, bits = 8;
  double scale = 1, offset = 0;
  /// The stored value that stands for none.
  std::optional<double> none;
  /// The file declares it. The others are in every file, and all zero where they are not used.
  bool isExtra = false;

  bool isPlain() const { return scale == 1 && offset == 0 && !none; }
};

/// All but the coordinates and colours, under the names that laspy gives them. It warns of what it leaves
/// out.
std::vector<LasField> fieldsOfLas(Job& job, const LasHeader& header);

}  // namespace meshlens::io
