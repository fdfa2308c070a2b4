// A *film* is a part of a mesh without a boundary that has nothing on either side: two *layers* that lie on
// each other and cancel, as the two sides of a double-sided sheet do. A solid would lose it.
#pragma once

#include "mesh/edit/editor_of.hpp"

namespace meshlens::ML_BACKEND {

/// The mesh must have no boundary, here and below.
bool hasFilms(Exec& exec, const Mesh& mesh);

/// Thickens one layer of each, and counts those.
uint64_t thickenFilms(Exec& exec, Revision& revision, double thickness);

}  // namespace meshlens::ML_BACKEND
