// No two collapses share a face or a wedge, so each writes only what is its own.
#include "mesh/reduce/barycentric.hpp"
#include "mesh/reduce/blend.hpp"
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
ML_DEVICE void resample(const Draft& draft, const Wedges& old, Index corner, Vec3f point,
                        const Wedges& result, Index wedge) {
  const Triangle3f face = draft.corners(corner / 3);
  blend(old, old.triangles[corner / 3], barycentric(face, face.closestTo(point)), result, wedge);
}

/// Values that have no seam at either end are taken along the edge itself, which gives every wedge the same.
/// Were a skin to differ across a seam of the texture, the posed mesh would crack there.
ML_DEVICE void keepSeamless(const Draft& draft, const Wedges& old, const Collapse& collapse,
                            EdgeCorners corners, float* values) {
  const Index kept = old.at(corners[0]), gone = old.at(corners[corners.kept.size]);
  const auto isSeamless = [&](const auto& agree) {
    bool all = true;
    for (Index i = 0; all && i < corners.size(); ++i) {
      const Index wedge = old.at(corners[i]), first = i < corners.kept.size ? kept : gone;
      all = wedge == first || agree(wedge, first);
    }
    return all;
  };
  const Vec3f start = draft.points[collapse.kept], edge = draft.points[collapse.gone] - start;
  const float along = clamp(dot(collapse.point - start, edge) / (squaredLength(edge) + 1e-37f), 0.0f, 1.0f);
  const Triangle from{kept, gone, gone};
  const Vec3f weights{1 - along, along, 0};
  for (int channel = old.uvEnd; channel < old.width; ++channel) {
    if (channel >= old.morphEnd && channel < old.skinEnd()) continue;
    if (isSeamless([&](Index a, Index b) { return old.valuesOf(a)[channel] == old.valuesOf(b)[channel]; }))
      values[channel] = blendOf(old, from, weights, channel);
  }
  if (isSeamless([&](Index a, Index b) { return old.influencesOf(a).distanceTo(old.influencesOf(b)) == 0; }))
    blendSkin(old, from, weights, values);
}

/// `old` is either side of the draft.
Wedges carryWedges(Exec& exec, const Draft& draft, const Wedges& old, const Stars& stars,
                   const Buffer<Collapse>& collapses, const Buffer<Index>& survivors) {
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
    const bool onSeam = stars.vertices[collapse.kept].hasSeam || stars.vertices[collapse.gone].hasSeam;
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
        resample(draft, old, nearest, collapse.point, result, place[wedge]);
      if (onSeam) keepSeamless(draft, old, collapse, corners, result.valuesOf(place[wedge]));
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
  if (!draft.wedges.empty())
    result.wedges = carryWedges(exec, draft, draft.wedges, stars, collapses, survivors);
  if (!draft.backs.empty()) {
    result.backs = carryWedges(exec, draft, draft.backs, stars, collapses, survivors);
    result.backCount =
        exec.countIf(survivors.size(), [=] ML_DEVICE(size_t t) { return result.sidesOf(t) == 2; });
  }
  return result;
}

}  // namespace meshlens::ML_BACKEND
