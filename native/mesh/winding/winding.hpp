// Generalized winding numbers by the antipodal method (Martens, Trettner and Bessmeltsev 2026): the signed
// crossings of a ray along +z, plus a sum over the boundary's edges. Everything is in the Surface's frame.
#pragma once

#include "mesh/surface.hpp"
#include "mesh/winding/lattice.hpp"

namespace meshlens::ML_BACKEND {

/// How the boundary is summed. It is chosen once for a whole request, so that chunks cannot differ.
struct WindingMethod {
  /// Edge by edge, with no far part approximated.
  bool exact;
  /// As many as one launch should take.
  uint64_t mostQueries;

  /// Exact where that is cheap.
  static WindingMethod choose(Exec& exec, const Mesh& mesh, uint64_t queries, bool mustBeExact = false);
};

Buffer<float> windingAtPoints(Exec& exec, const Mesh& mesh, WindingMethod method,
                              const Buffer<Vec3f>& points);
/// Working memory, the result included.
inline constexpr uint64_t kWindingBytesPerPoint = 36;

/// For the lattice's rows in `rows`, z fastest, Row i × ny + j runs through (x[i], y[j]).
Buffer<float> windingOnRows(Exec& exec, const Mesh& mesh, WindingMethod method, const Lattice& lattice,
                            Chunk rows);
/// Working memory, the result included, and rounded up.
inline constexpr uint64_t kWindingBytesPerCell = 5;

/// The crossings alone, for a whole lattice that is not turned.
Buffer<float> crossingsOnGrid(Exec& exec, const Mesh& mesh, const Lattice& lattice);

/// At each triangle's centroid, without that triangle: 0.5 on a sound surface. A face that coincides with it
/// counts as half, and a triangle without area gets NaN.
Buffer<float> windingAtFaces(Exec& exec, const Mesh& mesh);

// These replace winding numbers by distances to the surface in the file's units, negative where the number
// was above 0.5.

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Buffer<Vec3f>& points);
void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Lattice& lattice,
                      Chunk rows);

}  // namespace meshlens::ML_BACKEND
