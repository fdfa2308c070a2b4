// A value may move, but not change: what a result shows at a place, the original must show somewhere near it.
// So a speck that is smaller than the reach may vanish, and a larger patch may not.
#include "ops/simplify/appearance.hpp"

#include "mesh/distance/distance.hpp"
#include "mesh/reduce/barycentric.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A texel, in a texture 1,024 across.
constexpr float kUvTolerance = 1e-3f;
/// In each channel. A scan's own noise is about as large, and could else keep every vertex.
constexpr float kColourTolerance = 0.1f;
/// In each coordinate, as a share of the reach. The error of the shape comes on top.
constexpr float kMorphTolerance = 0.5f;
/// Each triangle is sampled at its centroid and near its three corners.
constexpr size_t kSites = 4;
/// For a reported figure, about as many sites as a distance has samples.
constexpr size_t kMostSampledTriangles = 50'000;

ML_DEVICE Vec3f siteOn(const Triangle3f& face, size_t site) {
  const Vec3f centre = face.centroid();
  return site == 3 ? centre : centre + (face[site] - centre) * 0.9f;
}

ML_DEVICE Vec3f channelOn(const Wedges& side, Index triangle, int channel) {
  const Triangle w = side.triangles[triangle];
  return {side.valuesOf(w.x)[channel], side.valuesOf(w.y)[channel], side.valuesOf(w.z)[channel]};
}

/// The point of a triangle that is nearest to a place.
struct Foot {
  Index triangle;
  Vec3f weights;
  /// How far one can go from there towards each corner and stay within reach, as a share of the way.
  Vec3f room;
  bool isWithinReach;

  ML_DEVICE Foot(const Bvh& bvh, Index leaf, Vec3f place, float reach) : triangle(bvh.triangleOf[leaf]) {
    const Triangle3f& face = bvh.leaves[leaf];
    const Vec3f point = face.closestTo(place);
    const float spare = reach * reach - squaredLength(point - place);
    weights = barycentric(face, point);
    isWithinReach = spare >= 0;
    for (int k = 0; k < 3; ++k)
      room[k] = std::sqrt(clamp(spare / (squaredLength(face[k] - point) + 1e-37f), 0.0f, 1.0f));
  }
};

struct Comparison {
  Draft original, result;
  Bvh originalBvh, resultBvh;
  float reach;

  /// Calls visit(channel, excess) for the channels from `first` to `last`, on each side of the surface. The
  /// excess is how far the result's value at `place` lies outside the original's values within reach. It is
  /// exact only above toleranceOf(channel).
  template <class ToleranceOf, class Visit>
  ML_DEVICE void at(Vec3f place, int first, int last, Index& hint, const ToleranceOf& toleranceOf,
                    const Visit& visit) const {
    hint = resultBvh.closestTo(place, kInfinity, hint).leaf;
    const Index own = originalBvh.closestTo(place, reach * reach).leaf;
    if (hint == kNone || own == kNone) return;
    const Foot shown(resultBvh, hint, place, reach), nearest(originalBvh, own, place, reach);
    for (Index side = 0; side < result.sidesOf(shown.triangle); ++side) {
      const Wedges& before = side ? original.backs : original.wedges;
      for (int channel = first; channel < last; ++channel) {
        const float value =
            dot(shown.weights, channelOn(side ? result.backs : result.wedges, shown.triangle, channel));
        const float tolerance = toleranceOf(channel);
        float low = kInfinity, high = -kInfinity;
        const auto widen = [&](const Foot& foot) {
          const Vec3f corners = channelOn(before, foot.triangle, channel);
          const float there = dot(foot.weights, corners);
          for (int k = 0; foot.isWithinReach && k < 3; ++k) {
            const float reached = there + (corners[k] - there) * foot.room[k];
            low = min(low, reached), high = max(high, reached);
          }
        };
        const auto isOutside = [&] { return value < low - tolerance || value > high + tolerance; };
        widen(nearest);
        if (!isOutside()) continue;
        originalBvh.forEachLeaf(
            [&](const auto& box) { return isOutside() && box.squaredDistanceTo(place) <= reach * reach; },
            [&](Index leaf) { widen(Foot(originalBvh, leaf, place, reach)); });
        if (isOutside() && low <= high) visit(channel, max(low - value, value - high));
      }
    }
  }
};

Buffer<Vec3f> changedValues(Exec& exec, const Comparison& comparison, const Buffer<Patch>& suspects) {
  const ChannelLayout layout = comparison.original.wedges;
  const Buffer<uint8_t> changed = exec.zeroed<uint8_t>(kSites * suspects.size());
  forEachQuery(exec, changed.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    const auto toleranceOf = [&](int channel) {
      return channel < layout.uvEnd       ? kUvTolerance
             : channel < layout.colourEnd ? kColourTolerance
                                          : kMorphTolerance * comparison.reach / layout.morphScale;
    };
    comparison.at(siteOn(suspects[i / kSites].corners, i % kSites), 0, layout.morphEnd, hint, toleranceOf,
                  [&](int, float) { changed[i] = 1; });
  });
  const Buffer<Index> sites =
      exec.select(changed.size(), [=] ML_DEVICE(size_t i) { return changed[i] != 0; });
  return exec.tabulate<Vec3f>(sites.size(), [=] ML_DEVICE(size_t i) {
    return siteOn(suspects[sites[i] / kSites].corners, sites[i] % kSites);
  });
}

