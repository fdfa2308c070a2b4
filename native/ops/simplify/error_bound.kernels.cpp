// A collapse is priced against the present faces only, so its cost says little of the distance to the
// original surface. That distance is therefore checked directly. Rounds run unchecked for as long as their
// result passes. From there, each round withdraws the collapses that would break the bound.
#include "ops/simplify/error_bound.hpp"

#include "mesh/distance/clusters.hpp"
#include "mesh/reduce/reducer.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Checked rounds end once this many in a row have each removed less than this share of the triangles. Every
/// round costs about the same, however little it removes.
constexpr int kPatience = 2;
constexpr double kWorthwhile = 0.02;

Buffer<Patch> patchesOf(Exec& exec, const Bvh& bvh) {
  return exec.tabulate<Patch>(bvh.leaves.size(),
                              [=] ML_DEVICE(size_t leaf) { return Patch{bvh.leaves[leaf], 0}; });
}

/// Triangles that belong to collapses, to be found by place.
struct Neighbourhoods {
  Bvh bvh;
  Buffer<Patch> patches;

  static Neighbourhoods of(Exec& exec, const Buffer<Patch>& patches, Box3f box) {
    const size_t count = patches.size();
    const Buffer<Triangle3f> corners =
        exec.tabulate<Triangle3f>(count, [=] ML_DEVICE(size_t i) { return patches[i].corners; });
    const Buffer<Index> indices = exec.tabulate<Index>(3 * count, [] ML_DEVICE(size_t i) { return i; });
    return {Bvh::of(exec, corners.as<Vec3f>(), indices.as<Triangle>(), box), patches};
  }

  /// Calls visit(collapse) for each with a triangle that may come within `reach` of `triangle`.
  template <class Visit>
  ML_DEVICE void forEachNear(const Triangle3f& triangle, float reach, const Visit& visit) const {
    const Box3f box = triangle.box().grown({reach, reach, reach});
    const Vec3f centre = triangle.centroid();
    const float radius = reach + max(length(triangle.a - centre),
                                     max(length(triangle.b - centre), length(triangle.c - centre)));
    bvh.forEachLeaf([&](const auto& other) { return other.overlaps(box); },
                    [&](Index leaf) {
                      if (length(bvh.leaves[leaf].closestTo(centre) - centre) <= radius)
                        visit(patches[bvh.triangleOf[leaf]].owner);
                    });
  }
};

/// The faces around each collapse, before it or after it.
Buffer<Patch> facesAround(Exec& exec, const Draft& draft, const Stars& stars,
                          const Buffer<Collapse>& collapses, bool after) {
  const Buffer<Index> starts = exec.offsets(collapses.size(), [=] ML_DEVICE(size_t i) {
    const Collapse collapse = collapses[i];
    const Index wings = collapse.wings[0] == collapse.wings[1] ? 1 : 2;
    return stars[collapse.kept].size + stars[collapse.gone].size - (after ? 2 * wings : wings);
  });
  const Buffer<Patch> faces(exec.last(starts));
  exec.forEach(collapses.size(), [=] ML_DEVICE(size_t i) {
    const Collapse collapse = collapses[i];
    Index next = starts[i];
    for (int end = 0; end < 2; ++end) {
      const Index centre = end ? collapse.gone : collapse.kept, other = end ? collapse.kept : collapse.gone;
      const Vec3f apex = after ? collapse.point : draft.points[centre];
      for (const Spoke spoke : stars[centre]) {
        if (spoke.has(other) && (after || end)) continue;
        faces[next++] = {{apex, draft.points[spoke.next], draft.points[spoke.previous]},
                         static_cast<Index>(i)};
      }
    }
  });
  return faces;
}

struct Bound {
  Exec& exec;
  const Scope& scope;
  Clusters clusters;
  const Appearance& appearance;
  float reach;

  Bvh bvhOf(const Draft& draft) const { return scope.treeOf(exec, draft); }

  Buffer<Miss> missesAmong(const Buffer<Patch>& doubtful, const Bvh& bvh) const {
    return uncovered(exec, doubtful, clusters.bvh.leaves.size(), bvh, reach);
  }

  bool holdsShape(const Bvh& bvh) const {
    // Most drafts that fail do so in many places, and a sample finds one.
    if (!sift(exec, Suspects::all(exec, clusters, 16), bvh, reach).misses.empty()) return false;
    const Sifted sifted = sift(exec, Suspects::all(exec, clusters), bvh, reach);
    return sifted.misses.empty() && missesAmong(sifted.doubtful, bvh).empty() &&
           !exec.read(uncoveredOwners(exec, patchesOf(exec, bvh), 1, clusters, reach), 0);
  }

