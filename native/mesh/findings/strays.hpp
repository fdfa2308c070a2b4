#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Vertices that lie far from all the rest, at the tip of a spike, as after a division by almost zero. The
/// corners of a wide ground plane and the vertices of a distant part are not strays, since their faces are
/// no needles.
struct Strays {
  /// A corner of each, in the order of the Surface's points.
  Buffer<Index> corners;

  static Strays build(Exec& exec, const Mesh& mesh);
};

inline bool hasStrays(Exec& exec, const Mesh& mesh) { return !derive<Strays>(exec, mesh).corners.empty(); }

}  // namespace meshlens::ML_BACKEND
