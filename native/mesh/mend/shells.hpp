// A *shell* is a set of sheets that continue each other across non-manifold edges. A fin on such an edge, or
// an open box that stands on it, is a shell of its own, so that it does not tear the surface that it is on.
#pragma once

#include <span>

#include "core/predicates.hpp"
#include "mesh/findings/sheets.hpp"

namespace meshlens::ML_BACKEND {

/// On the host.
struct Shells {
  /// For each triangle, its sheet, or kNone.
  Array<Index> sheetOf;
  /// For each sheet, the first of its shell, which names the shell.
  std::vector<Index> shellOf;
  /// Of the sheets. Closed ones have no exposure.
  Array<Extent> extents;
  Array<Exposure> exposures;
  /// The half-edges that no other of their shell runs against, shell after shell. Each shell's make loops.
  Array<Index> openHalves;

  static Shells of(Exec& exec, const Mesh& mesh);

  Index at(Index half) const { return shellOf[sheetOf[half / 3]]; }
  /// Makes one shell of those at each two half-edges.
  void join(std::span<const Vec2<Index>> halves);
};

}  // namespace meshlens::ML_BACKEND
