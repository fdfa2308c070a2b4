// Quadrics are memoryless (Lindstrom and Turk 1998): each round takes them from the current faces.
#include "mesh/reduce/stars.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// What it costs to move a border or a seam sideways, where 1 is the cost of moving a square face on that
/// edge as far. A border weighs more because it shows as an outline.
constexpr float kBorderWeight = 2, kSeamWeight = 1;
/// What it costs to slide a texture along the surface, where 1 is the cost of moving the surface as far. It
/// is less, so that the shape comes first.
constexpr float kUvWeight = 0.25f;
/// A change of 1 in a colour channel counts as a move by √(this × a face's area), about a tenth of an edge.
/// So colour decides only where the shape does not.
constexpr float kColourWeight = 0.02f;
/// A step in colour whose square is this, about a third of one channel, is a plain edge to the eye and counts
/// as a whole seam.
constexpr float kSeamColourStep = 0.1f;

ML_DEVICE bool isOrientedDisc(Star star) {
  Index at = 0;
  for (Index steps = 1; steps <= star.size; ++steps) {
    at = star.arrivingFrom(star.spokes[at].next);
    if (at == star.size) return false;
    if (at == 0) return steps == star.size && steps > 2;
  }
  return false;
}

ML_DEVICE uint8_t traitsOf(Star star) {
  if (isOrientedDisc(star)) return 0;
  Index first = 0, entry = star.spokes[0].next;
  bool border = false;
  for (Index i = 0; i < 2 * star.size; ++i) {
    const Index neighbour = i % 2 ? star.spokes[i / 2].previous : star.spokes[i / 2].next;
    const Index faces = star.facesWith(neighbour);
    if (faces > 2) return kLocked | kUnpaired;
    if (faces == 1) border = true, first = i / 2, entry = neighbour;
  }
  // One fan must hold every face, whichever way they turn.
  Index walked = 0;
  for (Index at = first; at < star.size && (walked == 0 || at != first); ++walked) {
    entry = star.spokes[at].otherThan(entry);
    const Index from = at;
    for (at = 0; at < star.size && (at == from || !star.spokes[at].has(entry));) ++at;
  }
  if (walked < star.size || (!border && star.size < 3)) return kLocked | kUnpaired;
  return border ? kBorder | kUnpaired : kUnpaired;
}

/// A face's two sides from the centre of a star.
struct Sides {
  Vec3f out, back;

  ML_DEVICE Sides(const Draft& draft, Vec3f centre, Spoke spoke)
      : out(draft.points[spoke.next] - centre), back(draft.points[spoke.previous] - centre) {}
  ML_DEVICE Vec3f normal() const { return cross(out, back); }
};

/// The plane through a side, upright on its face, weighted by the side's squared length.
ML_DEVICE void addWall(Quadric& quadric, Vec3f side, Vec3f normal, float weight) {
  quadric.add(cross(side, normalized(normal)), weight);
}

ML_DEVICE void addBorders(Vertex& vertex, const Draft& draft, Star star) {
  for (const Spoke spoke : star) {
    bool outPaired = false, backPaired = false;
    for (const Spoke other : star) {
      outPaired |= other.previous == spoke.next;
      backPaired |= other.next == spoke.previous;
    }
    const Sides sides(draft, vertex.point, spoke);
    if (!outPaired) addWall(vertex.quadric, sides.out, sides.normal(), kBorderWeight);
    if (!backPaired) addWall(vertex.quadric, sides.back, sides.normal(), kBorderWeight);
  }
}

/// From 0 to 1. Normals do not count: where they break, so does the shape, unless every face is shaded flat.
ML_DEVICE float seamBetween(const Wedges& wedges, Index corner, Index other) {
  if (wedges.regionAt(corner) != wedges.regionAt(other)) return 1;
  const float *mine = wedges.valuesOf(wedges.at(corner)), *theirs = wedges.valuesOf(wedges.at(other));
  float step = 0;
  for (int channel = 0; channel < wedges.colourEnd; ++channel) {
    const float difference = mine[channel] - theirs[channel];
    // Less is the rounding of values that were blended.
    if (!(std::fabs(difference) > 1e-6f)) continue;
    if (channel < wedges.uvEnd) return 1;
    step += difference * difference;
  }
  return min(step / kSeamColourStep, 1.0f);
}

ML_DEVICE void addSeams(Vertex& vertex, const Draft& draft, Star star) {
  for (Index i = 0; i < star.size; ++i) {
    const Index across = star.arrivingFrom(star.spokes[i].next);
    if (across == star.size) continue;
    const float weight = kSeamWeight * seamBetween(draft.wedges, star.corners[i], star.corners[across]);
    if (weight == 0) continue;
    const Sides sides(draft, vertex.point, star.spokes[i]);
    addWall(vertex.quadric, sides.out, sides.normal(), weight);
    addWall(vertex.quadric, sides.out, Sides(draft, vertex.point, star.spokes[across]).normal(), weight);
  }
}

