// The first step to a solid: any mesh becomes one without a boundary. Nothing here fears crossings, since
// they are cut next.
#pragma once

#include "mesh/edit/editor_of.hpp"
#include "mesh/mend/fill.hpp"

namespace meshlens::ML_BACKEND {

struct CloseOptions {
  Fill fill;
  /// Of what encloses nothing, in the file's units.
  double thickness;
};

struct Closed {
  /// Its mesh is the given one itself where that needed nothing.
  Revision revision;
  /// As it was used, which is less than was asked where stray vertices were dropped.
  double thickness;
  uint64_t holes = 0, thickenedSheets = 0;
};

/// In the result each edge is run as often one way as the other, so winding numbers are whole, and the solid
/// is where they are not zero. It may cross itself, and have degenerate, duplicate and non-manifold faces.
Closed closed(Exec& exec, MeshRef mesh, CloseOptions options);

}  // namespace meshlens::ML_BACKEND
