// The way from a balanced mesh to a proved solid. docs/methods/solid.md tells it in full.
#pragma once

#include "mesh/arrangement/choose.hpp"
#include "mesh/solid/start.hpp"

namespace meshlens::ML_BACKEND {

/// Mirrors the option `precision`.
enum class Wanted { automatic, single, wide };

/// Throws an `input` Error for coordinates that are too large or too small to be cut exactly.
Precision precisionFor(const Job& job, const Mesh& mesh, Wanted wanted);
/// With `bulk` for the mesh's own.
Precision precisionFor(const Job& job, const Mesh& mesh, Box3d bulk, Wanted wanted);

/// Whether the soup bounds a solid as it is.
bool isSound(Exec& exec, const Soup& soup, Precision precision);

struct Solid {
  /// Without triangles where nothing is inside.
  Soup soup;
  uint64_t rebuiltParts = 0;
};

/// Throws rather than return one that is not sound. After `rounds` of rounding, faulty parts are rebuilt on a
/// grid.
Solid solidOf(Exec& exec, const Soup& soup, const Audit& audit, Rule rule, Precision precision, int rounds);

void warnOfRebuilding(Job& job, uint64_t parts);

/// The solid as a mesh. Left to itself, one in floats keeps the input's own doubles wherever it stays sound
/// with them. So it is sound both as it is and when it is rounded.
Revision revisedToSolid(Exec& exec, const Start& start, const Soup& solid, Precision precision,
                        Wanted wanted);

}  // namespace meshlens::ML_BACKEND
