// A *patch* is pieces and calm triangles that are joined across edges with just two of them. The winding
// numbers are the same all along each of its sides, so one ray decides for the whole of it.
#include "mesh/arrangement/choose.hpp"

#include "exec/threads.hpp"
#include "mesh/adjacency.hpp"
#include "mesh/arrangement/rays.hpp"
#include "mesh/components.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/same_place.hpp"

namespace meshlens::ML_BACKEND {
namespace {

ML_SHARED Triangle turnedOver(Triangle t) { return {t.x, t.z, t.y}; }

/// The suspects as cutting takes them: the first of several alike stands for all, and faces the way that most
/// do.
struct Faces {
  Buffer<Triangle> corners;
  Buffer<Winding> steps;
  Buffer<uint8_t> turned;
};

Faces facesOf(Exec& exec, const Soup& soup, const Excerpt& suspects, Index firstOfSecond) {
  if (!suspects.mesh) return {};
  const Buffer<Triangle> triangles = derive<Surface>(exec, *suspects.mesh).triangles;
  const Redundancy& redundancy = derive<Redundancy>(exec, *suspects.mesh);
  const Buffer<Index> triangleOf = suspects.triangleOf;
  const Buffer<uint32_t> sums = exec.zeroed<uint32_t>(2 * triangles.size());
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    if (redundancy.degenerate[t]) return;
    const auto rises = [](Triangle v) { return (v.x < v.y) + (v.y < v.z) + (v.z < v.x); };
    const Index first = redundancy.original[t];
    fetchAdd(sums[2 * first + (soup.origin(triangleOf[t]) >= firstOfSecond)],
             rises(triangles[t]) == rises(triangles[first]) ? 1 : -1);
  });
  const Faces faces{Buffer<Triangle>(triangles.size()), sums.as<Winding>(),
                    Buffer<uint8_t>(triangles.size())};
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    faces.turned[t] = faces.steps[t].sign() < 0;
    faces.corners[t] = faces.turned[t] ? turnedOver(triangles[t]) : triangles[t];
    faces.steps[t] = faces.steps[t] * faces.steps[t].sign();
  });
  return faces;
}

/// The pieces over rounded points, of which those at one place are one. An edge may then stand for several of
/// the exact ones, but that only makes more patches.
struct Rounded {
  /// The suspects', and then one for each site.
  Buffer<Vec3d> points;
  Buffer<Piece> pieces;
};

Rounded roundedOf(Exec& exec, const Excerpt& suspects, const Array<CutSite>& sites,
                  const Array<Piece>& exactPieces, Precision precision) {
  const Array<Vec3d> places(sites.size());
  for (size_t i = 0; i < sites.size(); ++i) places[i] = precision.rounded(sites[i].floor);
  const Buffer<Vec3d> points = concatenated(exec, exec.upload(suspects.points), exec.upload(places));
  const Buffer<Piece> pieces = exec.upload(exactPieces);
  if (sites.empty()) return {points, pieces};
  const Buffer<Index> first = firstAtSamePlace(exec, {{}, points, {}});
  return {points, exec.tabulate<Piece>(pieces.size(), [=] ML_DEVICE(size_t i) {
            const auto [v, parent, step] = pieces[i];
            return Piece{{first[v.x], first[v.y], first[v.z]}, parent, step};
          })};
}

struct Patches {
  /// For each piece, and then for each of the soup's triangles: kNone for the suspects.
  Buffer<Index> ofPiece, ofTriangle;
  /// For each patch its first piece, or past those its first triangle.
  Buffer<Index> leaders;
};

void joinAcrossEdges(Exec& exec, const DisjointSets& sets, const Rounded& rounded) {
  const Buffer<Piece> pieces = rounded.pieces;
  const auto endsOf = [=] ML_DEVICE(size_t half) {
    const Index from = pieces[half / 3].corners[half % 3],
                to = pieces[half / 3].corners[nextCorner(half % 3)];
    return Vec2<Index>{min(from, to), max(from, to)};
  };
  const int bits = bitsFor(rounded.points.size());
  Buffer<uint64_t> sortedKeys = exec.tabulate<uint64_t>(3 * pieces.size(), [=] ML_DEVICE(size_t half) {
    return uint64_t{endsOf(half).x} << bits | endsOf(half).y;
  });
  Buffer<Index> owners =
      exec.tabulate<Index>(sortedKeys.size(), [] ML_DEVICE(size_t half) { return half / 3; });
  exec.sortPairs(sortedKeys, owners, 2 * bits);
  exec.forEach(owners.size(), [=] ML_DEVICE(size_t i) {
    const auto isSame = [&](size_t other) {
      return other < sortedKeys.size() && sortedKeys[other] == sortedKeys[i];
    };
    if (isSame(i + 1) && !isSame(i + 2) && !isSame(i - 1)) sets.unite(owners[i], owners[i + 1]);
  });
}

