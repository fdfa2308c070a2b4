// Branch and bound, after Tang, Lee and Kim 2009. The distance to a surface changes no faster than the point
// moves, and the distance to one triangle is convex, so it is greatest at a patch's corners.
#include "mesh/distance/coverage.hpp"

#include "mesh/distance/marching.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A patch that is still in doubt at this size against the reach, or after this many cuts, is given up.
constexpr float kFinest = 0.1f;
constexpr Index kMostCuts = 48;
/// So is one with a point this far off, as a share of the reach, beside a face that goes out of reach.
/// Cutting would seldom save it.
constexpr float kNearly = 0.97f;
/// Bounds the memory of one step. On the CPU, small steps stay in cache and meet a failure sooner.
constexpr size_t kBatch = kBackend == Backend::cpu ? 1 << 14 : 1 << 21;

/// What becomes of a patch.
struct Verdict {
  /// 0 when it is settled, 2 when it is halved, 3 when a corner is cut off.
  uint8_t pieces;
  bool fails;
  /// The cut runs from the side after this corner.
  uint8_t corner;
  /// How far along the two sides from the corner.
  float next, previous;
  /// Where it fails.
  Vec3f miss;
};

ML_DEVICE Verdict halving(const Triangle3f& patch) {
  const Vec3f sides{squaredLength(patch.b - patch.a), squaredLength(patch.c - patch.b),
                    squaredLength(patch.a - patch.c)};
  return {2, false, static_cast<uint8_t>(largestAxis(sides)), 0.5f, 0};
}

/// Cuts along the side of `face` that the patch's corner `stray` is furthest beyond. Halving alone would
/// have to go down to the size of the reach all along that side.
ML_DEVICE Verdict cutting(const Triangle3f& patch, const Triangle3f& face, int stray, float reach) {
  const Vec3f normal = normalized(face.areaVector());
  Vec3f beyond{0, 0, 0};
  for (int side = 0; side < 3; ++side) {
    const Vec3f from = face[side], outward = normalized(cross(face[nextCorner(side)] - from, normal));
    const Vec3f heights{dot(patch.a - from, outward), dot(patch.b - from, outward),
                        dot(patch.c - from, outward)};
    if (heights[stray] > beyond[stray]) beyond = heights;
  }
  if (beyond[stray] < reach / 2 || largestComponent(-beyond) < reach / 2) return halving(patch);
  const bool a = beyond.x > 0, b = beyond.y > 0, c = beyond.z > 0;
  const int alone = b == c ? 0 : a == c ? 1 : 2;
  const float height = beyond[alone];
  return {3, false, static_cast<uint8_t>(alone), height / (height - beyond[nextCorner(alone)]),
          height / (height - beyond[previousCorner(alone)])};
}

/// The surface that should reach the patches: a fine one with its clusters, or a coarse one with its tree
/// alone, and the footprints of that tree's leaves.
struct Cover {
  Clusters clusters;
  Buffer<Footprint> footprints;
};

/// Whether many slivers like `face` lie side by side under the patch, which would be cut along each.
ML_DEVICE bool spansSlivers(const Triangle3f& patch, const Triangle3f& face, float reach) {
  const auto widthOf = [](const Triangle3f& t) { return 2 * t.area() / length(longestSideOf(t).along); };
  return isSliver(face) && widthOf(patch) > 2 * max(reach, widthOf(face));
}

ML_DEVICE Verdict judge(const Triangle3f& patch, const Cover& cover, float reach, Index cuts) {
  const Clusters& clusters = cover.clusters;
  const Bvh& surface = clusters.bvh;
  const Vec3f centre = patch.centroid();
  const float radius = std::sqrt(largestComponent(Vec3f{
      squaredLength(patch.a - centre), squaredLength(patch.b - centre), squaredLength(patch.c - centre)}));
  // A whole face of a coarse mesh is seldom settled any other way.
  const Verdict failure{.fails = true, .miss = centre};
  const bool maySpan = !clusters.starts.empty(), spansFirst = maySpan && cuts == 0 && radius > 2 * reach;
  if (spansFirst) {
    const Span span = spanOf(clusters, patch, reach, kNearly * reach);
    if (span != Span::unknown) return span == Span::strays ? failure : Verdict{};
  }
  if (!maySpan && radius > 4 * reach && patch.area() < 2 * reach * radius) {
    const March march = marchAlong(patch, surface, cover.footprints.data(), reach);
    if (march.span != Span::unknown) return {.fails = march.span == Span::strays, .miss = march.point};
  }
  const Bvh::Closest closest = surface.closestTo(centre, reach * reach);
  if (closest.leaf == kNone) return failure;
  if (std::sqrt(closest.squaredDistance) + radius <= reach) return {};
  const Triangle3f face = surface.leaves[closest.leaf];
  const auto gapTo = [&](Vec3f point) { return length(face.closestTo(point) - point); };
  const Vec3f gaps{gapTo(patch.a), gapTo(patch.b), gapTo(patch.c)};
  if (largestComponent(gaps) <= reach) return {};
  const float faceSize = face.box().diagonal();
  // Among slivers it often fails all the way down, so it is not tried after every cut.
  if (maySpan && !spansFirst &&
      (radius > (cuts == 0 ? 0.5f : 2) * faceSize || (cuts % 3 == 0 && spansSlivers(patch, face, reach)))) {
    const Span span = spanOf(clusters, patch, reach, kNearly * reach);
    if (span != Span::unknown) return span == Span::strays ? failure : Verdict{};
  }
  if (cuts >= kMostCuts || radius < kFinest * reach) return failure;
  return radius > 2 * faceSize ? halving(patch) : cutting(patch, face, largestAxis(gaps), reach);
}

