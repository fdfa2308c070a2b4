// The steps of a repair. Each changes a revision whose mesh has faces, and counts what it did.
#pragma once

#include "mesh/components.hpp"
#include "mesh/edit/editor_of.hpp"
#include "mesh/findings/cracks.hpp"
#include "mesh/mend/fill.hpp"

namespace meshlens::ML_BACKEND {

/// Counts the points that move.
uint64_t weldPoints(Exec& exec, Revision& revision, const Weld& weld);
/// Cuts each open edge at the points of its hole that lie within `tolerance` of it. Counts those T-junctions.
uint64_t stitchJunctions(Exec& exec, Revision& revision, double tolerance);

/// Drops the spikes of vertices that lie far from all the rest, and warns. Counts those vertices.
uint64_t dropStrays(Exec& exec, Revision& revision);

// These count triangles.
uint64_t dropDegenerate(Exec& exec, Revision& revision);
uint64_t dropDuplicates(Exec& exec, Revision& revision);
/// Each sheet follows the larger part of its area.
uint64_t orientConsistently(Exec& exec, Revision& revision);
/// For sheets that are consistent.
uint64_t orientOutward(Exec& exec, Revision& revision);

/// Gives each fan of faces at a vertex its own, moved a little so that it also counts as one. Counts the
/// vertices that are split: the ends of non-manifold edges, and with `lonePoints` all the others too. Where
/// single precision has no small enough step, the mesh is widened.
uint64_t splitNonManifold(Exec& exec, Revision& revision, bool lonePoints);

/// Counts holes.
uint64_t fillHoles(Exec& exec, Revision& revision, Fill fill, uint64_t mostEdges);
/// Counts sheets.
uint64_t dropBuried(Exec& exec, Revision& revision);
/// Of less than `share` of the mesh across. Counts components.
uint64_t dropDebris(Exec& exec, Revision& revision, double share);

/// Counts the groups.
uint64_t dropGroups(Exec& exec, Revision& revision, const Partition& groups, const Buffer<uint8_t>& dropped);

}  // namespace meshlens::ML_BACKEND
