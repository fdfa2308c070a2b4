// How each of a mesh's attributes is carried through simplification.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

inline bool is(const Attribute& attribute, std::string_view name, int width) {
  return attribute.name == name && attribute.width == width;
}

/// How an attribute reaches the result.
enum class Route {
  /// Blended along with each collapse.
  blended,
  /// From the nearest original: whole numbers are labels, and a face stays the face it was.
  nearest,
  /// From the new faces.
  recomputed,
};

struct Channels {
  struct Entry {
    Route route;
    /// Where its values start among a wedge's, or −1.
    int channel = -1;
  };
  /// One for each attribute.
  std::vector<Entry> entries;
  int width = 0, uvEnd = 0, colourEnd = 0;
  /// Nearly every face is a UV island of its own. Holding so many seams would ruin the shape and still not
  /// save the texture, so they are ignored.
  bool hasScatteredUvs = false;

  static Channels build(Exec& exec, const Mesh& mesh);
};

}  // namespace meshlens::ML_BACKEND
