// What it costs to move a vertex where the values on its faces do not run linearly: Hoppe's 1999 attribute
// quadric, with the new value eliminated. What is left is the spread of the faces' gradients.
#pragma once

#include "mesh/reduce/stars.hpp"

namespace meshlens::ML_BACKEND {

/// A face's two sides from the centre of a star.
struct Sides {
  Vec3f out, back;

  ML_DEVICE Sides(const Draft& draft, Vec3f centre, Spoke spoke)
      : out(draft.points[spoke.next] - centre), back(draft.points[spoke.previous] - centre) {}
  ML_DEVICE Vec3f normal() const { return cross(out, back); }
};

/// The faces of one wedge. Each method adds to `vertex.quadric`, where a weight of 1 is the cost of moving
/// the surface itself as far.
struct Kinks {
  const Draft& draft;
  const Wedges& wedges;
  Star star;
  Index wedge;
  Vertex& vertex;

  ML_DEVICE void addAll() const {
    for (int first = 0; first < wedges.uvEnd; first += 2) addUvs(first);
    if (wedges.colourEnd > wedges.uvEnd) addColour();
    for (int first = wedges.colourEnd; first < wedges.morphEnd; first += 3) addMorph(first);
    const Influences here = wedges.influencesOf(wedge);
    // Weights sum to 1, so a joint that only the neighbours have shows as a fall in these.
    for (int k = 0; k < here.count; ++k) {
      if (here.weights[k] > 0) addJoint(here.joints[k]);
    }
  }

 private:
  /// For sliding a texture or a clear patch of colour along the surface. The shape comes first.
  static constexpr float kSlideWeight = 0.25f;
  /// A change of 1 in a colour channel counts at least as a move by √(this × a face's area), about a tenth of
  /// an edge. So faint colours, such as a scan's noise, decide only where the shape does not.
  static constexpr float kFaintColourWeight = 0.02f;
  /// A colour that changes by the root of this across one face is a clear patch.
  static constexpr float kClearColour = 0.25f;
  /// A joint is taken to turn by about a radian. A face across which its weight changes by w then bends by w
  /// radians.
  static constexpr float kBendWeight = 1;
  /// The same joint moves a point whose weight is wrong by w as far as w × its distance from the joint. That
  /// is about the width of the zone in which the weights blend, but at most this, in a mesh 1 across.
  static constexpr float kLongestLever = 0.1f;
  /// A morph target's error adds to that of the shape, so it is held to half of that.
  static constexpr float kMorphWeight = 4;

  /// Of one value on one face.
  struct Slope {
    Vec3f gradient;
    /// From the lowest corner to the highest.
    float rise;
  };

  /// Calls visit(area, k, slope) for each face, and each k below `Count`, of valueOf(wedge, k).
  template <int Count, class ValueOf, class Visit>
  ML_DEVICE void forEachSlope(const ValueOf& valueOf, const Visit& visit) const {
    for (Index i = 0; i < star.size; ++i) {
      const Index corner = star.corners[i];
      if (wedges.at(corner) != wedge) continue;
      const Sides sides(draft, vertex.point, star.spokes[i]);
      const Vec3f normal = sides.normal();
      const float squared = squaredLength(normal);
      // Where the two sides are within a thousandth of a radian, the gradient is mostly rounding.
      if (!(squared > 1e-6f * squaredLength(sides.out) * squaredLength(sides.back) + 1e-35f)) continue;
      const Vec3f dual = normal * (1 / squared);
      const Vec3f towardNext = cross(sides.back, dual), towardPrevious = cross(dual, sides.out);
      const Index next = wedges.at(nextAround(corner)), previous = wedges.at(previousAround(corner));
      const float area = std::sqrt(squared) / 2;
      for (int k = 0; k < Count; ++k) {
        const float here = valueOf(wedge, k), out = valueOf(next, k) - here,
                    back = valueOf(previous, k) - here;
        visit(area, k,
              Slope{towardNext * out + towardPrevious * back,
                    max(std::fabs(out - back), max(std::fabs(out), std::fabs(back)))});
      }
    }
  }

  /// weightOf(a face's mean area, the mean square of the gradients) turns a squared change into a squared
  /// move.
  template <int Count, class ValueOf, class WeightOf>
  ML_DEVICE void addSpread(const ValueOf& valueOf, const WeightOf& weightOf) const {
    Vec3f sums[Count] = {};
    float total = 0, steepness = 0;
    forEachSlope<Count>(valueOf, [&](float area, int k, Slope slope) {
      sums[k] += slope.gradient * area;
      total += k == 0 ? area : 0;
      steepness += area * squaredLength(slope.gradient);
    });
    // Outside this range the weights would overflow a float.
    if (!(steepness > 1e-30f && steepness < 1e30f)) return;
    const float share = 1 / total, weight = weightOf(total / star.size, steepness * share);
    if (!(weight * steepness < 1e30f)) return;
    forEachSlope<Count>(valueOf, [&](float area, int k, Slope slope) {
      vertex.quadric.add(slope.gradient - sums[k] * share, area * weight);
    });
  }

  ML_DEVICE void addUvs(int first) const {
    addSpread<2>([&](Index at, int k) { return wedges.valuesOf(at)[first + k]; },
                 [](float, float steepness) { return 2 * kSlideWeight / steepness; });
  }

  ML_DEVICE void addColour() const {
    addSpread<4>([&](Index at, int k) { return wedges.valuesOf(at)[wedges.uvEnd + k]; },
                 [](float area, float steepness) {
                   const float clarity = min(steepness * area / kClearColour, 1.0f);
                   return kFaintColourWeight * area + kSlideWeight * clarity * clarity / steepness;
                 });
  }

  ML_DEVICE void addMorph(int first) const {
    addSpread<3>([&](Index at, int k) { return wedges.valuesOf(at)[first + k] * wedges.morphScale; },
                 [](float, float) { return kMorphWeight; });
  }

  ML_DEVICE void addJoint(float joint) const {
    const auto weightAt = [&](Index at, int) { return wedges.influencesOf(at).weightOf(joint); };
    addSpread<1>(weightAt, [](float, float steepness) {
      return min(1 / steepness, kLongestLever * kLongestLever) / 2;
    });
    // Even weights that run linearly bend the surface, which takes triangles that the rest pose does not
    // need.
    forEachSlope<1>(weightAt, [&](float area, int, Slope slope) {
      const float rise = min(slope.rise, 1.0f);
      if (rise > 0) vertex.quadric.add(normalized(slope.gradient), kBendWeight * area * rise * rise);
    });
  }
};

}  // namespace meshlens::ML_BACKEND
