// What one edge collapse costs, where it puts the vertex, and whether it is allowed.
#pragma once

#include "mesh/reduce/round.hpp"
#include "mesh/reduce/seams.hpp"

namespace meshlens::ML_BACKEND {

struct Placement {
  Vec3f point;
  /// Infinite when there is no place.
  float cost;
};

/// The one or two faces on an edge, as places in each end's star. An only face is there twice.
struct Wings {
  Index atA[2], atB[2];

  ML_DEVICE static Wings between(Star starA, Index a, Star starB, Index b) {
    Wings wings{{kNone, kNone}, {kNone, kNone}};
    for (Index i = 0; i < starA.size; ++i) {
      if (starA.spokes[i].has(b)) wings.atA[0] = min(wings.atA[0], i), wings.atA[1] = i;
    }
    // Both stars are in the order of the triangles, so their wings correspond.
    for (Index i = 0; i < starB.size; ++i) {
      if (starB.spokes[i].has(a)) wings.atB[0] = min(wings.atB[0], i), wings.atB[1] = i;
    }
    return wings;
  }
  ML_DEVICE bool isBorder() const { return atA[0] == atA[1]; }
};

class Rules {
 public:
  Rules(const Draft& draft, const Stars& stars, Method method)
      : stars(stars), points_(draft.points), fronts_(draft.wedges), backs_(draft.backs), method_(method) {}

  Stars stars;

  /// The cheapest place, whether or not it is allowed.
  ML_DEVICE Placement cheapest(Index a, Index b) const {
    const Vertex &first = stars.vertices[a], &second = stars.vertices[b];
    const int anchors = anchorsOf(a, b);
    if (anchors == (kStaysAtA | kStaysAtB)) return {first.point, kInfinity};
    if (anchors) return at(anchors == kStaysAtA ? first.point : second.point, first, second);
    const Vec3f edge = second.point - first.point, half = edge * 0.5f;
    if (method_ == Method::shortestEdge) return {first.point + half, squaredLength(edge)};

    const Vec3f pullA = first.quadric * half, pullB = second.quadric * half;
    const Quadric both = first.quadric + second.quadric;
    const Vec3f shift = both.solve(pullB - pullA, kDamping);
    const float costAtA = 4 * dot(half, pullB), costAtB = 4 * dot(half, pullA);
    const float least = first.quadric.at(shift + half) + second.quadric.at(shift - half);
    const float noise = kNoise * both.trace() * squaredLength(edge);
    // An end that is as good keeps the file's coordinates, and keeps corners and straight borders exact.
    const bool endServes = min(costAtA, costAtB) <= least + noise;
    const Vec3f end = costAtA <= costAtB + noise ? first.point : second.point;
    return {endServes ? end : first.point + (half + shift), max(least, 0.0f) + noise};
  }

  /// The least quadric cost along the edge itself, which takes no solving.
  ML_DEVICE static float roughCost(const Vertex& first, const Vertex& second) {
    const Vec3f edge = second.point - first.point;
    const float toA = max(second.quadric.at(edge), 0.0f), toB = max(first.quadric.at(edge), 0.0f);
    return toA / (toA + toB + 1e-37f) * toB +
           kNoise * (first.quadric.trace() + second.quadric.trace()) * squaredLength(edge);
  }

  /// The cheapest place if it is allowed. Otherwise, with `orAnother`, the best allowed end or middle.
  ML_DEVICE Placement allowed(Index a, Index b, bool orAnother) const {
    const Placement best = cheapest(a, b);
    Placement found{best.point, kInfinity};
    if (!(best.cost < kInfinity) || !keepsTopology(a, b)) return found;
    if (keepsFacing(a, b, best.point)) return best;
    if (!orAnother || anchorsOf(a, b)) return found;
    const Vertex &first = stars.vertices[a], &second = stars.vertices[b];
    for (int option = 0; option < 3; ++option) {
      const Vec3f middle = (first.point + second.point) * 0.5f;
      const Placement other = at(option == 0   ? first.point
                                 : option == 1 ? second.point
                                               : middle,
                                 first, second);
      if (other.cost < found.cost && !(other.point == best.point) && keepsFacing(a, b, other.point))
        found = other;
    }
    return found;
  }