  bool holdsFor(const Draft& draft) const {
    const Bvh bvh = bvhOf(draft);
    return holdsShape(bvh) && appearance.faultsOf(draft, bvh, Suspects::all(exec, clusters), reach).empty();
  }
};

/// Marks the collapses that have one of `faces` within `reach` of one of the places.
void blameNear(Exec& exec, const Neighbourhoods& faces, const Buffer<Vec3f>& places, float reach,
               const Buffer<uint8_t>& blamed) {
  exec.forEach(places.size(), [=] ML_DEVICE(size_t i) {
    faces.forEachNear({places[i], places[i], places[i]}, reach,
                      [&](Index collapse) { storeRelaxed(blamed[collapse], 1); });
  });
}

/// Parts collapses by a mark on each.
struct Parted {
  Buffer<Collapse> kept, withdrawn;
};

Parted withdraw(Exec& exec, const Draft& draft, const Buffer<Collapse>& collapses,
                const Buffer<uint8_t>& marks, const Refusals& refusals) {
  const size_t count = collapses.size();
  const Buffer<Collapse> withdrawn =
      exec.gather(collapses, exec.select(count, [=] ML_DEVICE(size_t i) { return marks[i] != 0; }));
  exec.forEach(withdrawn.size(), [=] ML_DEVICE(size_t i) {
    refusals.add(draft.points[withdrawn[i].kept], draft.points[withdrawn[i].gone]);
  });
  return {exec.gather(collapses, exec.select(count, [=] ML_DEVICE(size_t i) { return marks[i] == 0; })),
          withdrawn};
}

/// Marks the collapses whose `old` faces may have covered what is now bare. A miss is only one point of its
/// triangle, so that triangle becomes a suspect again.
void blameBare(Exec& exec, const Neighbourhoods& old, const Buffer<Miss>& misses, float reach,
               const Buffer<uint8_t>& blamed, const Suspects& next) {
  exec.forEach(misses.size(), [=] ML_DEVICE(size_t i) {
    bool found = false;
    const auto blame = [&](Index collapse) { storeRelaxed(blamed[collapse], 1), found = true; };
    const Miss miss = misses[i];
    next.add(miss.owner);
    old.forEachNear({miss.point, miss.point, miss.point}, reach, blame);
    // The point was then at the limit before, and says nothing of the rest of its triangle.
    if (!found) old.forEachNear(next.clusters.bvh.leaves[miss.owner], reach, blame);
  });
}

/// Applies those of the collapses that keep the bound, given that `draft` keeps it.
Draft applyWithin(const Bound& bound, const Draft& draft, const Stars& stars, Buffer<Collapse> collapses,
                  const Refusals& refusals) {
  Exec& exec = bound.exec;
  const float reach = bound.reach;
  const auto neighbourhoods = [&](bool after) {
    return Neighbourhoods::of(exec, facesAround(exec, draft, stars, collapses, after), bound.scope.box);
  };

  const Buffer<uint8_t> straying = uncoveredOwners(exec, facesAround(exec, draft, stars, collapses, true),
                                                   collapses.size(), bound.clusters, reach);
  collapses = withdraw(exec, draft, collapses, straying, refusals).kept;

  // Only what was near a face that has gone can have lost its cover. That is first the collapses' old faces,
  // and then the new faces of those withdrawn.
  Suspects suspects = Suspects::none(exec, bound.clusters);
  suspects.addNear(exec, facesAround(exec, draft, stars, collapses, false), reach);
  while (!collapses.empty()) {
    const Draft trial = applyCollapses(exec, draft, stars, collapses);
    const Bvh bvh = bound.bvhOf(trial);
    const Sifted sifted = sift(exec, suspects, bvh, reach);
    const Buffer<Miss> bare = bound.missesAmong(sifted.doubtful, bvh);
    const std::vector<Buffer<Vec3f>> faults = bound.appearance.faultsOf(trial, bvh, suspects, reach);
    if (sifted.misses.empty() && bare.empty() && faults.empty()) return trial;

    const Neighbourhoods old = neighbourhoods(false);
    const Buffer<uint8_t> blamed = exec.zeroed<uint8_t>(collapses.size());
    suspects = Suspects::none(exec, bound.clusters);
    for (const Buffer<Miss>& misses : {sifted.misses, bare})
      blameBare(exec, old, misses, reach, blamed, suspects);
    if (!faults.empty()) {
      const Neighbourhoods fresh = neighbourhoods(true);
      for (const Buffer<Vec3f>& places : faults) {
        blameNear(exec, old, places, reach, blamed);
        blameNear(exec, fresh, places, reach, blamed);
      }
    }
    const Parted parted = withdraw(exec, draft, collapses, blamed, refusals);
    if (parted.withdrawn.empty()) return trial;
    collapses = parted.kept;
    suspects.addNear(exec, facesAround(exec, draft, stars, parted.withdrawn, true), reach);
  }
  return draft;
}

