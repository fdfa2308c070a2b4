// A collapse is priced against the present faces only, so its cost says little of the distance to the
// original surface. That distance is therefore checked directly. Rounds run unchecked for as long as their
// result passes. From there, each round withdraws the collapses that would break the bound.
#include "ops/simplify/error_bound.hpp"

#include "mesh/distance/coverage.hpp"
#include "mesh/reduce/reducer.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// What a distance in floats may be off by, as a share of the largest coordinate: a few units in the last
/// place.
constexpr float kRounding = 4e-7f;
/// Checked rounds end once this many in a row have each removed less than this share of the triangles. Every
/// round costs about the same, however little it removes.
constexpr int kPatience = 2;
constexpr double kWorthwhile = 0.02;

/// In the tree's order, in which each query's answer is a good guess for the next.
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
    bvh.forEachLeaf([&](const Box3f& other) { return box.overlaps(other); },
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
  const Surface& original;
  const Bvh& originalBvh;
  Buffer<Patch> originalPatches;
  const Appearance& appearance;
  float reach;

  Bvh bvhOf(const Draft& draft) const { return Bvh::of(exec, draft.points, draft.triangles, original.box); }

  bool holdsShape(const Bvh& bvh) const {
    const auto isCovered = [&](const Buffer<Patch>& patches, const Bvh& surface) {
      return !exec.read(uncoveredOwners(exec, patches, 1, surface, reach), 0);
    };
    return isCovered(originalPatches, bvh) && isCovered(patchesOf(exec, bvh), originalBvh);
  }

  bool holdsFor(const Draft& draft) const {
    const Bvh bvh = bvhOf(draft);
    return holdsShape(bvh) && appearance.faultsOf(draft, bvh, originalPatches, reach).empty();
  }
};

/// The original's triangles that may depend on these faces.
Buffer<Patch> suspectsNear(const Bound& bound, const Neighbourhoods& faces) {
  const Buffer<Patch> patches = bound.originalPatches;
  const float reach = bound.reach;
  return bound.exec.gather(patches, bound.exec.select(patches.size(), [=] ML_DEVICE(size_t t) {
    bool near = false;
    const Box3f box = patches[t].corners.box().grown({reach, reach, reach});
    faces.bvh.forEachLeaf([&](const Box3f& other) { return !near && box.overlaps(other); },
                          [&](Index) { near = true; });
    return near;
  }));
}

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

/// Applies those of the collapses that keep the bound, given that `draft` keeps it.
Draft applyWithin(const Bound& bound, const Draft& draft, const Stars& stars, Buffer<Collapse> collapses,
                  const Refusals& refusals) {
  Exec& exec = bound.exec;
  const float reach = bound.reach;
  const auto neighbourhoods = [&](const Buffer<Collapse>& some, bool after) {
    return Neighbourhoods::of(exec, facesAround(exec, draft, stars, some, after), bound.original.box);
  };

  const Buffer<uint8_t> straying = uncoveredOwners(exec, facesAround(exec, draft, stars, collapses, true),
                                                   collapses.size(), bound.originalBvh, reach);
  collapses = withdraw(exec, draft, collapses, straying, refusals).kept;

  // Only what was near a face that has gone can have lost its cover. That is first the collapses' old faces,
  // and then the new faces of those withdrawn.
  Buffer<Collapse> withdrawn;
  while (!collapses.empty()) {
    const Draft trial = applyCollapses(exec, draft, stars, collapses);
    const Neighbourhoods old = neighbourhoods(collapses, false);
    const Buffer<Patch> suspects =
        suspectsNear(bound, withdrawn.empty() ? old : neighbourhoods(withdrawn, true));
    const Bvh bvh = bound.bvhOf(trial);
    const Buffer<Patch> bare = uncovered(exec, suspects, bvh, reach);
    const Buffer<uint8_t> blamed = exec.zeroed<uint8_t>(collapses.size());
    exec.forEach(bare.size(), [=] ML_DEVICE(size_t i) {
      old.forEachNear(bare[i].corners, reach, [&](Index collapse) { storeRelaxed(blamed[collapse], 1); });
    });
    if (const auto faults = bound.appearance.faultsOf(trial, bvh, suspects, reach); !faults.empty()) {
      const Neighbourhoods fresh = neighbourhoods(collapses, true);
      for (const Buffer<Vec3f>& places : faults) {
        blameNear(exec, old, places, reach, blamed);
        blameNear(exec, fresh, places, reach, blamed);
      }
    }
    const Parted parted = withdraw(exec, draft, collapses, blamed, refusals);
    if (parted.withdrawn.empty()) return trial;
    collapses = parted.kept;
    withdrawn = parted.withdrawn;
  }
  return draft;
}

/// The smallest draft found to pass among those with a half, a quarter, … of the triangles.
Draft reduceUnchecked(const Bound& bound, Reducer& reducer, const Draft& first) {
  std::vector<Draft> drafts{first};
  for (size_t target = first.triangleCount() / 2; target > 0; target /= 2) {
    drafts.push_back(reducer.reduce(drafts.back(), target));
    if (drafts.back().triangleCount() > target) break;
  }
  // From the coarsest, since those fail soonest.
  while (drafts.size() > 1 && !bound.holdsFor(drafts.back())) drafts.pop_back();
  return drafts.back();
}

}  // namespace

Draft reduceWithin(Exec& exec, const Mesh& mesh, Draft draft, const Appearance& appearance, Method method,
                   double maxError) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const float rounding =
      kRounding * largestComponent(highest(absolute(surface.box.low), absolute(surface.box.high)));
  // The mesh is about 1 across in its frame, so 1,000 allows anything and still squares to a finite float.
  const float reach = min(surface.frame.toLocalLength(maxError), 1e3) - rounding;
  if (reach < rounding) return {};
  const Bound bound{exec,       surface, derive<Bvh>(exec, mesh), patchesOf(exec, derive<Bvh>(exec, mesh)),
                    appearance, reach};

  const size_t proper = draft.triangleCount();
  const bool isWhole = draft.triangles.size() == mesh.triangleCount();
  if (proper == 0 || (!isWhole && !bound.holdsShape(bound.bvhOf(draft)))) return {};
  Reducer reducer(exec, method, proper, proper);
  draft = reduceUnchecked(bound, reducer, draft);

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
