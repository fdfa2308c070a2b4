// The steps of a repair. Each looks at a mesh that has faces, and says what to change.
#pragma once

#include "mesh/components.hpp"
#include "mesh/findings/cracks.hpp"
#include "mesh/mend/edit.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Counts the points that move.
Edit weldPoints(Exec& exec, const Mesh& mesh, const Weld& weld);
/// Cuts each open edge at the points of its hole that lie within `tolerance` of it. Counts those T-junctions.
Edit stitchJunctions(Exec& exec, const Mesh& mesh, double tolerance);

// These count triangles.
Edit dropDegenerate(Exec& exec, const Mesh& mesh);
Edit dropDuplicates(Exec& exec, const Mesh& mesh);
/// Each sheet follows the larger part of its area.
Edit orientConsistently(Exec& exec, const Mesh& mesh);
/// For sheets that are consistent.
Edit orientOutward(Exec& exec, const Mesh& mesh);

/// Which of the faces around a non-manifold edge stay joined: those with solid between them, those with
/// space between them, or none.
enum class Pairing { acrossSolid, acrossSpace, none };
/// Gives each fan of faces at a vertex its own, moved a little so that it also counts as one. Counts the
/// vertices that are split: the ends of non-manifold edges, and with `lonePoints` all the others too.
Edit splitFans(Exec& exec, const Mesh& mesh, Pairing pairing, bool lonePoints);

/// Counts holes.
Edit fillHoles(Exec& exec, const Mesh& mesh, uint64_t mostEdges);
/// Counts sheets.
Edit dropBuried(Exec& exec, const Mesh& mesh);
/// Of less than `share` of the mesh across. Counts components.
Edit dropDebris(Exec& exec, const Mesh& mesh, double share);

/// Counts the groups.
Edit dropGroups(Exec& exec, const Mesh& mesh, const Partition& groups, const Buffer<uint8_t>& dropped);

/// Gives `fate` to the triangles that pass, and counts them.
template <class Predicate>
Edit editTriangles(Exec& exec, const Mesh& mesh, Fate fate, Predicate passes) {
  const Buffer<Fate> fates = exec.tabulate<Fate>(
      mesh.triangleCount(), [=] ML_DEVICE(size_t t) { return passes(t) ? fate : Fate::keep; });
  Edit edit(mesh);
  edit.count = exec.countIf(fates.size(), [=] ML_DEVICE(size_t t) { return fates[t] == fate; });
  if (edit.count > 0) edit.fates = exec.download(fates);
  return edit;
}

}  // namespace meshlens::ML_BACKEND