/// The farthest from the original of some of the draft's faces' centres, as a share of the reach. At most 1.
float sampledError(const Bound& bound, const Draft& draft) {
  constexpr size_t kSamples = 2048;
  const size_t stride = divideUp(draft.triangles.size(), kSamples);
  const Scope scope = bound.scope;
  const float squaredReach = bound.reach * bound.reach;
  return std::sqrt(bound.exec.reduce(draft.triangles.size() / stride, 0.0f, Max{}, [=] ML_DEVICE(size_t i) {
    if (!scope.covers(draft, i * stride)) return 0.0f;
    return scope.bvh.closestTo(draft.corners(i * stride).centroid(), squaredReach).squaredDistance /
           squaredReach;
  }));
}

/// Whole rounds, until at most half of the triangles are left or none can go. `last` is the count that the
/// whole simplification is expected to end at.
Draft halved(Exec& exec, Draft draft, Method method, size_t last) {
  const size_t before = draft.triangleCount();
  Reducer reducer(exec, method, before, last);
  while (2 * draft.triangleCount() > before) {
    const Stars stars = Stars::of(exec, draft);
    const Buffer<Collapse> collapses = reducer.choose(draft, stars, 0);
    if (collapses.empty()) break;
    draft = applyCollapses(exec, draft, stars, collapses);
  }
  return draft;
}

/// The smallest draft found to pass among those with about a half, a quarter, … of the triangles.
Draft reduceUnchecked(const Bound& bound, Method method, const Draft& first) {
  std::vector<Draft> drafts{first};
  // The error is inversely proportional to the triangles, which foretells how many will be left, and so how
  // roughly a round may be priced. The first halving has nothing to go by.
  for (size_t foretold = first.triangleCount() / 16;;) {
    const size_t before = drafts.back().triangleCount();
    bound.exec.job.progress("Simplifying", 1 - static_cast<double>(before) / first.triangleCount());
    const Draft half = halved(bound.exec, drafts.back(), method, max<size_t>(foretold, 1));
    const float error = half.triangles.empty() ? 1 : sampledError(bound, half);
    if (error >= 1) break;
    drafts.push_back(half);
    if (2 * half.triangleCount() > before) break;
    foretold = error * half.triangleCount();
  }
  // From the coarsest, since those fail soonest.
  while (drafts.size() > 1 && !bound.holdsFor(drafts.back())) drafts.pop_back();
  return drafts.back();
}

}  // namespace

Draft reduceWithin(Exec& exec, const Mesh& mesh, Draft draft, const Appearance& appearance, Method method,
                   const Scope& scope) {
  const Surface& surface = derive<Surface>(exec, mesh);
  if (scope.reach == 0 || scope.bvh.leaves.empty() || scope.losesFarFaces(exec, surface)) return {};
  const Bound bound{exec, scope, Clusters::of(exec, surface, scope.bvh), appearance, scope.reach};

  const size_t proper = draft.triangleCount();
  const bool isWhole = draft.triangles.size() == mesh.triangleCount();
  if (proper == 0 || (!isWhole && !bound.holdsShape(bound.bvhOf(draft)))) return {};
  if (!scope.isFar.empty()) scope.lockTheRest(exec, draft);
  Reducer reducer(exec, method, proper, proper);
  draft = reduceUnchecked(bound, method, draft);

  const size_t start = draft.triangles.size();
  // 128 bits for each triangle, so that few edges are refused by a collision of hashes.
  reducer.plan.refusals = {exec.zeroed<uint32_t>(4 * start + 1024)};
  for (int idle = 0, round = 0; idle < kPatience; ++round) {
    exec.job.progress("Holding the error", round / (round + 10.0));
    const size_t before = draft.triangles.size();
    const Stars stars = Stars::of(exec, draft);
    const Buffer<Collapse> collapses = reducer.choose(draft, stars, 0);
    if (collapses.empty()) break;
    draft = applyWithin(bound, draft, stars, collapses, reducer.plan.refusals);
    idle = before - draft.triangles.size() < kWorthwhile * before ? idle + 1 : 0;
  }
  return draft;
}

}  // namespace meshlens::ML_BACKEND
