// What a step of a repair changes, and how that carries to the mesh's polygons and attributes.
#pragma once

#include "mesh/mesh.hpp"

namespace meshlens {

enum class Fate : uint8_t { keep, flip, drop };

/// A corner is given as 3t + k for triangle t's vertex k, and numbers past those give the sites.
struct Edit {
  /// A new vertex, with values between those at two corners or earlier sites.
  struct Site {
    Vec3d position;
    Index from, to;
    float share = 0;
    /// Where given, the texture coordinates are this corner's.
    Index uvFrom = kNone;
  };
  /// It takes the donor's part and material. Where the donor is dropped, it is a piece of it.
  struct Addition {
    Triangle corners;
    Index donor;
  };
  struct Move {
    Index corner, site;
  };

  explicit Edit(const Mesh& mesh) : firstSite(3 * mesh.triangleCount()) {}

  Index firstSite;
  /// For each triangle. Empty keeps them all.
  Array<Fate> fates;
  std::vector<Site> sites;
  std::vector<Addition> additions;
  std::vector<Move> moves;
  /// A polygon with a corner that moves becomes its triangles, which may then go different ways.
  bool cutsWhatMoves = false;
  /// Of whatever the step counts. With zero, the edit changes nothing.
  uint64_t count = 0;

  Index add(Site site) {
    sites.push_back(site);
    return firstSite + sites.size() - 1;
  }
  void move(Index corner, Vec3d position) { moves.push_back({corner, add({position, corner, corner})}); }
};

/// A mesh on its way through the steps. A polygon stays one while all its triangles share their fate.
struct Revision {
  struct Lineage {
    /// In the original, or kNone for a face that was added.
    Index face;
    bool flipped;
  };

  MeshRef mesh;
  /// For each face. Empty while nothing has changed.
  Array<Lineage> lineage;

  /// Returns the edit's count.
  uint64_t apply(const Job& job, const Edit& edit);
};

/// For a changed mesh: stored normals follow the faces that were flipped or added, vertices that are alike
/// become one, and unused ones go. `placeOf` numbers the vertices' places, with kNone where no face is.
Mesh tidied(const Job& job, const Revision& revision, const Array<Index>& placeOf);

/// The row of an attribute that holds at a corner of the mesh's triangles.
Index rowAt(const Job& job, const Mesh& mesh, Domain domain, Index corner);

}  // namespace meshlens
