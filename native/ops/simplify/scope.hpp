// Floats hold no proof of a small error on a face that reaches out to an outlier. Such faces are kept as they
// are, which needs none, and the proof covers the rest.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/reduce/draft.hpp"

namespace meshlens::ML_BACKEND {

/// The faces that the proof of a largest error covers.
struct Scope {
  /// Around them, in the Surface's frame.
  Box3f box;
  /// For each of the Surface's points, whether its faces are left out. Empty where none is.
  Buffer<uint8_t> isFar;
  /// Over the Surface's triangles that are covered.
  Bvh bvh;
  /// The error that is allowed, in the frame and less what rounding may add. Zero where that leaves no room.
  float reach;

  static Scope of(Exec& exec, const Mesh& mesh, double maxError);

  ML_DEVICE bool covers(const Draft& draft, size_t triangle) const {
    if (isFar.empty()) return true;
    const Triangle v = draft.triangles[triangle];
    return !(isFar[draft.sourcePoint[v.x]] | isFar[draft.sourcePoint[v.y]] | isFar[draft.sourcePoint[v.z]]);
  }

  /// Whether a face that is left out repeats a vertex. A draft drops those, so it could not stay.
  bool losesFarFaces(Exec& exec, const Surface& surface) const;
  /// Locks the vertices of the faces that are left out. The draft must have been examined.
  void lockTheRest(Exec& exec, const Draft& draft) const;
  /// Over the draft's triangles that are covered.
  Bvh treeOf(Exec& exec, const Draft& draft) const;
};

}  // namespace meshlens::ML_BACKEND
