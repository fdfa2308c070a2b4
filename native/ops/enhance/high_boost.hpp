// High-boost filtering (Yagou, Belyaev and Wei 2003), made independent of scale.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// How well the filter suits a mesh.
struct Suitability {
  /// The share of the area that is flat faces and creases, which do not move.
  double heldShare;
  /// On the rest, the size of the largest shape that counts as detail, in the Surface's frame.
  double reach;
};
Suitability suitabilityOf(Exec& exec, const Mesh& mesh);

/// Where the Surface's points go. No triangle turns over.
Buffer<Vec3f> highBoost(Exec& exec, const Mesh& mesh, float boost);

}  // namespace meshlens::ML_BACKEND
