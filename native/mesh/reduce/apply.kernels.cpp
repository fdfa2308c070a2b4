// No two collapses share a face or a wedge, so each writes only what is its own.
#include "mesh/reduce/barycentric.hpp"
#include "mesh/reduce/rules.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The corners at both ends of an edge, as one list.
struct EdgeCorners {
  Star kept, gone;

  ML_DEVICE Index size() const { return kept.size + gone.size; }
  ML_DEVICE Index operator[](Index i) const {
    return i < kept.size ? kept.corners[i] : gone.corners[i - kept.size];
  }
};

/// For each wedge, the one that it joins: those that met in a vanishing face become one.
Buffer<Index> mergeWedges(Exec& exec, const Wedges& wedges, const Stars& stars,
                          const Buffer<Collapse>& collapses) {
  const Buffer<Index> merged =
      exec.tabulate<Index>(wedges.sourceCorner.size(), [] ML_DEVICE(size_t wedge) { return wedge; });
  exec.forEach(collapses.size(), [=] ML_DEVICE(size_t i) {
    const Collapse collapse = collapses[i];
    const Star kept = stars[collapse.kept], gone = stars[collapse.gone];
    const Wings wings = Wings::between(kept, collapse.kept, gone, collapse.gone);
    const Index keptLeft = wedges.at(kept.corners[wings.atA[0]]),
                keptRight = wedges.at(kept.corners[wings.atA[1]]);
    const Index goneLeft = wedges.at(gone.corners[wings.atB[0]]),
                goneRight = wedges.at(gone.corners[wings.atB[1]]);
    merged[goneLeft] = keptLeft;
    merged[goneLeft == goneRight ? keptRight : goneRight] = goneLeft == goneRight ? keptLeft : keptRight;
  });
  return merged;
}

/// Gives a wedge the values that the old face at `corner` has nearest to `point`.
ML_DEVICE void resample(const Draft& draft, Index corner, Vec3f point, const Wedges& result, Index wedge) {
  const Triangle3f face = draft.corners(corner / 3);
  const Vec3f weights = barycentric(face, face.closestTo(point));
  const Triangle from = draft.wedges.triangles[corner / 3];
  const Index nearest = from[largestAxis(weights)];
  result.sourceCorner[wedge] = draft.wedges.sourceCorner[nearest];
  for (int channel = 0; channel < result.width; ++channel) {
    // About the nearest value, so that equal values stay equal, and NaN does not spread.
    const float base = draft.wedges.valuesOf(nearest)[channel];
    float change = 0;
    for (int k = 0; k < 3; ++k) change += weights[k] * (draft.wedges.valuesOf(from[k])[channel] - base);
    result.valuesOf(wedge)[channel] = std::fabs(change) < kInfinity ? base + change : base;
  }
}

Wedges carryWedges(Exec& exec, const Draft& draft, const Stars& stars, const Buffer<Collapse>& collapses,
                   const Buffer<Index>& survivors) {
  const Wedges old = draft.wedges;
  const Buffer<Index> merged = mergeWedges(exec, old, stars, collapses);
  const Buffer<Index> place = exec.zeroed<Index>(merged.size() + 1);
  exec.forEach(survivors.size(), [=] ML_DEVICE(size_t t) {
    for (int k = 0; k < 3; ++k) storeRelaxed(place[merged[old.triangles[survivors[t]][k]]], 1);
  });
  exec.scan(place);

  Wedges result = old;
  result.sourceTriangle = exec.gather(old.sourceTriangle, survivors);
  result.triangles = exec.tabulate<Triangle>(survivors.size(), [=] ML_DEVICE(size_t t) {
    const Triangle w = old.triangles[survivors[t]];
    return Triangle{place[merged[w.x]], place[merged[w.y]], place[merged[w.z]]};
  });
  result.sourceCorner = Buffer<Index>(exec.last(place));
  result.values = Buffer<float>(result.sourceCorner.size() * old.width);
  exec.forEach(merged.size(), [=] ML_DEVICE(size_t wedge) {
    if (place[wedge] == place[wedge + 1]) return;
    result.sourceCorner[place[wedge]] = old.sourceCorner[wedge];
    for (int k = 0; k < old.width; ++k) result.valuesOf(place[wedge])[k] = old.valuesOf(wedge)[k];
  });

  // A wedge takes its new values from its own faces, so nothing bleeds across a seam.
  exec.forEach(collapses.size(), [=] ML_DEVICE(size_t c) {
    const Collapse collapse = collapses[c];
    const EdgeCorners corners{stars[collapse.kept], stars[collapse.gone]};
    for (Index i = 0; i < corners.size(); ++i) {
      const Index wedge = merged[old.at(corners[i])];
      Index first = 0;
      while (merged[old.at(corners[first])] != wedge) ++first;
      if (first < i || place[wedge] == place[wedge + 1]) continue;
      Index nearest = corners[i];
      float least = kInfinity;
      for (Index j = i; j < corners.size() && least > 0; ++j) {
        if (merged[old.at(corners[j])] != wedge) continue;
        const Triangle3f face = draft.corners(corners[j] / 3);
        const float squared = squaredLength(face.closestTo(collapse.point) - collapse.point);
        if (squared < least) least = squared, nearest = corners[j];
      }
      const bool stays = i < corners.kept.size && collapse.point == draft.points[collapse.kept];
      if (!stays || old.at(corners[i]) != wedge)
        resample(draft, nearest, collapse.point, result, place[wedge]);
    }
  });
  return result;
}

}  // namespace

Draft applyCollapses(Exec& exec, const Draft& draft, const Stars& stars, const Buffer<Collapse>& collapses) {
  const size_t vertexCount = draft.points.size(), remaining = vertexCount - collapses.size();
  const Buffer<uint8_t> vanishes = exec.zeroed<uint8_t>(draft.triangles.size());
  const Buffer<Index> place = exec.filled<Index>(vertexCount + 1, 1);
  exec.forEach(collapses.size(), [=] ML_DEVICE(size_t i) {
    place[collapses[i].gone] = 0;
    vanishes[collapses[i].wings[0]] = vanishes[collapses[i].wings[1]] = 1;
  });
  exec.scan(place);

  Draft result{Buffer<Vec3f>(remaining), {}, Buffer<Index>(remaining), Buffer<uint8_t>(remaining), {}};
  exec.forEach(vertexCount, [=] ML_DEVICE(size_t vertex) {
    const Index to = place[vertex];
    if (to == place[vertex + 1]) return;
    result.points[to] = draft.points[vertex];
    result.sourcePoint[to] = draft.sourcePoint[vertex];
    result.traits[to] = draft.traits[vertex];
  });
  exec.forEach(collapses.size(), [=] ML_DEVICE(size_t i) {
    const Collapse collapse = collapses[i];
    const Index to = place[collapse.gone] = place[collapse.kept];
    result.points[to] = collapse.point;
    result.traits[to] |= draft.traits[collapse.gone];
  });

  const Buffer<Index> survivors =
      exec.select(vanishes.size(), [=] ML_DEVICE(size_t t) { return !vanishes[t]; });
  const Buffer<Triangle> triangles = draft.triangles;
  result.triangles = exec.tabulate<Triangle>(survivors.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[survivors[t]];
    return Triangle{place[v.x], place[v.y], place[v.z]};
  });
  if (!draft.wedges.empty()) result.wedges = carryWedges(exec, draft, stars, collapses, survivors);
  return result;
}

}  // namespace meshlens::ML_BACKEND
