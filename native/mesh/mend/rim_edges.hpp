// What the making of covers, on the host, needs to know of a mesh.
#pragma once

#include "mesh/mend/cover.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

Array<RimEdge> rimEdgesOf(Exec& exec, const Mesh& mesh, const Buffer<Index>& halfEdges);

/// The edges between the ends of these.
Chords chordsOf(Exec& exec, const Mesh& mesh, const Buffer<Index>& halfEdges);

}  // namespace meshlens::ML_BACKEND
