// After Attene, Falcidieno, Rossignac and Spagnuolo, "Edge-Sharpener", 2003. An edge that cuts across a
// crease is split where the tangent planes at its ends meet, and a triangle that cuts off a corner where its
// three do. Here each such point is then moved onto the level, which makes the same rule serve for smooth
// bends.
#include "mesh/adjacency.hpp"
#include "mesh/arrangement/soup.hpp"
#include "mesh/offset/level.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Each halves the edges that need it, so this many follow a bend that is a quarter of a cell in radius.
constexpr int kMostPasses = 4;
/// In lengths of its edge, how far a new point may be from it. That reaches the tip of a wedge of 37°.
constexpr float kReach = 1.5f;

struct Ends {
  Bearing a, b;

  ML_DEVICE Vec3f middle() const { return (a.point + b.point) * 0.5f; }
  /// How far each end is from the other's tangent plane.
  ML_DEVICE float gapOfA() const { return dot(b.normal, b.point - a.point); }
  ML_DEVICE float gapOfB() const { return dot(a.normal, a.point - b.point); }
  ML_DEVICE bool reaches(Vec3f point) const {
    return length(point - middle()) < kReach * length(b.point - a.point);
  }

  /// The place on both tangent planes by which the way from end to end is about the shortest.
  ML_DEVICE Vec3f crease() const {
    const float share = gapOfA() / (gapOfA() + gapOfB()), cosine = dot(a.normal, b.normal);
    if (!(share > 0.05f && share < 0.95f) || std::fabs(cosine) > 0.995f) return middle();
    const float toA = share * gapOfB(), toB = (1 - share) * gapOfA();
    const Vec3f point =
        a.point + (b.point - a.point) * share +
        (a.normal * (toA - cosine * toB) + b.normal * (toB - cosine * toA)) / (1 - cosine * cosine);
    return reaches(point) ? point : middle();
  }
};

/// A skin, and the new vertices that are proposed for it.
struct Splits {
  Skin skin;
  Edges edges;
  /// The skin's, and then the new ones.
  Buffer<Bearing> vertices;
  /// For each edge and each triangle, its new vertex, or kNone.
  Buffer<Index> onEdge, inTriangle;

  ML_DEVICE Ends endsOf(size_t edge) const {
    const Index half = edges[edge][0];
    return {skin.vertices[vertexAt(skin.triangles, half)],
            skin.vertices[vertexAt(skin.triangles, nextAround(half))]};
  }
  ML_DEVICE Triangle onSidesOf(size_t t) const {
    return {onEdge[edges.edgeOf[3 * t]], onEdge[edges.edgeOf[3 * t + 1]], onEdge[edges.edgeOf[3 * t + 2]]};
  }
  ML_DEVICE bool facesOut(Triangle t) const {
    const Bearing a = vertices[t.x], b = vertices[t.y], c = vertices[t.z];
    return dot(areaVector(a.point, b.point, c.point), a.normal + b.normal + c.normal) > 0;
  }

  /// Calls visit(piece) for each triangle that takes the place of `t`.
  template <class Visit>
  ML_DEVICE void forEachPiece(size_t t, const Visit& visit) const {
    Triangle v = skin.triangles[t], on = onSidesOf(t);
    const int count = (on.x != kNone) + (on.y != kNone) + (on.z != kNone);
    if (count == 0) return visit(v);
    // The first side is split, and the last only if all are.
    while (count < 3 && (on.x == kNone || on.z != kNone)) v = {v.y, v.z, v.x}, on = {on.y, on.z, on.x};
    if (count == 1) {
      visit({v.x, on.x, v.z}), visit({on.x, v.y, v.z});
    } else if (count == 2) {
      visit({on.x, v.y, on.y});
      const auto between = [&](Index a, Index b) {
        return squaredLength(vertices[a].point - vertices[b].point);
      };
      if (between(v.x, on.y) < between(on.x, v.z))
        visit({v.x, on.x, on.y}), visit({v.x, on.y, v.z});
      else
        visit({v.x, on.x, v.z}), visit({on.x, on.y, v.z});
    } else {
      for (int k = 0; k < 3; ++k) {
        visit({v[k], on[k], on[previousCorner(k)]});
        if (inTriangle[t] != kNone) visit({on[k], on[nextCorner(k)], inTriangle[t]});
      }
      if (inTriangle[t] == kNone) visit(on);
    }
  }
};

