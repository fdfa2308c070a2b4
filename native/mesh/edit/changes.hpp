#pragma once

#include "mesh/edit/revision.hpp"

namespace meshlens {

/// What a revision did, to count and to draw.
struct Changes {
  /// Triangles of the revision's mesh, and for `removed` of the original.
  std::vector<Index> added, flipped, cut, removed;

  static Changes of(const Job& job, const Mesh& original, const Revision& revision);
};

/// A Highlight of some of the mesh's triangles.
Value highlightOf(const Job& job, const Mesh& mesh, const std::vector<Index>& triangles);

}  // namespace meshlens
