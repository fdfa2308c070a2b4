#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "ops/remesh/result.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

struct Flaws {
  static constexpr int kCrosses = 1, kRepeats = 2, kHasNoArea = 4;
  Buffer<Index> partner;
  Redundancy redundancy;

  static Flaws of(Exec& exec, const Mesh& mesh) {
    return {derive<Intersections>(exec, mesh).partner, derive<Redundancy>(exec, mesh)};
  }

  ML_DEVICE int at(size_t t) const {
    return (partner[t] != kNone ? kCrosses : 0) | (redundancy.isDuplicate(t) ? kRepeats : 0) |
           (redundancy.degenerate[t] ? kHasNoArea : 0);
  }
};

/// Calls visit(triangle) for those of the tree that may be within `margin` of `place`.
template <class Visit>
ML_DEVICE void forEachNear(const Bvh& tree, const Triangle3f& place, float margin, const Visit& visit) {
  const Box3f around = place.box().grown({margin, margin, margin});
  const Vec3f centre = around.centre();
  const float reach = place.box().diagonal() / 2 + margin;
  tree.forEachLeaf([&](const auto& box) { return box.overlaps(around); },
                   [&](Index leaf) {
                     if (length(tree.leaves[leaf].closestTo(centre) - centre) <= reach)
                       visit(tree.triangleOf[leaf]);
                   });
}

}  // namespace

Faults Faults::of(Exec& exec, const Mesh& input, const Mesh& result, float reach) {
  const Flaws now = Flaws::of(exec, result);
  const Buffer<Index> flawed =
      exec.select(now.partner.size(), [=] ML_DEVICE(size_t t) { return now.at(t) != 0; });
  if (flawed.empty()) return {};
  const Flaws before = Flaws::of(exec, input);
  const Bvh& tree = derive<Bvh>(exec, input);
  const Frame frame = derive<Surface>(exec, input).frame;
  const Source& source = derive<Source>(exec, result);
  const Buffer<Triangle3f> places = exec.tabulate<Triangle3f>(flawed.size(), [=] ML_DEVICE(size_t i) {
    const Triangle3d p = source.corners(flawed[i]);
    return Triangle3f{frame.toLocal(p.a), frame.toLocal(p.b), frame.toLocal(p.c)};
  });
  const Buffer<Index> fresh = exec.select(flawed.size(), [=] ML_DEVICE(size_t i) {
    int inherited = 0;
    forEachNear(tree, places[i], reach, [&](Index t) { inherited |= before.at(t); });
    // Faces that lie on each other may come to have the same corners.
    if (inherited & Flaws::kCrosses) inherited |= Flaws::kRepeats;
    return (now.at(flawed[i]) & ~inherited) != 0;
  });
  return {exec.gather(places, fresh), derive<Intersections>(exec, result).pairs > 0};
}

Buffer<Care> raisedCare(Exec& exec, const Buffer<Care>& care, const Bvh& tree, const Faults& faults,
                        float margin, Care least) {
  const Buffer<uint32_t> wanted = exec.zeroed<uint32_t>(care.size());
  const Buffer<Triangle3f> fresh = faults.fresh;
  exec.forEach(fresh.size(), [=] ML_DEVICE(size_t i) {
    // Where the surface was exact already, only rounding made the fault, and only the input's triangles avoid
    // it.
    bool wasExact = true;
    forEachNear(tree, fresh[i], 1e-6f, [&](Index t) { wasExact &= care[t] != Care::usual; });
    const auto level = static_cast<uint32_t>(wasExact ? Care::frozen : least);
    forEachNear(tree, fresh[i], wasExact && least != Care::frozen ? 1e-6f : margin,
                [&](Index t) { fetchMax(wanted[t], level); });
  });
  return exec.tabulate<Care>(care.size(),
                             [=] ML_DEVICE(size_t t) { return max(care[t], static_cast<Care>(wanted[t])); });
}

}  // namespace meshlens::ML_BACKEND::remeshing