/// Steps along the normals, for as long as that is needed and a few times at most.
Buffer<Bearing> movedOnto(Exec& exec, const Level& level, const Buffer<Vec3f>& points, float tolerance) {
  const Buffer<Bearing> bearings = level.bearingsAt(exec, points);
  for (int step = 0; step < 3; ++step) {
    const Buffer<Index> off = exec.select(
        bearings.size(), [=] ML_DEVICE(size_t i) { return std::fabs(bearings[i].height) > tolerance / 8; });
    const Buffer<Bearing> moved =
        level.bearingsAt(exec, exec.tabulate<Vec3f>(off.size(), [=] ML_DEVICE(size_t i) {
          const Bearing from = bearings[off[i]];
          return from.point - from.normal * from.height;
        }));
    exec.forEach(off.size(), [=] ML_DEVICE(size_t i) { bearings[off[i]] = moved[i]; });
  }
  return bearings;
}

/// Returns the new vertices.
Buffer<Bearing> proposeOnEdges(Exec& exec, const Level& level, const Splits& splits, float tolerance) {
  // An edge's middle is at most half as far from the level as its ends are from each other's planes.
  const Buffer<Index> bent = exec.select(splits.onEdge.size(), [=] ML_DEVICE(size_t edge) {
    const Ends ends = splits.endsOf(edge);
    return max(std::fabs(ends.gapOfA()), std::fabs(ends.gapOfB())) > 2 * tolerance;
  });
  const Buffer<Bearing> middles = level.bearingsAt(
      exec,
      exec.tabulate<Vec3f>(bent.size(), [=] ML_DEVICE(size_t i) { return splits.endsOf(bent[i]).middle(); }));
  const Buffer<Index> astray = exec.gather(bent, exec.select(bent.size(), [=] ML_DEVICE(size_t i) {
    return std::fabs(middles[i].height) > tolerance;
  }));
  const Buffer<Bearing> added =
      movedOnto(exec, level,
                exec.tabulate<Vec3f>(astray.size(),
                                     [=] ML_DEVICE(size_t i) { return splits.endsOf(astray[i]).crease(); }),
                tolerance);
  exec.forEach(astray.size(), [=] ML_DEVICE(size_t i) {
    const Ends ends = splits.endsOf(astray[i]);
    if (std::fabs(added[i].height) < tolerance && ends.reaches(added[i].point))
      splits.onEdge[astray[i]] = splits.vertices.size() + i;
    // On a crease the normal is that of either side, by chance.
    const Vec3f between = normalized(ends.a.normal + ends.b.normal);
    if (dot(added[i].normal, between) < 0.9f) added[i].normal = between;
  });
  return added;
}

/// Where the tangent planes at a triangle's vertices meet. Its middle, where they hardly do.
ML_DEVICE Vec3f cornerOver(const Skin& skin, size_t t) {
  const Triangle v = skin.triangles[t];
  const Bearing a = skin.vertices[v.x], b = skin.vertices[v.y], c = skin.vertices[v.z];
  const float volume = dot(a.normal, cross(b.normal, c.normal));
  const Vec3f corner = a.point + (cross(c.normal, a.normal) * dot(b.normal, b.point - a.point) +
                                  cross(a.normal, b.normal) * dot(c.normal, c.point - a.point)) /
                                     volume;
  const bool isNear = Ends{a, b}.reaches(corner) || Ends{b, c}.reaches(corner) || Ends{c, a}.reaches(corner);
  return std::fabs(volume) > 0.2f && isNear ? corner : (a.point + b.point + c.point) / 3.0f;
}

