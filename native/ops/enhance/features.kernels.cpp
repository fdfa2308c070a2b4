// A noisy scan has sharp edges and level pairs of triangles too, so one of either proves nothing. A *patch*
// is the triangles that are connected across level edges. It is a *flat face* if it meets another patch at a
// sharp edge, or if it is large and ends at a sharp edge or at far smaller patches, as a plane does at a
// fillet. A *crease* is a long chain of sharp edges that neither branches nor turns sharply.
#include "ops/enhance/features.hpp"

#include "mesh/components.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The cosine of 60°. The steps of a surface that was contoured on a grid turn by 55° or less.
constexpr float kSharp = 0.5f;
/// The sine of 0.06°, which covers coordinates of six digits on all but slivers.
constexpr float kLevel = 1e-3f;
/// The sine of 0.6°. On a fine mesh, level edges lead around a curve: such a patch bends by more.
constexpr float kMostBend = 1e-2f;
/// Areas are counted in whole parts of the total, since sums of integers do not depend on their order.
constexpr uint32_t kWhole = 1u << 31;
/// Chance makes no plane of a hundredth of the surface.
constexpr uint32_t kLarge = kWhole / 100;
/// The strips of a finely cut curve are about as large as each other, and a plane beside them is not.
constexpr uint32_t kLargerBy = 8;
/// The cosine of 45°, the most that a crease turns at a vertex. The sharp edges of noise zigzag.
constexpr float kStraight = 0.7f;
/// In edges. Those of noise branch, turn or end sooner.
constexpr Index kShortestCrease = 10;

/// An edge between two faces that have an area.
struct Fold {
  Index first, second;
  bool sharp;
};

struct Folds {
  Buffer<Triangle> triangles;
  Edges edges;
  Buffer<Face> faces;

  /// False for any other edge.
  ML_DEVICE bool at(size_t edge, Fold& fold) const {
    const Groups::Members halves = edges[edge];
    if (halves.size() != 2) return false;
    const Face a = faces[halves[0] / 3], b = faces[halves[1] / 3];
    const bool opposed = vertexAt(triangles, halves[0]) == vertexAt(triangles, halves[1]);
    fold = {halves[0] / 3, halves[1] / 3, dot(a.normal, b.normal) * (opposed ? -1 : 1) < kSharp};
    return a.area > 0 && b.area > 0;
  }
  ML_DEVICE bool isTilted(Index a, Index b, float sine) const {
    return squaredLength(cross(faces[a].normal, faces[b].normal)) > sine * sine;
  }
  ML_DEVICE Index end(size_t edge, int which) const {
    return vertexAt(triangles, which ? nextAround(edges[edge][0]) : edges[edge][0]);
  }
};

void markFlatFaces(Exec& exec, const Folds& folds, double totalArea, const Buffer<uint8_t>& marks) {
  const size_t count = folds.faces.size();
  const DisjointSets patches = DisjointSets::of(exec, count);
  exec.forEach(folds.edges.size(), [=] ML_DEVICE(size_t edge) {
    Fold fold;
    if (folds.at(edge, fold) && !fold.sharp && !folds.isTilted(fold.first, fold.second, kLevel))
      patches.unite(fold.first, fold.second);
  });

  // These are kept at each patch's first triangle.
  const Buffer<uint32_t> areas = exec.zeroed<uint32_t>(count);
  const Buffer<uint8_t> several = exec.zeroed<uint8_t>(count), bent = exec.zeroed<uint8_t>(count),
                        flat = exec.zeroed<uint8_t>(count);
  const Buffer<Index> patchOf = exec.tabulate<Index>(count, [=] ML_DEVICE(size_t t) {
    const Index patch = patches.find(t);
    fetchAdd(areas[patch], static_cast<uint32_t>(folds.faces[t].area / totalArea * kWhole));
    if (patch != t) storeRelaxed(several[patch], 1);
    if (patch != t && folds.isTilted(t, patch, kMostBend)) storeRelaxed(bent[patch], 1);
    return patch;
  });
  exec.forEach(folds.edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = folds.edges[edge];
    for (Index side = 0; halves.size() == 2 && side < 2; ++side) {
      const Index own = patchOf[halves[side] / 3], other = patchOf[halves[1 - side] / 3];
      Fold fold;
      if (!several[own] || bent[own] || own == other || !folds.at(edge, fold)) continue;
      const bool large = areas[own] >= kLarge;
      if (fold.sharp ? large || several[other] : large && areas[own] / kLargerBy >= areas[other])
        storeRelaxed(flat[own], 1);
    }
  });
  exec.forEach(count, [=] ML_DEVICE(size_t t) {
    for (int k = 0; flat[patchOf[t]] && k < 3; ++k) storeRelaxed(marks[folds.triangles[t][k]], 1);
  });
}

void markCreases(Exec& exec, const Folds& folds, const Buffer<Vec3f>& points, const Buffer<uint8_t>& marks) {
  const Buffer<Index> sharp = exec.select(folds.edges.size(), [=] ML_DEVICE(size_t edge) {
    Fold fold;
    return folds.at(edge, fold) && fold.sharp;
  });
  if (sharp.size() < kShortestCrease) return;
  // End 2i and end 2i + 1 are those of sharp edge i.
  const Buffer<Index> ends = exec.tabulate<Index>(
      2 * sharp.size(), [=] ML_DEVICE(size_t end) { return folds.end(sharp[end / 2], end % 2); });
  const Groups endsAt = exec.group(ends, marks.size());
  const DisjointSets chains = DisjointSets::of(exec, sharp.size());
  exec.forEach(ends.size(), [=] ML_DEVICE(size_t end) {
    const Groups::Members meeting = endsAt[ends[end]];
    if (meeting.size() != 2) return;
    const Vec3f here = points[ends[end]], from = points[ends[meeting[0] ^ 1]],
                to = points[ends[meeting[1] ^ 1]];
    if (dot(normalized(here - from), normalized(to - here)) > kStraight)
      chains.unite(meeting[0] / 2, meeting[1] / 2);
  });
  const Buffer<Index> lengths = exec.zeroed<Index>(sharp.size());
  exec.forEach(sharp.size(), [=] ML_DEVICE(size_t i) { fetchAdd(lengths[chains.find(i)], 1); });
  exec.forEach(ends.size(), [=] ML_DEVICE(size_t end) {
    if (lengths[chains.find(end / 2)] >= kShortestCrease) storeRelaxed(marks[ends[end]], 1);
  });
}

}  // namespace

Buffer<uint8_t> featureVertices(Exec& exec, const OrderedSurface& surface, const Edges& edges,
                                const Buffer<Face>& faces, double totalArea) {
  const Buffer<uint8_t> marks = exec.zeroed<uint8_t>(surface.points.size());
  if (totalArea == 0) return marks;
  const Folds folds{surface.triangles, edges, faces};
  markFlatFaces(exec, folds, totalArea, marks);
  markCreases(exec, folds, surface.points, marks);
  return marks;
}

}  // namespace meshlens::ML_BACKEND
