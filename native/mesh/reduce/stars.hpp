#pragma once

#include "mesh/reduce/draft.hpp"
#include "mesh/reduce/quadric.hpp"

namespace meshlens::ML_BACKEND {

/// A face seen from one of its vertices: the two others, in the face's order.
struct alignas(8) Spoke {
  Index next, previous;

  ML_DEVICE bool has(Index vertex) const { return (next == vertex) | (previous == vertex); }
  ML_DEVICE Index otherThan(Index vertex) const { return next == vertex ? previous : next; }
};

/// The faces around one vertex, in no order.
struct Star {
  const Spoke* spokes;
  const Index* corners;
  Index size;

  ML_DEVICE const Spoke* begin() const { return spokes; }
  ML_DEVICE const Spoke* end() const { return spokes + size; }

  /// The face that runs from `vertex` to the centre, or `size`.
  ML_DEVICE Index arrivingFrom(Index vertex) const {
    Index i = 0;
    while (i < size && spokes[i].previous != vertex) ++i;
    return i;
  }
  ML_DEVICE Index facesWith(Index vertex) const {
    Index count = 0;
    for (const Spoke spoke : *this) count += spoke.has(vertex);
    return count;
  }
};

/// All that pricing an edge needs of an end, in one place.
struct alignas(8) Vertex {
  Vec3f point;
  uint8_t traits;
  /// Has too many faces to take part. Its neighbours' collapses thin them out.
  bool isHub;
  bool hasSeam;
  Quadric quadric;
};

/// A draft's vertices as one round sees them.
struct Stars {
  /// The work at a vertex grows as the square of its faces. A scan has about six, and a CAD file's fan
  /// thousands.
  static constexpr Index kMostFaces = 96;

  /// A place in `corners.members` is a slot. It names the half-edge from the vertex to the spoke's `next`.
  Groups corners;
  /// For each slot. Unset at hubs.
  Buffer<Spoke> spokes;
  Buffer<Vertex> vertices;

  /// Also fills in the draft's unexamined traits.
  static Stars of(Exec& exec, const Draft& draft);

  ML_DEVICE Star operator[](Index vertex) const {
    const Index first = corners.starts[vertex];
    return {spokes.data() + first, corners.members.data() + first, corners.starts[vertex + 1] - first};
  }
};

}  // namespace meshlens::ML_BACKEND