Buffer<Bearing> proposeInTriangles(Exec& exec, const Level& level, const Splits& splits, float tolerance) {
  const Buffer<Index> ringed = exec.select(splits.inTriangle.size(), [=] ML_DEVICE(size_t t) {
    return largestComponent(splits.onSidesOf(t)) != kNone;
  });
  const Buffer<Bearing> added = level.bearingsAt(
      exec, exec.tabulate<Vec3f>(ringed.size(),
                                 [=] ML_DEVICE(size_t i) { return cornerOver(splits.skin, ringed[i]); }));
  exec.forEach(ringed.size(), [=] ML_DEVICE(size_t i) {
    const Triangle v = splits.skin.triangles[ringed[i]];
    added[i].normal =
        normalized(splits.vertices[v.x].normal + splits.vertices[v.y].normal + splits.vertices[v.z].normal);
    if (std::fabs(added[i].height) < tolerance) splits.inTriangle[ringed[i]] = splits.vertices.size() + i;
  });
  return added;
}

/// Takes back the splits that would fold a piece over. That changes the neighbours' pieces, so it is
/// repeated.
void withdrawFolds(Exec& exec, const Splits& splits) {
  for (int round = 0; round < 8; ++round) {
    const Buffer<Index> folded = exec.select(splits.inTriangle.size(), [=] ML_DEVICE(size_t t) {
      if (splits.onSidesOf(t) == Triangle{kNone, kNone, kNone}) return false;
      bool folds = false;
      splits.forEachPiece(t, [&](Triangle piece) { folds |= !splits.facesOut(piece); });
      return folds;
    });
    if (folded.empty()) return;
    exec.forEach(folded.size(), [=] ML_DEVICE(size_t i) {
      const Index t = folded[i];
      for (int k = 0; k < 3 && splits.inTriangle[t] == kNone; ++k)
        storeRelaxed(splits.onEdge[splits.edges.edgeOf[3 * t + k]], kNone);
      splits.inTriangle[t] = kNone;
    });
  }
}

Buffer<Triangle> piecesOf(Exec& exec, const Splits& splits) {
  const Buffer<Index> starts = exec.offsets(splits.inTriangle.size(), [=] ML_DEVICE(size_t t) {
    Index count = 0;
    splits.forEachPiece(t, [&](Triangle) { ++count; });
    return count;
  });
  const Buffer<Triangle> pieces(exec.last(starts));
  exec.forEach(splits.inTriangle.size(), [=] ML_DEVICE(size_t t) {
    Index at = starts[t];
    splits.forEachPiece(t, [&](Triangle piece) { pieces[at++] = piece; });
  });
  return pieces;
}

}  // namespace

Skin sharpened(Exec& exec, const Level& level, Skin skin, float tolerance) {
  for (int pass = 0; pass < kMostPasses; ++pass) {
    exec.job.progress("Sharpening", static_cast<double>(pass) / kMostPasses);
    const Edges edges = Edges::of(exec, skin.triangles, skin.vertices.size());
    Splits splits{skin, edges, skin.vertices, exec.filled(edges.size(), kNone),
                  exec.filled(skin.triangles.size(), kNone)};
    splits.vertices = concatenated(exec, skin.vertices, proposeOnEdges(exec, level, splits, tolerance));
    splits.vertices = concatenated(exec, splits.vertices, proposeInTriangles(exec, level, splits, tolerance));
    withdrawFolds(exec, splits);
    const Buffer<Triangle> pieces = piecesOf(exec, splits);
    if (pieces.size() == skin.triangles.size()) break;
    skin = {splits.vertices, pieces};
  }
  return skin;
}

}  // namespace meshlens::ML_BACKEND