/// Calls visit(area, channel, gradient) for each face of a wedge, and each of `Count` channels from `first`.
template <int Count, class Visit>
ML_DEVICE void forEachGradient(const Draft& draft, Vec3f centre, Star star, Index wedge, int first,
                               const Visit& visit) {
  const Wedges& wedges = draft.wedges;
  const float* here = wedges.valuesOf(wedge) + first;
  for (Index i = 0; i < star.size; ++i) {
    const Index corner = star.corners[i];
    if (wedges.at(corner) != wedge) continue;
    const Sides sides(draft, centre, star.spokes[i]);
    const Vec3f normal = sides.normal();
    const float squared = squaredLength(normal);
    // Where the two sides are within a thousandth of a radian, the gradient is mostly rounding.
    if (!(squared > 1e-6f * squaredLength(sides.out) * squaredLength(sides.back) + 1e-35f)) continue;
    const Vec3f dual = normal * (1 / squared);
    const Vec3f towardNext = cross(sides.back, dual), towardPrevious = cross(dual, sides.out);
    const float* next = wedges.valuesOf(wedges.at(nextAround(corner))) + first;
    const float* previous = wedges.valuesOf(wedges.at(previousAround(corner))) + first;
    const float area = std::sqrt(squared) / 2;
    for (int k = 0; k < Count; ++k)
      visit(area, k, towardNext * (next[k] - here[k]) + towardPrevious * (previous[k] - here[k]));
  }
}

/// Hoppe's 1999 attribute quadric, with the new value eliminated: what is left is the spread of the faces'
/// gradients, which is zero where the values run linearly.
template <bool IsUv>
ML_DEVICE void addKinks(Vertex& vertex, const Draft& draft, Star star, Index wedge) {
  constexpr int kCount = IsUv ? 2 : 3;
  const int first = IsUv ? 0 : draft.wedges.uvEnd;
  Vec3f sums[kCount] = {};
  float total = 0, steepness = 0;
  forEachGradient<kCount>(draft, vertex.point, star, wedge, first, [&](float area, int k, Vec3f gradient) {
    sums[k] += gradient * area;
    total += k == 0 ? area : 0;
    steepness += area * squaredLength(gradient);
  });
  // Outside this range the weights below would overflow a float.
  if (!(steepness > 1e-30f && steepness < 1e30f)) return;
  const float weight = IsUv ? kUvWeight * kCount * total / steepness : kColourWeight * total / star.size;
  const float share = 1 / total;
  forEachGradient<kCount>(draft, vertex.point, star, wedge, first, [&](float area, int k, Vec3f gradient) {
    vertex.quadric.add(gradient - sums[k] * share, area * weight);
  });
}

ML_DEVICE void addAttributes(Vertex& vertex, const Draft& draft, Star star) {
  const Wedges& wedges = draft.wedges;
  bool partsRegions = false;
  for (Index i = 0; i < star.size; ++i) {
    partsRegions |= wedges.regionAt(star.corners[i]) != wedges.regionAt(star.corners[0]);
    const Index wedge = wedges.at(star.corners[i]);
    Index first = 0;
    while (wedges.at(star.corners[first]) != wedge) ++first;
    if (first < i) continue;
    vertex.hasSeam = i > 0;
    if (wedges.uvEnd > 0) addKinks<true>(vertex, draft, star, wedge);
    if (wedges.colourEnd > wedges.uvEnd) addKinks<false>(vertex, draft, star, wedge);
  }
  if (vertex.hasSeam || partsRegions) addSeams(vertex, draft, star);
}

/// What a vertex needs of a face, in one place.
struct alignas(32) Facet {
  /// As long as the root of the area.
  Vec3f normal;
  /// Its vertices, and the first two again.
  Index around[5];
};

template <bool HasWedges>
void examine(Exec& exec, const Draft& draft, const Stars& stars) {
  const Buffer<Facet> facets = exec.tabulate<Facet>(draft.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Vec3f normal = draft.corners(t).areaVector();
    const Triangle v = draft.triangles[t];
    return Facet{normal * (1 / std::sqrt(2 * length(normal) + 1e-30f)), {v.x, v.y, v.z, v.x, v.y}};
  });
  exec.forEach(draft.points.size(), [=] ML_DEVICE(size_t v) {
    const Star star = stars[v];
    Vertex vertex{
        draft.points[v], draft.traits[v], star.size == 0 || star.size > Stars::kMostFaces, false, {}};
    if (!vertex.isHub) {
      Spoke* spokes = &stars.spokes[stars.corners.starts[v]];
      Quadric quadric;
      for (Index i = 0; i < star.size; ++i) {
        const Index corner = star.corners[i];
        const Facet& facet = facets[corner / 3];
        spokes[i] = {facet.around[corner % 3 + 1], facet.around[corner % 3 + 2]};
        quadric.add(facet.normal, 1);
      }
      vertex.quadric = quadric;
      if (vertex.traits & kUnexamined) draft.traits[v] = vertex.traits = traitsOf(star);
      if (vertex.traits & kUnpaired) addBorders(vertex, draft, star);
      if (HasWedges) addAttributes(vertex, draft, star);
    }
    stars.vertices[v] = vertex;
  });
}

}  // namespace

Stars Stars::of(Exec& exec, const Draft& draft) {
  const Stars stars{exec.group(draft.triangles.as<Index>(), draft.points.size()),
                    Buffer<Spoke>(3 * draft.triangles.size()), Buffer<Vertex>(draft.points.size())};
  (draft.wedges.empty() ? examine<false> : examine<true>)(exec, draft, stars);
  return stars;
}

}  // namespace meshlens::ML_BACKEND
