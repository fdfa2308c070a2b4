#include "mesh/findings/sieve.hpp"

#include "mesh/bvh/boxes_below.hpp"
#include "mesh/bvh/hubs.hpp"
#include "mesh/bvh/sliver.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// From the file's own coordinates, since rounding a short side would turn it.
ML_DEVICE Box3f directionsFrom(const ExactSurface& surface, Index hub, Triangle triangle) {
  const int k = triangle.x == hub ? 0 : triangle.y == hub ? 1 : 2;
  const Vec3d from = surface.scaled(hub);
  const Vec3f first = normalized(surface.scaled(triangle[nextCorner(k)]) - from).as<float>();
  const Vec3f second = normalized(surface.scaled(triangle[previousCorner(k)]) - from).as<float>();
  // An arc of the unit circle stays within a quarter of its chord's square of that chord. The rest is
  // rounding.
  const float bulge = squaredLength(second - first) / 4 + 0x1p-20f;
  return Box3f::around(first, second, second).grown({bulge, bulge, bulge});
}

/// How far the corners of `other` are from the nearest corners of `model`, at most.
ML_DEVICE float spreadFrom(const Triangle3f& model, const Triangle3f& other) {
  return std::sqrt(max(squaredGapToCorners(other.a, model),
                       max(squaredGapToCorners(other.b, model), squaredGapToCorners(other.c, model))));
}

/// Thickened by more than a third of its width, a triangle is no tighter than a box.
ML_DEVICE bool isStack(const Triangle3f& model, float spread) {
  return 3 * spread * length(longestSideOf(model).along) < 2 * model.area();
}

Buffer<float> spreadsOf(Exec& exec, const Bvh& bvh) {
  const Buffer<Index> likely = exec.select(bvh.nodes.size(), [=] ML_DEVICE(size_t at) {
    const Triangle3f model = bvh.leaves[at];
    return !isSliver(model) && isStack(model, max(spreadFrom(model, bvh.leaves[bvh.nodes[at].first]),
                                                  spreadFrom(model, bvh.leaves[bvh.nodes[at].last])));
  });
  const Buffer<Box3f> ranges = boxesBelow(exec, bvh, likely, [=] ML_DEVICE(Index i, Index leaf) {
    return Box3f::around({spreadFrom(bvh.leaves[likely[i]], bvh.leaves[leaf]), 0, 0});
  });
  const Buffer<float> spreads = exec.filled(bvh.nodes.size(), kInfinity);
  exec.forEach(likely.size(), [=] ML_DEVICE(size_t i) {
    const Triangle3f model = bvh.leaves[likely[i]];
    if (isStack(model, ranges[i].high.x)) spreads[likely[i]] = ranges[i].high.x + Prober::marginFor(model);
  });
  return spreads;
}

}  // namespace

Sieve Sieve::of(Exec& exec, const ExactSurface& surface, const Bvh& bvh) {
  if (!bvh.isLoose()) return {};
  const Buffer<Index> hubs =
      exec.gather(hubsOf(exec, surface.triangles, surface.points.size()), bvh.triangleOf);
  const Buffer<Wedge> ofLeaf = exec.tabulate<Wedge>(hubs.size(), [=] ML_DEVICE(size_t leaf) {
    if (hubs[leaf] == kNone) return Wedge{Box3f::empty(), kNone};
    return Wedge{directionsFrom(surface, hubs[leaf], surface.triangles[bvh.triangleOf[leaf]]), hubs[leaf]};
  });
  const Buffer<Index> changesBefore =
      exec.offsets(hubs.size() - 1, [=] ML_DEVICE(size_t leaf) { return hubs[leaf] != hubs[leaf + 1]; });
  const Buffer<Index> inOneFan = exec.select(bvh.nodes.size(), [=] ML_DEVICE(size_t at) {
    return hubs[at] != kNone && changesBefore[bvh.nodes[at].first] == changesBefore[bvh.nodes[at].last];
  });
  const Buffer<Box3f> directions =
      boxesBelow(exec, bvh, inOneFan, [=] ML_DEVICE(Index, Index leaf) { return ofLeaf[leaf].directions; });
  const Buffer<Wedge> ofNode = exec.filled(bvh.nodes.size(), Wedge{Box3f::empty(), kNone});
  exec.forEach(inOneFan.size(),
               [=] ML_DEVICE(size_t i) { ofNode[inOneFan[i]] = {directions[i], hubs[inOneFan[i]]}; });
  return {ofLeaf, ofNode, spreadsOf(exec, bvh)};
}

}  // namespace meshlens::ML_BACKEND
