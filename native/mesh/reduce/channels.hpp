// How each of a mesh's attributes is carried through simplification.
#pragma once

#include "mesh/reduce/draft.hpp"
#include "mesh/roles.hpp"

namespace meshlens::ML_BACKEND {

/// How an attribute reaches the result.
enum class Route {
  /// Blended along with each collapse.
  blended,
  /// From the nearest original: whole numbers are labels, and a face stays the face it was.
  nearest,
  /// From the new faces.
  recomputed,
};

struct Channels : ChannelLayout {
  struct Entry {
    Route route;
    /// Where its values start among a wedge's, or −1.
    int channel = -1;
    /// It labels whole stretches of faces, as paint does, whose borders are held like those of materials.
    bool marksRegions = false;
  };
  /// One for each attribute.
  std::vector<Entry> entries;
  /// Nearly every face is a UV island of its own. Holding so many seams would ruin the shape and still not
  /// save the texture, so they are ignored.
  bool hasScatteredUvs = false;

  static Channels build(Exec& exec, const Mesh& mesh);
};

}  // namespace meshlens::ML_BACKEND
