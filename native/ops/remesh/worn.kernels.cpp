// The passes measure from their triangles to the input. A thin tip or rim that they have worn away is near
// those triangles' sides, and shows only when it is measured the other way.
#include "mesh/distance/distance.hpp"
#include "ops/remesh/result.hpp"

namespace meshlens::ML_BACKEND::remeshing {

size_t pinWorn(Exec& exec, const Draft& input, const Surface& surface, const Mesh& result, float reach,
               float spacing, const Buffer<uint8_t>& pins) {
  const Frame frame = surface.frame, own = derive<Surface>(exec, result).frame;
  const Bvh& tree = derive<Bvh>(exec, result);
  const Buffer<Vec3f> points = input.points;
  const float ownReach = own.toLocalLength(frame.toWorldLength(reach)), within = ownReach * ownReach;
  // Squared, and 0 within reach.
  const Buffer<float> gaps(points.size());
  forEachQuery(exec, points.size(), [=] ML_DEVICE(size_t vertex, Index& hint) {
    const Vec3f point = own.toLocal(frame.toWorld(points[vertex]));
    float least = kInfinity;
    const auto visit = [&](Index leaf) {
      const float squared = squaredLength(tree.leaves[leaf].closestTo(point) - point);
      if (squared < least) least = squared <= within ? 0 : squared, hint = leaf;
    };
    if (hint != kNone) visit(hint);
    if (least > 0) {
      // Hints differ between back ends, and must not decide even the last bit.
      least = kInfinity;
      tree.search(least, [&](const auto& box) { return box.squaredDistanceTo(point); }, visit);
    }
    gaps[vertex] = least;
  });
  const Buffer<Index> worn =
      exec.select(points.size(), [=] ML_DEVICE(size_t vertex) { return gaps[vertex] > 0 && !pins[vertex]; });
  if (worn.empty()) return 0;

  // Pins that crowd would force thin triangles, so each is the farthest of those around it.
  const Buffer<Triangle> dots = exec.tabulate<Triangle>(
      worn.size(), [=] ML_DEVICE(size_t i) { return Triangle{worn[i], worn[i], worn[i]}; });
  const Bvh near = Bvh::of(exec, points, dots, surface.box);
  return exec.countIf(worn.size(), [=] ML_DEVICE(size_t i) {
    const Index vertex = worn[i];
    const Box3f around = Box3f::around(points[vertex]).grown({spacing, spacing, spacing});
    bool isFarthest = true;
    near.forEachLeaf([&](const Box3f& box) { return isFarthest && box.overlaps(around); },
                     [&](Index leaf) {
                       const Index other = worn[near.triangleOf[leaf]];
                       isFarthest &=
                           gaps[other] != gaps[vertex] ? gaps[other] < gaps[vertex] : other >= vertex;
                     });
    return pins[vertex] = isFarthest;
  });
}

}  // namespace meshlens::ML_BACKEND::remeshing
