// Between the back end's view of a mesh and the host's editor.
#pragma once

#include "mesh/edit/revision.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Its points and triangles are numbered as the Surface's, and its places are in the file's coordinates.
inline Editor editorOf(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  return Editor(mesh.positions, exec.download(surface.triangles), exec.download(surface.fileVertex));
}

/// Drops or turns over the triangles that pass, and counts them.
template <class Predicate>
uint64_t editTriangles(Exec& exec, Revision& revision, Fate fate, Predicate passes) {
  const Array<Index> chosen = exec.download(exec.select(revision.mesh->triangleCount(), passes));
  if (chosen.empty()) return 0;
  Editor editor = editorOf(exec, *revision.mesh);
  for (const Index t : chosen) fate == Fate::drop ? editor.drop(t) : editor.turnOver(t);
  revision.apply(exec.job, editor);
  return chosen.size();
}

/// The revision's mesh, tidied if it has changed.
inline MeshRef resultOf(Exec& exec, const Revision& revision) {
  if (revision.lineage.empty()) return revision.mesh;
  return share(tidied(exec.job, revision, exec.download(derive<Surface>(exec, *revision.mesh).weldedVertex)));
}

}  // namespace meshlens::ML_BACKEND