  /// An allowed place, moved along the normal so that the enclosed volume stays as it is (Lindstrom and Turk
  /// 1998). The quadrics alone count the vanishing faces twice, which shrinks what is round.
  ML_DEVICE Vec3f keepingVolume(Index a, Index b, Vec3f point) const {
    const Vertex &first = stars.vertices[a], &second = stars.vertices[b];
    if (method_ != Method::quadric || point == first.point || point == second.point ||
        first.traits | second.traits)
      return point;
    const Vec3f normalA = normalAt(a), normalB = normalAt(b, a), normal = normalA + normalB;
    const Vec3f shift = normal * ((dot(normalA, point - first.point) + dot(normalB, point - second.point)) /
                                  squaredLength(normal));
    const bool isSlight =
        squaredLength(shift) < kMostShift * kMostShift * squaredLength(second.point - first.point);
    return isSlight && keepsFacing(a, b, point - shift) ? point - shift : point;
  }

 private:
  static constexpr int kStaysAtA = 1, kStaysAtB = 2;
  /// Draws the vertex to the middle of the edge along directions that the faces leave free. It is far above
  /// the rounding of floats, and too weak to matter where faces meet at more than about a degree.
  static constexpr float kDamping = 1e-4f;
  /// The relative rounding of a float, and so of a cost. Adding it makes flat regions give up their shortest
  /// edges first.
  static constexpr float kNoise = 1e-7f;
  /// The cosine of the most that a face may turn, 76°. It stops short of a right angle, where a face stands
  /// on edge and the next collapse would fold it.
  static constexpr float kLeastAlignment = 0.25f;
  /// A face lower than this share of its longest side is a needle, whose normal floats hold poorly. One that
  /// was already nearly so may shrink to a quarter, or the long thin faces of CAD files could never move.
  static constexpr float kNeedle = 2e-3f;
  /// The furthest that keeping the volume may move a vertex, as a share of the edge. A longer move means that
  /// the faces' normals nearly cancel, and would raise a spike.
  static constexpr float kMostShift = 0.2f;

  ML_DEVICE Placement at(Vec3f point, const Vertex& first, const Vertex& second) const {
    const float squared = squaredLength(second.point - first.point);
    if (method_ == Method::shortestEdge) return {point, squared};
    const float cost = first.quadric.at(point - first.point) + second.quadric.at(point - second.point);
    return {point, max(cost, 0.0f) + kNoise * (first.quadric.trace() + second.quadric.trace()) * squared};
  }

  /// The ends that may not move.
  ML_DEVICE int anchorsOf(Index a, Index b) const {
    const Vertex &first = stars.vertices[a], &second = stars.vertices[b];
    if (!((first.traits | second.traits) | (first.hasSeam | second.hasSeam))) return 0;
    int anchors = (first.traits & kLocked ? kStaysAtA : 0) | (second.traits & kLocked ? kStaysAtB : 0);
    if (anchors == (kStaysAtA | kStaysAtB)) return anchors;
    if (first.hasSeam | second.hasSeam) {
      const Star starA = stars[a], starB = stars[b];
      const Wings wings = Wings::between(starA, a, starB, b);
      anchors |= seamEnd(fronts_, starA, starB, wings);
      if (!backs_.empty()) anchors |= seamEnd(backs_, starA, starB, wings);
    }
    if (anchors || method_ == Method::quadric) return anchors;
    // With no quadric to hold them, borders and seams would be dragged inward.
    const bool linedA = first.traits || first.hasSeam, linedB = second.traits || second.hasSeam;
    return linedA == linedB ? 0 : linedA ? kStaysAtA : kStaysAtB;
  }

  /// Where a seam along the edge closes at one end, only that end has a value for both its sides.
  ML_DEVICE static int seamEnd(const Wedges& wedges, Star starA, Star starB, const Wings& wings) {
    const Index leftA = starA.corners[wings.atA[0]], rightA = starA.corners[wings.atA[1]];
    const Index leftB = starB.corners[wings.atB[0]], rightB = starB.corners[wings.atB[1]];
    bool openAtA = wedges.at(leftA) != wedges.at(rightA), openAtB = wedges.at(leftB) != wedges.at(rightB);
    // A seam of the texture may close along a hard edge that goes on.
    if (openAtA && openAtB) {
      openAtA = Jump(wedges, leftA, rightA).inUv > 0;
      openAtB = Jump(wedges, leftB, rightB).inUv > 0;
    }
    return openAtA == openAtB ? 0 : openAtA ? kStaysAtB : kStaysAtA;
  }