// The sets are of the pieces and then the points. All that touches a calm point is in one patch.
Patches patchesOf(Exec& exec, const Soup& soup, const Audit& audit, const Rounded& rounded,
                  const Buffer<Piece>& exact) {
  const Index pieceCount = exact.size();
  const Buffer<Index> pointOf = audit.suspects.pointOf, suspects = audit.suspects.triangleOf;
  const Buffer<uint8_t> calm = audit.calm;
  const DisjointSets sets = DisjointSets::of(exec, pieceCount + soup.points.size());
  joinAcrossEdges(exec, sets, rounded);
  const Buffer<Index> ofTriangle = exec.zeroed<Index>(soup.size());
  exec.forEach(suspects.size(), [=] ML_DEVICE(size_t i) { ofTriangle[suspects[i]] = kNone; });
  exec.forEach(soup.size(), [=] ML_DEVICE(size_t t) {
    if (ofTriangle[t] == kNone) return;
    const Triangle v = soup.triangles[t];
    sets.unite(pieceCount + v.x, pieceCount + v.y);
    sets.unite(pieceCount + v.x, pieceCount + v.z);
  });
  exec.forEach(pieceCount, [=] ML_DEVICE(size_t i) {
    for (int k = 0; k < 3; ++k) {
      const Index point = exact[i].corners[k];
      if (point < pointOf.size() && calm[pointOf[point]]) sets.unite(i, pieceCount + pointOf[point]);
    }
  });

  const Buffer<Index> leaderAt = exec.tabulate<Index>(
      sets.parents.size(), [=] ML_DEVICE(size_t i) { return i < pieceCount && sets.isRoot(i) ? i : kNone; });
  exec.forEach(soup.size(), [=] ML_DEVICE(size_t t) {
    if (ofTriangle[t] == kNone) return;
    ofTriangle[t] = sets.find(pieceCount + soup.triangles[t].x);
    if (pieceCount + t < loadRelaxed(leaderAt[ofTriangle[t]]))
      fetchMin(leaderAt[ofTriangle[t]], pieceCount + t);
  });
  const Buffer<Index> roots =
      exec.select(leaderAt.size(), [=] ML_DEVICE(size_t i) { return leaderAt[i] != kNone; });
  const Buffer<Index> leaders = exec.gather(leaderAt, roots), numberAt = leaderAt;
  exec.forEach(roots.size(), [=] ML_DEVICE(size_t patch) { numberAt[roots[patch]] = patch; });
  exec.forEach(soup.size(), [=] ML_DEVICE(size_t t) {
    if (ofTriangle[t] != kNone) ofTriangle[t] = numberAt[ofTriangle[t]];
  });
  return {exec.tabulate<Index>(pieceCount, [=] ML_DEVICE(size_t i) { return numberAt[sets.find(i)]; }),
          ofTriangle, leaders};
}

/// The soup's triangle under a patch's leader.
struct Home {
  /// Facing as the leader does.
  Triangle3d face;
  Winding step;
  Index triangle;
  Padding<4> padding = {};
};

/// Each axis that has a ray costs a pass over the soup, so one is preferred wherever the face is not steep.
int rayAxisFor(const Triangle3d& face) {
  const bool facesZ =
      NearSigns{0}.turn(seenAlong(2, face.a), seenAlong(2, face.b), seenAlong(2, face.c)) != 0;
  return facesZ && std::fabs(normalized(face.areaVector()).z) > 0.01 ? 2
                                                                     : axisWithArea(face.a, face.b, face.c);
}

