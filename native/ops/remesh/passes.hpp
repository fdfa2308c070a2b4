// The passes of remeshing, and the measures of a triangle by which they all judge a change.
#pragma once

#include "ops/remesh/guide.hpp"

namespace meshlens::ML_BACKEND::remeshing {

/// Edges are split above the first share of the wanted length, and collapsed below the second. Neither then
/// undoes the other (Botsch and Kobbelt 2004).
inline constexpr float kLong = 4.0f / 3, kShort = 4.0f / 5;

/// A triangle's *quality* is the squared sine of its smallest angle. These are 25° and 15°.
inline constexpr float kFair = 0.179f, kPoor = 0.067f;
/// Its *facing* is the cosine of its angle with the input there. No change takes it below 60°, or lowers it
/// where it is below.
inline constexpr float kLeastFacing = 0.5f;

/// The share of the tolerance that a change may use up freely. The rest is kept for mending poor triangles.
inline constexpr float kSlight = 0.5f;

/// What the passes aim for. Lengths are in the frame.
struct Aim {
  float edge;
  /// How far a change may take a triangle from the input.
  float tolerance;
  /// While long triangles are cut down in stages: edges up to this long are left. Otherwise 0.
  float stage = 0;
  /// The last passes go for angles alone, and make no poor triangle worse.
  bool isFinishing = false;

  ML_DEVICE float lengthFor(const Node& a, const Node& b) const { return edge * 0.5f * (a.size + b.size); }
  ML_DEVICE float longest(const Node& a, const Node& b) const { return max(stage, kLong * lengthFor(a, b)); }
  /// The least that a change may leave of this quality. Until the end it may pass through worse shapes.
  ML_DEVICE float leastAfter(float quality) const {
    return isFinishing ? min(quality, kFair) : min(quality / 4, kPoor);
  }
};

/// A triangle's corner, with the input there.
struct Spot {
  Vec3f point, normal;
  Index home;
  /// A pinned vertex may have faces that look many ways, so its `normal` says little.
  bool isPinned;
};

ML_DEVICE inline float qualityOf(Vec3f a, Vec3f b, Vec3f c) {
  const float ab = squaredLength(b - a), bc = squaredLength(c - b), ca = squaredLength(a - c);
  return squaredLength(areaVector(a, b, c)) / (max(ab * bc, max(bc * ca, ca * ab)) + 1e-37f);
}

/// A triangle that is there, or that a change would make.
struct Facet {
  Spot a, b, c;

  ML_DEVICE float quality() const { return qualityOf(a.point, b.point, c.point); }

  ML_DEVICE float facing() const {
    const auto vote = [](const Spot& spot) { return spot.normal * (spot.isPinned ? 0.1f : 1.0f); };
    const Vec3f own = areaVector(a.point, b.point, c.point), input = vote(a) + vote(b) + vote(c);
    // One whose height is lost in rounding faces no way, and is for its quality to rule out.
    const float squared = squaredLength(own), longest = squaredLongest();
    if (squared <= longest * min(1e-12f, 1e-4f * longest)) return 1;
    return dot(own, input) / (std::sqrt(squared) * length(input) + 1e-37f);
  }

  ML_DEVICE float squaredLongest() const {
    return max(squaredLength(b.point - a.point),
               max(squaredLength(c.point - b.point), squaredLength(a.point - c.point)));
  }
};

/// A net with all that a pass needs to judge it.
struct Work {
  Net net;
  Guide guide;
  Aim aim;

  ML_DEVICE Spot spotAt(Index corner) const {
    const Index vertex = net.from(corner);
    const Node& node = net.nodes[vertex];
    if (net.roles[vertex] == Role::free) return {node.point, node.normal, node.home, false};
    // For a hub, the next corner's will do: it is in the same patch.
    const Index home = net.homeOf(net.isHub(vertex) ? nextAround(corner) : corner);
    return {node.point, guide.normals[home / 3], home, net.isFixed(vertex)};
  }
  /// The corner comes first.
  ML_DEVICE Facet facetAt(Index corner) const {
    return {spotAt(corner), spotAt(nextAround(corner)), spotAt(previousAround(corner))};
  }

  ML_DEVICE Landing project(Vec3f point, Index home) const {
    return guide.project(point, home, 2 * aim.tolerance);
  }
  ML_DEVICE Node nodeAt(Landing landing, float size) const {
    return {landing.point, size, guide.normals[landing.home / 3], landing.home};
  }
  /// From the input, of the point that is `share` of the way between two spots.
  ML_DEVICE ML_NOINLINE float gapBetween(const Spot& from, const Spot& to, float share = 0.5f) const {
    const Vec3f point = from.point + (to.point - from.point) * share;
    return length(project(point, from.isPinned ? to.home : from.home).point - point);
  }

  /// Whether the triangle passes every test, as most do. This takes no search and no division.
  ML_DEVICE bool isPlainlyGood(const Facet& f) const {
    const float ab = squaredLength(f.b.point - f.a.point), bc = squaredLength(f.c.point - f.b.point),
                ca = squaredLength(f.a.point - f.c.point), longest = max(ab, max(bc, ca));
    const Vec3f own = areaVector(f.a.point, f.b.point, f.c.point);
    const float squared = squaredLength(own), size = std::sqrt(squared);
    const float least = min(dot(f.a.normal, own), min(dot(f.b.normal, own), dot(f.c.normal, own)));
    return (squared > kFair * max(ab * bc, max(bc * ca, ca * ab))) & (least > kLeastFacing * size) &
           ((size - least) * longest <= 2 * aim.tolerance * aim.tolerance * size);
  }

  /// How far the triangle is from the input, at its middle and those of its sides. It is 0 where the normals
  /// show that it is within the tolerance.
  ML_DEVICE float errorOf(const Facet& f) const {
    const Vec3f own = normalized(areaVector(f.a.point, f.b.point, f.c.point));
    const float lean = max(squaredLength(f.a.normal - own),
                           max(squaredLength(f.b.normal - own), squaredLength(f.c.normal - own)));
    // A surface that leans by α at both ends of a chord rises by at most α / 2 of its length.
    if (lean * f.squaredLongest() <= 4 * aim.tolerance * aim.tolerance) return 0;
    const float atSides = max(gapBetween(f.a, f.b), max(gapBetween(f.b, f.c), gapBetween(f.c, f.a)));
    // On a sphere the middle is a third further than the sides, and no smooth shape has more.
    if (atSides < 0.75f * aim.tolerance) return atSides;
    Spot between = f.b.isPinned ? f.c : f.b;
    between.point = (f.b.point + f.c.point) * 0.5f;
    return max(atSides, gapBetween(f.a, between, 2.0f / 3));
  }
};

/// Halves every long edge once, and closes the gaps. Returns how many triangles it added.
size_t splitLong(Exec& exec, Work& work);
/// Returns how many edges went.
size_t collapseShort(Exec& exec, const Work& work);
/// Toward six triangles at a vertex, better angles, and the input's ridges.
void flipEdges(Exec& exec, const Work& work);
/// Moves each vertex toward the middle of its neighbours, along the input.
void relax(Exec& exec, const Work& work);
/// Lowers the sizes where triangles stray from the input or are squeezed between lines. That adds about
/// `room` triangles at most, and it takes them off `room`.
void refineSizes(Exec& exec, const Work& work, uint64_t& room);
/// The same net without gaps, in memory of its own.
Net packed(Exec& exec, const Work& work);

}  // namespace meshlens::ML_BACKEND::remeshing
