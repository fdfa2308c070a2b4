// A ray that leaves the mesh from the front of a face meets only covers on its way. Where it leaves one
// owner's more often than it enters them, or less, it started inside that body.
#include "mesh/mend/swallowing.hpp"

#include <map>

#include "mesh/components.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/distance/sight.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr size_t kSamples = 1 << 13;
/// Of the surface that is seen at all, how much a body may swallow that winding numbers place outside it. It
/// is a fraction of the 1% that a solid may be out of place.
constexpr double kMostOutside = 0.003;
/// Of all the views of the surface, how many a body may end. Parts that reach into a box without a bottom,
/// and are glimpsed from below, come to less.
constexpr double kMostViews = 0.03;

struct Verdict {
  /// The rays that leave the mesh.
  Index views;
  /// The body that it would be inside, or kNone.
  Index swallower;
};

ML_DEVICE Index bodyAround(const Ray& ray, Vec3f direction, const Bvh& covers, const Buffer<Index>& owners) {
  constexpr int kMostBodies = 8;
  Index bodies[kMostBodies] = {};
  int exits[kMostBodies], count = 0;
  ray.cast(covers, 0, kInfinity, [&](Index leaf) {
    const Index owner = owners[covers.triangleOf[leaf]];
    int at = 0;
    while (at < count && bodies[at] != owner) ++at;
    if (at == kMostBodies) return false;
    if (at == count) bodies[count] = owner, exits[count++] = 0;
    exits[at] += dot(covers.leaves[leaf].areaVector(), direction) > 0 ? 1 : -1;
    return false;
  });
  Index lowest = kNone;
  for (int i = 0; i < count; ++i) lowest = exits[i] != 0 ? min(lowest, bodies[i]) : lowest;
  return lowest;
}

/// Whether a back on the body would swallow the site as well.
ML_DEVICE bool isJustBehind(Site site, Index body, const Bvh& bvh, const Buffer<Index>& bodyOf,
                            float thickness) {
  if (bodyOf[site.triangle] == body) return false;
  const float squared = thickness * thickness;
  bool found = false;
  bvh.forEachLeaf([&](const auto& box) { return !found && box.squaredDistanceTo(site.point) < squared; },
                  [&](Index leaf) {
                    found |= bodyOf[bvh.triangleOf[leaf]] == body &&
                             squaredLength(bvh.leaves[leaf].closestTo(site.point) - site.point) < squared;
                  });
  return found;
}

}  // namespace

std::vector<Index> swallowers(Exec& exec, const Mesh& mesh, const Lids& lids, float thickness) {
  const Array<Triangle3f>& covers = lids.triangles;
  if (covers.empty()) return {};
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Bvh coverTree =
      Bvh::of(exec, exec.upload(covers).as<Vec3f>(),
              DisjointSets::of(exec, 3 * covers.size()).parents.as<Triangle>(), surface.box);
  const Buffer<Index> ownerOf = exec.upload(lids.owners), bodyOf = exec.upload(lids.bodyOf);
  const Buffer<Site> sites = samplesOn(exec, surface, kSamples);
  const Array<Verdict> verdicts = exec.download(exec.tabulate<Verdict>(kSamples, [=] ML_DEVICE(size_t i) {
    Verdict verdict{0, kNone};
    forEachView(surface, bvh, sites[i], i, 1, [&](const Ray& ray, Vec3f direction) {
      if (verdict.views++ == 0) verdict.swallower = bodyAround(ray, direction, coverTree, ownerOf);
      return true;
    });
    if (verdict.swallower != kNone && isJustBehind(sites[i], verdict.swallower, bvh, bodyOf, thickness))
      verdict.swallower = kNone;
    return verdict;
  }));
  const Array<float> winding = exec.download(windingBeside(exec, mesh, sites, 1));

  struct Loss {
    size_t outside = 0, views = 0;
  };
  std::map<Index, Loss> losses;
  Loss all;
  for (size_t i = 0; i < kSamples; ++i) {
    const auto [views, swallower] = verdicts[i];
    all.outside += views > 0, all.views += views;
    if (swallower != kNone) losses[swallower].outside += winding[i] < 0.5f, losses[swallower].views += views;
  }
  std::vector<Index> found;
  for (const auto& [owner, loss] : losses) {
    if (loss.outside > kMostOutside * all.outside || loss.views > kMostViews * all.views)
      found.push_back(owner);
  }
  return found;
}

}  // namespace meshlens::ML_BACKEND