Buffer<Patch> cut(Exec& exec, const Buffer<Patch>& patches, const Buffer<Verdict>& verdicts) {
  const Buffer<Index> starts =
      exec.offsets(patches.size(), [=] ML_DEVICE(size_t i) { return verdicts[i].pieces; });
  const Buffer<Patch> pieces(exec.last(starts));
  exec.forEach(patches.size(), [=] ML_DEVICE(size_t i) {
    const Verdict verdict = verdicts[i];
    if (verdict.pieces == 0) return;
    const Patch patch = patches[i];
    const Vec3f a = patch.corners[verdict.corner], b = patch.corners[nextCorner(verdict.corner)];
    const Vec3f c = patch.corners[previousCorner(verdict.corner)];
    const Vec3f onAb = a + (b - a) * verdict.next, onAc = a + (c - a) * verdict.previous;
    Patch* mine = &pieces[starts[i]];
    mine[0] = {{onAb, b, c}, patch.owner};
    mine[1] = {{onAc, onAb, c}, patch.owner};
    if (verdict.pieces == 3) mine[2] = {{a, onAb, onAc}, patch.owner};
  });
  return pieces;
}

struct Failure {
  Miss miss;
  Index cuts;
};

Buffer<Failure> joined(Exec& exec, const Buffer<Failure>& first, const Buffer<Failure>& second) {
  if (second.empty()) return first;
  return exec.tabulate<Failure>(first.size() + second.size(), [=] ML_DEVICE(size_t i) {
    return i < first.size() ? first[i] : second[i - first.size()];
  });
}

/// Lowers each owner's `failsAt` to the cuts after which a piece of it failed, and cuts it no further: that
/// would trace the whole outline of what is out of reach. With `listsAll`, it returns all the failures of
/// that many cuts, and some of more. Otherwise an owner's first failure ends its search.
Buffer<Failure> search(Exec& exec, const Buffer<Patch>& patches, const Cover& surface, float reach,
                       const Buffer<Index>& failsAt, bool listsAll) {
  struct Pending {
    Buffer<Patch> patches;
    Index cuts;
  };
  std::vector<Pending> pending{{patches, 0}};
  Buffer<Failure> failures;
  while (!pending.empty()) {
    const Pending top = pending.back();
    pending.pop_back();
    const size_t count = min(top.patches.size(), kBatch);
    if (count == 0) continue;
    pending.push_back({top.patches.slice(count, top.patches.size() - count), top.cuts});

    const Buffer<Patch> batch = top.patches.slice(0, count);
    const Index cuts = top.cuts;
    const Buffer<Verdict> verdicts = exec.tabulate<Verdict>(count, [=] ML_DEVICE(size_t i) {
      Index& known = failsAt[batch[i].owner];
      if (loadRelaxed(known) < (listsAll ? cuts : Index{kNone})) return Verdict{};
      const Verdict verdict = judge(batch[i].corners, surface, reach, cuts);
      if (verdict.fails) fetchMin(known, cuts);
      return verdict;
    });
    if (listsAll) {
      const Buffer<Index> failing = exec.select(count, [=] ML_DEVICE(size_t i) { return verdicts[i].fails; });
      failures = joined(exec, failures, exec.tabulate<Failure>(failing.size(), [=] ML_DEVICE(size_t i) {
        return Failure{{verdicts[failing[i]].miss, batch[failing[i]].owner}, cuts};
      }));
    }
    pending.push_back({cut(exec, batch, verdicts), cuts + 1});
  }
  return failures;
}

}  // namespace

Buffer<Miss> uncovered(Exec& exec, const Buffer<Patch>& patches, size_t owners, const Bvh& surface,
                       float reach) {
  if (patches.empty()) return {};
  const Buffer<Index> failsAt = exec.filled<Index>(owners, kNone);
  const Buffer<Failure> failures =
      search(exec, patches, {{surface}, footprintsOf(exec, surface.leaves)}, reach, failsAt, true);
  // Which of the later ones were met depends on the order of the search.
  const Buffer<Index> earliest = exec.select(failures.size(), [=] ML_DEVICE(size_t i) {
    return failures[i].cuts == failsAt[failures[i].miss.owner];
  });
  return exec.tabulate<Miss>(earliest.size(), [=] ML_DEVICE(size_t i) { return failures[earliest[i]].miss; });
}

Buffer<uint8_t> uncoveredOwners(Exec& exec, const Buffer<Patch>& patches, size_t owners,
                                const Clusters& surface, float reach) {
  const Buffer<Index> failsAt = exec.filled<Index>(owners, kNone);
  search(exec, patches, {surface}, reach, failsAt, false);
  return exec.tabulate<uint8_t>(owners, [=] ML_DEVICE(size_t owner) { return failsAt[owner] != kNone; });
}

}  // namespace meshlens::ML_BACKEND
