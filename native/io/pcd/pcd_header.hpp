// The header of the Point Cloud Library's PCD file, versions 0.5 to 0.7.
#pragma once

#include "io/ply/ply_header.hpp"

namespace meshlens::io {

struct PcdHeader {
  /// The points lie as a PLY element does, with a property for each value of each field.
  PlyHeader layout;
  /// How many of those properties each field has.
  std::vector<size_t> fieldWidths;
  bool compressed = false;
};

/// It warns of a viewpoint, which is left out.
PcdHeader readPcdHeader(Job& job, const Source& source);

}  // namespace meshlens::io
