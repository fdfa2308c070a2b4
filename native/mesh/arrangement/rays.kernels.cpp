// There are far fewer rays than triangles, so the tree is over the rays, and each triangle looks for those
// that hit it.
#include "mesh/arrangement/rays.hpp"

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The rays along one axis, as points on a plane.
struct Bundle {
  Buffer<Index> rays;
  Bvh bvh;
  int axis;

  ML_DEVICE static Vec3f flattened(int axis, Vec3f point) {
    point[axis] = 0;
    return point;
  }
};

Bundle bundleAlong(Exec& exec, int axis, const Buffer<AxisRay>& rays, Frame frame, Box3d bounds) {
  const Buffer<Index> chosen =
      exec.select(rays.size(), [=] ML_DEVICE(size_t ray) { return rays[ray].axis == axis; });
  const Buffer<Vec3f> spots = exec.tabulate<Vec3f>(chosen.size(), [=] ML_DEVICE(size_t i) {
    return Bundle::flattened(axis, frame.toLocal(rays[chosen[i]].start));
  });
  const Buffer<Triangle> dots = exec.tabulate<Triangle>(
      chosen.size(), [] ML_DEVICE(size_t i) { return Vec3<size_t>{i, i, i}.as<Index>(); });
  return {chosen, Bvh::of(exec, spots, dots, {frame.toLocal(bounds.low), frame.toLocal(bounds.high)}), axis};
}

struct Caster {
  Soup soup;
  Index firstOfSecond;
  Buffer<AxisRay> rays;
  NearSigns near;
  /// Two for each ray. They wrap around below zero.
  Buffer<uint32_t> sums;
  Buffer<uint64_t> doubtCount;
  Buffer<Doubt> doubts;

  ML_DEVICE ML_NOINLINE void test(Index triangle, Index ray) const {
    const auto [start, axis, home] = rays[ray];
    if (triangle == home) return;
    const Triangle3d face = soup.corners(triangle);
    const Box3d box = face.box().grown({near.slack, near.slack, near.slack});
    Vec3d beside = start;
    beside[axis] = max(start[axis], box.low[axis]);
    if (!box.overlaps(Box3d::around(beside))) return;
    int up = 0, down = 0;
    for (int k = 0; k < 3; ++k) {
      const int turn =
          near.turn(seenAlong(axis, face[k]), seenAlong(axis, face[nextCorner(k)]), seenAlong(axis, start));
      up += turn > 0, down += turn < 0;
    }
    if (up > 0 && down > 0) return;
    const Index operand = soup.origin(triangle) >= firstOfSecond;
    const int way = up == 3 ? 1 : down == 3 ? -1 : 0, side = near.side(face.a, face.b, face.c, start);
    if (way * side < 0) fetchAdd(sums[2 * ray + operand], way);
    if (way * side != 0) return;
    if (const uint64_t place = fetchAdd(doubtCount[0], 1); place < doubts.size())
      doubts[place] = {face, ray, operand, axis};
  }
};

void cast(Exec& exec, const Caster& caster, const Bundle& bundle, const Buffer<Vec3f>& points, float margin) {
  exec.forEach(bundle.rays.empty() ? 0 : caster.soup.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = caster.soup.triangles[t];
    const Box3f box = Box3f::around(points[v.x], points[v.y], points[v.z]);
    const Box3f shadow =
        Box3f{Bundle::flattened(bundle.axis, box.low), Bundle::flattened(bundle.axis, box.high)}.grown(
            {margin, margin, margin});
    bundle.bvh.forEachLeaf([&](const Box3f& other) { return other.overlaps(shadow); },
                           [&](Index leaf) {
                             if (shadow.overlaps(Box3f::around(bundle.bvh.leaves[leaf].a)))
                               caster.test(t, bundle.rays[bundle.bvh.triangleOf[leaf]]);
                           });
  });
}

}  // namespace

std::vector<Winding> windingsAlong(Exec& exec, const Soup& soup, Index firstOfSecond,
                                   const Array<AxisRay>& rays, const RayStarts& starts) {
  const Frame frame = Frame::around(soup.bounds);
  const NearSigns near{
      slackAt(2 * largestComponent(highest(absolute(soup.bounds.low), absolute(soup.bounds.high))))};
  // Covers the slack, and a float's rounding anywhere in the frame.
  const float margin = 0x1p-18 + 2 * frame.toLocalLength(near.slack);
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(
      soup.points.size(), [=] ML_DEVICE(size_t point) { return frame.toLocal(soup.points[point]); });
  Caster caster{soup, firstOfSecond, exec.upload(rays), near};
  uint64_t doubtCount = 1024 + 4 * uint64_t{rays.size()};
  while (doubtCount > caster.doubts.size()) {
    caster.sums = exec.zeroed<uint32_t>(2 * rays.size());
    caster.doubtCount = exec.zeroed<uint64_t>(1);
    caster.doubts = Buffer<Doubt>(doubtCount);
    for (int axis = 0; axis < 3; ++axis)
      cast(exec, caster, bundleAlong(exec, axis, caster.rays, frame, soup.bounds), points, margin);
    doubtCount = exec.last(caster.doubtCount);
  }

  const Array<Doubt> doubts = exec.download(caster.doubts.slice(0, doubtCount));
  const Array<int> sums = exec.download(caster.sums).as<int>();
  const Array<int> crossings = crossingsOf(exec.job, doubts, starts);
  for (size_t i = 0; i < doubts.size(); ++i) sums[2 * doubts[i].ray + doubts[i].operand] += crossings[i];
  const Array<Winding> windings = sums.as<Winding>();
  return {windings.begin(), windings.end()};
}

}  // namespace meshlens::ML_BACKEND
