#include "mesh/bvh/subset.hpp"

#include "mesh/exact_surface.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Which of the two ways it runs through its vertices.
ML_DEVICE int senseOf(Triangle t) { return (t.x < t.y) + (t.y < t.z) + (t.z < t.x) == 2; }

struct WithoutCopies {
  Bvh bvh;

  static WithoutCopies build(Exec& exec, const Mesh& mesh) {
    const Surface& surface = derive<Surface>(exec, mesh);
    const Buffer<Triangle> triangles = surface.triangles;
    const Buffer<Index> original = derive<Redundancy>(exec, mesh).original;
    const Buffer<Index> firsts = exec.filled(2 * triangles.size(), kNone);
    const auto slotOf = [=] ML_DEVICE(size_t t) { return 2 * size_t{original[t]} + senseOf(triangles[t]); };
    exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) { fetchMin(firsts[slotOf(t)], t); });
    const Buffer<Index> kept =
        exec.select(triangles.size(), [=] ML_DEVICE(size_t t) { return firsts[slotOf(t)] == t; });
    return {kept.size() == triangles.size()
                ? derive<Bvh>(exec, mesh)
                : treeOfChosen(exec, surface.points, triangles, kept, surface.box)};
  }
};

}  // namespace

Bvh treeOfChosen(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                 const Buffer<Index>& chosen, Box3f box) {
  Bvh bvh = Bvh::of(exec, points, exec.gather(triangles, chosen), box);
  bvh.triangleOf = exec.gather(chosen, bvh.triangleOf);
  return bvh;
}

const Bvh& treeWithoutCopies(Exec& exec, const Mesh& mesh) {
  // Many copies are a stack, which makes a tree loose.
  const Bvh& whole = derive<Bvh>(exec, mesh);
  return whole.isLoose() ? derive<WithoutCopies>(exec, mesh).bvh : whole;
}

}  // namespace meshlens::ML_BACKEND