/// The faces that are too long to follow a joint. When that turns by a radian, an edge along which its weight
/// changes by w misses the bend by a quarter of w × its length.
Buffer<Vec3f> stiffFaces(Exec& exec, const Draft& draft, float reach) {
  const Buffer<Index> stiff = exec.select(draft.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle3f face = draft.corners(t);
    const Triangle w = draft.wedges.triangles[t];
    bool misses = false;
    for (int k = 0; k < 3; ++k) {
      const float change =
          draft.wedges.influencesOf(w[k]).distanceTo(draft.wedges.influencesOf(w[nextCorner(k)]));
      misses |= change * length(face[nextCorner(k)] - face[k]) > 4 * reach;
    }
    return misses;
  });
  return exec.tabulate<Vec3f>(stiff.size(),
                              [=] ML_DEVICE(size_t i) { return draft.corners(stiff[i]).centroid(); });
}

Buffer<Vec3f> strayBorders(Exec& exec, const Borders& from, const Borders& to, float reach) {
  const float tooFar = reach / kStraySlack;
  const Buffer<Stray> strays = straysOf(exec, from, to, reach, tooFar);
  const Buffer<Index> far =
      exec.select(strays.size(), [=] ML_DEVICE(size_t i) { return strays[i].distance > tooFar; });
  return exec.tabulate<Vec3f>(far.size(), [=] ML_DEVICE(size_t i) { return strays[far[i]].point; });
}

float farthestOf(Exec& exec, const Buffer<Stray>& strays) {
  return exec.reduce(strays.size(), 0.0f, Max{}, [=] ML_DEVICE(size_t i) { return strays[i].distance; });
}

float largestColourChange(Exec& exec, const Comparison& comparison) {
  // Less than a step of a byte is rounding.
  constexpr float kLeast = 1.0f / 255;
  const ChannelLayout layout = comparison.original.wedges;
  const Buffer<Triangle3f> faces = comparison.originalBvh.leaves;
  const size_t stride = divideUp(faces.size(), kMostSampledTriangles);
  const Buffer<float> changes = exec.zeroed<float>(kSites * (faces.size() / stride));
  forEachQuery(exec, changes.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    comparison.at(
        siteOn(faces[i / kSites * stride], i % kSites), layout.uvEnd, layout.colourEnd, hint,
        [](int) { return kLeast; }, [&](int, float excess) { changes[i] = max(changes[i], excess); });
  });
  return exec.reduce(changes.size(), 0.0f, Max{}, [=] ML_DEVICE(size_t i) { return changes[i]; });
}

}  // namespace

Appearance::Appearance(Exec& exec, const Draft& first, Box3f box) : exec_(exec), box_(box) {
  if (first.wedges.empty()) return;
  first_ = first;
  if (hasBorders()) borders_ = Borders::ofOriginal(exec, first, box);
  if (first.wedges.morphEnd > 0) bvh_ = Bvh::of(exec, first.points, first.triangles, box);
}

std::vector<Buffer<Vec3f>> Appearance::faultsOf(const Draft& draft, const Bvh& bvh, const Suspects& suspects,
                                                float reach) const {
  std::vector<Buffer<Vec3f>> faults;
  if (!borders_.lines.empty()) {
    const Borders borders = Borders::of(exec_, draft, box_);
    faults = {strayBorders(exec_, borders_, borders, reach), strayBorders(exec_, borders, borders_, reach)};
  }
  if (first_.wedges.morphEnd > 0)
    faults.push_back(changedValues(exec_, {first_, draft, bvh_, bvh, reach}, suspects.patches(exec_)));
  if (first_.wedges.influences > 0) faults.push_back(stiffFaces(exec_, draft, reach));
  std::erase_if(faults, [](const Buffer<Vec3f>& places) { return places.empty(); });
  return faults;
}

float Appearance::borderError(const Draft& draft, float enough) const {
  if (borders_.lines.empty()) return 0;
  const Borders borders = Borders::of(exec_, draft, box_);
  return max(farthestOf(exec_, straysOf(exec_, borders_, borders, enough, kInfinity)),
             farthestOf(exec_, straysOf(exec_, borders, borders_, enough, kInfinity)));
}

float Appearance::colourError(const Draft& draft, float reach) const {
  if (first_.wedges.colourEnd == first_.wedges.uvEnd) return 0;
  return largestColourChange(
      exec_, {first_, draft, bvh_, Bvh::of(exec_, draft.points, draft.triangles, box_), reach});
}

}  // namespace meshlens::ML_BACKEND