  /// The link condition (Dey, Edelsbrunner, Guha and Nekhayev 1999). At most one end is locked.
  ML_DEVICE bool keepsTopology(Index a, Index b) const {
    const Star starA = stars[a], starB = stars[b];
    const Wings wings = Wings::between(starA, a, starB, b);
    const uint8_t traitsA = stars.vertices[a].traits, traitsB = stars.vertices[b].traits;
    const Index left = starA.spokes[wings.atA[0]].otherThan(b),
                right = starA.spokes[wings.atA[1]].otherThan(b);
    if (wings.isBorder()) {
      // A face that is all that joins its ends to anything would vanish, or leave something hanging.
      const auto isLoose = [](Star star, uint8_t traits) { return star.size == 1 || traits & kLocked; };
      if (isLoose(starA, traitsA) && isLoose(starB, traitsB)) return false;
    } else if (left == right || (traitsA & (kBorder | kLocked) && traitsB & (kBorder | kLocked))) {
      return false;
    }

    bool spansA = false, spansB = false;
    for (const Spoke spoke : starB) spansB |= spoke.has(left) & spoke.has(right) & !spoke.has(a);
    const auto isShared = [&](Index vertex) {
      return vertex != b && vertex != left && vertex != right && starB.facesWith(vertex) > 0;
    };
    for (const Spoke spoke : starA) {
      if (isShared(spoke.next) || (traitsA && isShared(spoke.previous))) return false;
      spansA |= spoke.has(left) & spoke.has(right) & !spoke.has(b);
    }
    // Faces from both ends across both wings would become one: the mesh is a tetrahedron there.
    return wings.isBorder() || !(spansA && spansB);
  }

  /// The sum of the area vectors of the faces at `centre`, but for those that touch `without`.
  ML_DEVICE Vec3f normalAt(Index centre, Index without = kNone) const {
    Vec3f sum{0, 0, 0};
    for (const Spoke spoke : stars[centre]) {
      if (!spoke.has(without))
        sum += areaVector(points_[centre], points_[spoke.next], points_[spoke.previous]);
    }
    return sum;
  }

  ML_DEVICE bool keepsFacing(Index a, Index b, Vec3f point) const {
    return keepsFacingAround(a, b, point) && keepsFacingAround(b, a, point);
  }

  /// Whether moving `centre` to `point` leaves its faces, but for those it shares with `other`, much as they
  /// face, and makes no new needle.
  ML_DEVICE bool keepsFacingAround(Index centre, Index other, Vec3f point) const {
    const Vertex& vertex = stars.vertices[centre];
    if (point == vertex.point) return true;
    for (const Spoke spoke : stars[centre]) {
      if (spoke.has(other)) continue;
      const Vec3f next = points_[spoke.next], far = points_[spoke.previous] - next;
      const Vec3f oldSide = vertex.point - next, newSide = point - next;
      const Vec3f before = cross(far, oldSide), after = cross(far, newSide);
      const float oldArea = length(before), newArea = length(after);
      const float oldSpan = squaredLength(far) + squaredLength(oldSide);
      const float newSpan = squaredLength(far) + squaredLength(newSide);
      // A face a millionth as high as it is long has no normal in floats, so the vertex's stands in.
      const bool wasFlat = oldArea <= 1e-6f * oldSpan;
      if (wasFlat) {
        if (newArea > 1e-6f * newSpan && dot(after, normalAt(centre)) < 0) return false;
        continue;
      }
      if (!(dot(before, after) > kLeastAlignment * oldArea * newArea)) return false;
      if (newArea < newSpan * min(kNeedle, 0.25f * oldArea / oldSpan)) return false;
    }
    return true;
  }

  Buffer<Vec3f> points_;
  Wedges fronts_, backs_;
  Method method_;
};

}  // namespace meshlens::ML_BACKEND
