// A mesh on its way through a series of edits, and where each of its faces came from.
#pragma once

#include "mesh/edit/editor.hpp"

namespace meshlens {

struct Revision {
  struct Lineage {
    /// In the original, or kNone for a face that was added.
    Index face;
    bool flipped;
    /// It is only a piece of one of that face's triangles.
    bool cut;
  };

  MeshRef mesh;
  /// For each face. Empty while nothing has changed.
  Array<Lineage> lineage;

  /// Takes on the changes of an editor that started from `mesh`. A polygon stays one while all its triangles
  /// share their fate. New places are rounded to the mesh's precision.
  void apply(const Job& job, const Editor& editor);
  /// To double precision.
  void widen();

  Lineage lineageOf(Index face) const { return lineage.empty() ? Lineage{face} : lineage[face]; }
};

/// For a changed mesh: stored normals follow the faces that were flipped or added, vertices that are alike
/// become one, and unused ones go. `placeOf` numbers the vertices' places, with kNone where no face is.
Mesh tidied(const Job& job, const Revision& revision, const Array<Index>& placeOf);

/// The row of an attribute that holds at a corner of the mesh's triangles.
Index rowAt(const Job& job, const Mesh& mesh, Domain domain, Index corner);

}  // namespace meshlens
