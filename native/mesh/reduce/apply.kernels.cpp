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

/// Of the corners that are `wanted`, the one whose face is nearest to `point`.
template <class Wanted>
ML_DEVICE Index nearestCorner(const Draft& draft, EdgeCorners corners, Vec3f point, const Wanted& wanted) {
  Index nearest = kNone;
  float least = kInfinity;
  for (Index i = 0; i < corners.size() && least > 0; ++i) {
    if (!wanted(i)) continue;
    const float squared = squaredLength(draft.corners(corners[i] / 3).closestTo(point) - point);
    if (nearest == kNone || squared < least) least = squared, nearest = corners[i];
  }
  return nearest;
}

/// Wedges that differ only in their normals lie in one UV island. They take the set of UVs at `channel` from
/// the same face, or a seam would open along every hard edge. `own` is one of the wedge's `corners`.
ML_DEVICE void keepIsland(const Draft& draft, const Wedges& old, const Collapse& collapse,
                          EdgeCorners corners, Index own, int channel, float* values) {
  const Index split = corners.kept.size;
  const auto agree = [&](Index i, Index j) {
    const float *a = old.valuesOf(old.at(corners[i])) + channel,
                *b = old.valuesOf(old.at(corners[j])) + channel;
    return i == j || ((i < split) == (j < split) && a[0] == b[0] && a[1] == b[1]);
  };
  // A vanishing face joins an island at one end to an island at the other.
  const Wings wings = Wings::between(corners.kept, collapse.kept, corners.gone, collapse.gone);
  const auto touches = [&](Index i, int wing) {
    return agree(i, wings.atA[wing]) || agree(i, split + wings.atB[wing]);
  };
  const bool areOne = touches(wings.atA[0], 1) || touches(split + wings.atB[0], 1);
  const bool left = touches(own, 0) || (areOne && touches(own, 1)),
             right = touches(own, 1) || (areOne && left);
  const auto inIsland = [&](Index i) {
    return agree(i, own) || (left && touches(i, 0)) || (right && touches(i, 1));
  };

  for (Index i = 0; i < split && collapse.point == draft.points[collapse.kept]; ++i) {
    if (!inIsland(i)) continue;
    for (int k = channel; k < channel + 2; ++k) values[k] = old.valuesOf(old.at(corners[i]))[k];
    return;
  }
  const Index triangle = nearestCorner(draft, corners, collapse.point, inIsland) / 3;
  const Triangle3f face = draft.corners(triangle);
  const Vec3f weights = barycentric(face, face.closestTo(collapse.point));
  for (int k = channel; k < channel + 2; ++k) values[k] = blendOf(old, old.triangles[triangle], weights, k);
}

/// Other values that have no seam at either end are taken along the edge itself, which gives every wedge the
/// same. Were a skin to differ across a seam of the texture, the posed mesh would crack there.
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
      const auto isMine = [&](Index j) { return merged[old.at(corners[j])] == wedge; };
      const bool stays = i < corners.kept.size && collapse.point == draft.points[collapse.kept];
      if (!stays || old.at(corners[i]) != wedge)
        resample(draft, old, nearestCorner(draft, corners, collapse.point, isMine), collapse.point, result,
                 place[wedge]);
      if (!onSeam) continue;
      float* values = result.valuesOf(place[wedge]);
      for (int channel = 0; channel < old.uvEnd; channel += 2)
        keepIsland(draft, old, collapse, corners, i, channel, values);
      keepSeamless(draft, old, collapse, corners, values);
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
    const Triangle& v = triangles[survivors[t]];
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