/// For each patch: 1 to keep it, −1 to keep it turned over, or 0.
Array<int8_t> judge(Exec& exec, const Soup& soup, const Excerpt& suspects, const Faces& faces,
                    const Array<CutSite>& sites, const Array<Piece>& pieces, const Rounded& rounded,
                    const Buffer<Index>& leaders, Rule rule) {
  const Buffer<Index> triangleOf = suspects.triangleOf;
  const Array<Home> homes = exec.download(exec.tabulate<Home>(leaders.size(), [=] ML_DEVICE(size_t patch) {
    if (leaders[patch] >= rounded.pieces.size()) {
      const Index t = leaders[patch] - rounded.pieces.size();
      return Home{soup.corners(t), soup.origin(t) < rule.firstOfSecond ? Winding{1, 0} : Winding{0, 1}, t};
    }
    const Piece piece = rounded.pieces[leaders[patch]];
    const Triangle v = faces.corners[piece.parent];
    return Home{{rounded.points[v.x], rounded.points[v.y], rounded.points[v.z]},
                piece.step,
                triangleOf[piece.parent]};
  }));
  const Array<Index> leaderOf = exec.download(leaders);
  const Points points = suspects.points;
  const auto cornerOf = [&](Index patch, int k) -> CutSite {
    if (leaderOf[patch] >= pieces.size()) return {homes[patch].face[k], 7, {}};
    const Index corner = pieces[leaderOf[patch]].corners[k];
    return corner < points.size() ? CutSite::at(points, corner) : sites[corner - points.size()];
  };

  const Array<AxisRay> rays(homes.size());
  for (Index patch = 0; patch < homes.size(); ++patch) {
    const Triangle3d face = homes[patch].face;
    rays[patch] = {(cornerOf(patch, 0).floor + cornerOf(patch, 1).floor + cornerOf(patch, 2).floor) / 3.0,
                   rayAxisFor(face), homes[patch].triangle};
  }
  const std::vector<Winding> above = windingsAlong(exec, soup, rule.firstOfSecond, rays, {points, cornerOf});

  const Array<int8_t> verdicts(homes.size());
  for (Index patch = 0; patch < homes.size(); ++patch) {
    const auto [face, step, triangle, padding] = homes[patch];
    const int axis = rays[patch].axis;
    const bool facesUp =
        exactTurn(seenAlong(axis, face.a), seenAlong(axis, face.b), seenAlong(axis, face.c)) > 0;
    const Winding front = facesUp ? above[patch] : above[patch] + step * -1;
    verdicts[patch] = rule.holds(front + step) - rule.holds(front);
  }
  return verdicts;
}

}  // namespace

Soup boundaryOf(Exec& exec, const Soup& soup, const Audit& audit, Rule rule, Precision precision) {
  const Excerpt& suspects = audit.suspects;
  const Faces faces = facesOf(exec, soup, suspects, rule.firstOfSecond);
  const auto [sites, pieces] = cutAlongCrossings(exec.job, suspects.points, exec.download(faces.corners),
                                                 exec.download(faces.steps), audit.crossings);
  const Rounded rounded = roundedOf(exec, suspects, sites, pieces, precision);
  const Patches patches = patchesOf(exec, soup, audit, rounded, exec.upload(pieces));
  const Array<int8_t> judged =
      judge(exec, soup, suspects, faces, sites, pieces, rounded, patches.leaders, rule);
  const Buffer<int8_t> verdicts = exec.upload(judged);

  const Buffer<Index> keptPieces = exec.select(rounded.pieces.size(), [=] ML_DEVICE(size_t i) {
    return verdicts[patches.ofPiece[i]] != 0 && !repeatsVertex(rounded.pieces[i].corners);
  });
  const Buffer<Successor> successors = exec.tabulate<Successor>(keptPieces.size(), [=] ML_DEVICE(size_t i) {
    const Piece piece = rounded.pieces[keptPieces[i]];
    const bool turns = verdicts[patches.ofPiece[keptPieces[i]]] < 0;
    return Successor{turns ? turnedOver(piece.corners) : piece.corners,
                     piece.parent | (turns != (faces.turned[piece.parent] != 0) ? Successor::kTurned : 0)};
  });
  const auto verdictOn = [=] ML_DEVICE(size_t t) -> int {
    return patches.ofTriangle[t] == kNone ? 0 : verdicts[patches.ofTriangle[t]];
  };
  Soup facing = soup;
  if (std::ranges::count(judged, -1) > 0) {
    facing.triangles = exec.tabulate<Triangle>(soup.size(), [=] ML_DEVICE(size_t t) {
      return verdictOn(t) < 0 ? turnedOver(soup.triangles[t]) : soup.triangles[t];
    });
    facing.origins = exec.tabulate<Index>(soup.size(), [=] ML_DEVICE(size_t t) {
      return soup.origins[t] ^ (verdictOn(t) < 0 ? Successor::kTurned : 0);
    });
  }
  return replaced(exec, facing, suspects, successors,
                  rounded.points.slice(suspects.points.size(), sites.size()),
                  exec.tabulate<uint8_t>(soup.size(), [=] ML_DEVICE(size_t t) { return verdictOn(t) != 0; }));
}

}  // namespace meshlens::ML_BACKEND
