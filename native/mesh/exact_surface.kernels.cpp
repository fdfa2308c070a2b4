#include "mesh/exact_surface.hpp"

#include "core/bits.hpp"

namespace meshlens::ML_BACKEND {
namespace {

ML_DEVICE Triangle ascending(Triangle t) {
  const Index low = min(t.x, min(t.y, t.z)), high = max(t.x, max(t.y, t.z));
  return {low, t.x ^ t.y ^ t.z ^ low ^ high, high};
}

/// Each set of three vertices claims a slot of an open-addressed table, which keeps the lowest triangle seen.
Buffer<Index> firstWithSameVertices(Exec& exec, const Buffer<Triangle>& triangles) {
  const size_t count = triangles.size();
  const uint64_t slots = min<uint64_t>(2 * count, kNone);
  const Buffer<Index> table = exec.filled(slots, kNone);
  const Buffer<Index> slotOf = exec.tabulate<Index>(count, [=] ML_DEVICE(size_t t) {
    const Triangle key = ascending(triangles[t]);
    return (mix(mix(uint64_t{key.x} << 32 | key.y) ^ key.z) >> 32) * slots >> 32;
  });
  exec.forEach(count, [=] ML_DEVICE(size_t t) {
    if (t + 16 < count) prefetch(&table[loadRelaxed(slotOf[t + 16])]);
    if (repeatsVertex(triangles[t])) return;
    const Triangle key = ascending(triangles[t]);
    Index slot = slotOf[t];
    for (;; slot = slot + 1 == slots ? 0 : slot + 1) {
      Index holder = loadRelaxed(table[slot]);
      if (holder == kNone) holder = compareExchange(table[slot], kNone, t);
      if (holder == kNone) break;
      if (ascending(triangles[holder]) == key) {
        fetchMin(table[slot], t);
        break;
      }
    }
    storeRelaxed(slotOf[t], slot);
  });
  exec.forEach(count,
               [=] ML_DEVICE(size_t t) { slotOf[t] = repeatsVertex(triangles[t]) ? t : table[slotOf[t]]; });
  return slotOf;
}

}  // namespace

ExactSurface ExactSurface::build(Exec& exec, const Mesh& mesh) {
  ExactSurface surface{derive<Surface>(exec, mesh), derive<Source>(exec, mesh), {0}};
  const double rounding = exec.reduce(surface.points.size(), 0.0, Max{}, [=] ML_DEVICE(size_t point) {
    return largestComponent(absolute(surface.local(point) - surface.points[point].as<double>()));
  });
  // The least slack covers the rounding of `local` itself, and keeps the error bounds from underflowing.
  surface.rough.slack = static_cast<float>(rounding) + 0x1p-40f;
  return surface;
}

Redundancy Redundancy::build(Exec& exec, const Mesh& mesh) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const auto degenerate = exec.tabulate<uint8_t>(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = surface.triangles[t];
    if (repeatsVertex(v)) return true;
    const Triangle3f p = surface.corners(t);
    const int axis = largestAxis(absolute(p.areaVector()));
    if (surface.rough.turn(seenAlong(axis, p.a), seenAlong(axis, p.b), seenAlong(axis, p.c))) return false;
    return axisWithArea(surface.scaled(v.x), surface.scaled(v.y), surface.scaled(v.z)) < 0;
  });
  return {degenerate, firstWithSameVertices(exec, surface.triangles)};
}

}  // namespace meshlens::ML_BACKEND
