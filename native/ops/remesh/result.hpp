// From a finished net to a mesh, and the proof that it is sound.
#pragma once

#include "ops/remesh/guide.hpp"

namespace meshlens::ML_BACKEND::remeshing {

/// The net welded again, with the values that `input` has at its corners. It must have no gaps.
Draft draftFrom(Exec& exec, const Net& net, const Guide& guide, const Draft& input);

struct Faults {
  /// Triangles of the result that cross, repeat or have no area, where the input has no such flaw nearby.
  /// They are in the input's frame.
  Buffer<Triangle3f> fresh;
  /// Whether it also crosses itself where the input does.
  bool inheritsCrossings = false;

  /// Decided exactly, on the result's own coordinates. `reach` is what counts as nearby.
  static Faults of(Exec& exec, const Mesh& input, const Mesh& result, float reach);
};

/// More care for the input's triangles within `margin` of a fault, and at least `least`.
Buffer<Care> raisedCare(Exec& exec, const Buffer<Care>& care, const Bvh& tree, const Faults& faults,
                        float margin, Care least);

/// Pins vertices of the input that are further than `reach` from the result, at least `spacing` apart.
/// Returns how many. `surface` is the input's.
size_t pinWorn(Exec& exec, const Draft& input, const Surface& surface, const Mesh& result, float reach,
               float spacing, const Buffer<uint8_t>& pins);

}  // namespace meshlens::ML_BACKEND::remeshing
