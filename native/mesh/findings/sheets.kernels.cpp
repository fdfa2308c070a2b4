#include "mesh/findings/sheets.hpp"

#include "mesh/findings/topology.hpp"
#include "mesh/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

ML_DEVICE Vec3f randomDirection(uint64_t seed) {
  return normalized(Vec3f{randomUnit(seed) - 0.5f, randomUnit(seed + 1) - 0.5f, randomUnit(seed + 2) - 0.5f});
}

ML_DEVICE Vec3f randomPointIn(const Triangle3f& face, uint64_t seed) {
  float u = randomUnit(seed), v = randomUnit(seed + 1);
  if (u + v > 1) u = 1 - u, v = 1 - v;
  return face.a + (face.b - face.a) * u + (face.c - face.a) * v;
}

}  // namespace

Sheets Sheets::build(Exec& exec, const Mesh& mesh) {
  const Buffer<Triangle> triangles = derive<Surface>(exec, mesh).triangles;
  const Edges& edges = derive<Edges>(exec, mesh);
  const size_t count = triangles.size();
  // Item 2t is the triangle as it is, and 2t + 1 the same turned over.
  const DisjointSets sides = DisjointSets::of(exec, 2 * count);
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = edges[edge];
    if (halves.size() != 2) return;
    const Index a = halves[0] / 3 * 2, b = halves[1] / 3 * 2 + !isBalanced(triangles, halves);
    sides.unite(a, b);
    sides.unite(a ^ 1, b ^ 1);
  });
  const Buffer<uint8_t> against(count);
  const Buffer<Index> labels = exec.tabulate<Index>(count, [=] ML_DEVICE(size_t t) {
    const Index root = sides.find(2 * t);
    against[t] = root & 1;
    return repeatsVertex(triangles[t]) ? kNone : root / 2;
  });
  const Partition sheets = Partition::of(exec, labels, count);

  const Buffer<uint8_t> open = exec.zeroed<uint8_t>(sheets.size());
  exec.forEach(edges.members.size(), [=] ML_DEVICE(size_t i) {
    const Index half = edges.members[i], sheet = sheets.groupOf[half / 3];
    const Groups::Members halves = edges[edges.edgeOf[half]];
    if (halves.size() == 2) return;
    Index own = 0;
    // The limit keeps an edge with thousands of faces from costing their square.
    for (Index k = 0; k < min<Index>(halves.size(), 64); ++k) own += sheets.groupOf[halves[k] / 3] == sheet;
    if (own % 2) storeRelaxed(open[sheet], 1);
  });
  return {sheets, against, open, measureGroups(exec, mesh, sheets)};
}

Buffer<Exposure> exposureOf(Exec& exec, const Mesh& mesh, const Buffer<uint8_t>& wanted) {
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<Index> chosen = exec.select(sheets.size(), [=] ML_DEVICE(size_t i) { return wanted[i] != 0; });
  const Buffer<Exposure> exposures = exec.zeroed<Exposure>(sheets.size());
  if (chosen.empty()) return exposures;

  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<uint64_t> areas = exec.offsets<uint64_t>(sheets.members.size(), [=] ML_DEVICE(size_t i) {
    const Index t = sheets.members[i];
    const float whole = max<float>(sheets.extents[sheets.groupOf[t]].area, 1e-30f);
    return 1 + static_cast<uint64_t>(min(surface.corners(t).area() / whole, 1.0f) * 0x1p31f);
  });
  // A quarter of a million rays in all. 512 give a sheet's share to about 2%, and 8 still give its side.
  const size_t rays = clamp<size_t>((1 << 18) / chosen.size(), 8, 512);
  const Buffer<Index> escapes = exec.zeroed<Index>(2 * chosen.size());
  exec.forEach(chosen.size() * rays, [=] ML_DEVICE(size_t i) {
    const Index sheet = chosen[i / rays];
    const uint64_t first = areas[sheets.starts[sheet]], span = areas[sheets.starts[sheet + 1]] - first;
    const uint64_t mark = first + span * (2 * (i % rays) + 1) / (2 * rays);
    const Index t =
        sheets.members[partitionPoint(areas.size(), [&](size_t k) { return areas[k] > mark; }) - 1];
    const Triangle3f face = surface.corners(t);
    const Vec3f origin = randomPointIn(face, 8 * i);
    // Being shorter than the normal, the random part never turns the ray to the other side.
    const Vec3f direction = normalized(face.areaVector()) + randomDirection(8 * i + 2) * 0.9f;
    // The ray starts a few roundings away, so that it does not hit the face's neighbours in the same plane.
    const auto isOther = [&](Index leaf) { return bvh.triangleOf[leaf] != t; };
    for (int side = 0; side < 2; ++side) {
      if (Ray(origin, side ? -direction : direction).cast(bvh, 2e-6f, kInfinity, isOther).leaf == kNone)
        fetchAdd(escapes[2 * (i / rays) + side], 1);
    }
  });
  exec.forEach(chosen.size(), [=] ML_DEVICE(size_t i) {
    exposures[chosen[i]] = {float(escapes[2 * i]) / rays, float(escapes[2 * i + 1]) / rays};
  });
  return exposures;
}

}  // namespace meshlens::ML_BACKEND
