#include "mesh/surface.hpp"

#include "core/bits.hpp"
#include "mesh/drawn_in.hpp"
#include "mesh/same_place.hpp"
#include "mesh/separate_solids.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::ML_BACKEND {
namespace {

ML_DEVICE uint64_t hashOf(Vec3d position) {
  // Adding zero turns −0 into 0.
  const auto bits = [](double value) { return bitCast<uint64_t>(value + 0.0); };
  return mix(mix(mix(bits(position.x)) ^ bits(position.y)) ^ bits(position.z));
}

}  // namespace

// Each place claims a slot of an open-addressed table, which then keeps the lowest index seen: so the result
// does not depend on which thread came first.
Buffer<Index> firstAtSamePlace(Exec& exec, const Source& source, const Buffer<Index>& solids) {
  const size_t count = source.vertexCount();
  const uint64_t slots = min<uint64_t>(2 * count, kNone);
  const Buffer<Index> table = exec.filled(slots, kNone);
  // Hashing in a pass of its own leaves the next one short enough to overlap its cache misses.
  const Buffer<Index> slotOf = exec.tabulate<Index>(count, [=] ML_DEVICE(size_t vertex) {
    const uint64_t hash = hashOf(source.position(vertex));
    return ((solids.empty() ? hash : mix(hash + solids[vertex])) >> 32) * slots >> 32;
  });
  exec.forEach(count, [=] ML_DEVICE(size_t vertex) {
    constexpr size_t kAhead = 16;
    if (vertex + kAhead < count) prefetch(&table[loadRelaxed(slotOf[vertex + kAhead])]);
    const Vec3d position = source.position(vertex);
    Index slot = slotOf[vertex];
    for (;; slot = slot + 1 == slots ? 0 : slot + 1) {
      Index holder = loadRelaxed(table[slot]);
      if (holder == kNone) holder = compareExchange(table[slot], kNone, vertex);
      if (holder == kNone) break;
      if (source.position(holder) == position && (solids.empty() || solids[holder] == solids[vertex])) {
        if (vertex < holder) fetchMin(table[slot], vertex);
        break;
      }
    }
    storeRelaxed(slotOf[vertex], slot);
  });
  exec.forEach(count, [=] ML_DEVICE(size_t vertex) { slotOf[vertex] = table[slotOf[vertex]]; });
  return slotOf;
}

Source Source::build(Exec& exec, const Mesh& mesh) {
  return {exec.upload(mesh.positions.single), exec.upload(mesh.positions.wide),
          exec.upload(triangulationOf(exec.job, mesh).vertices)};
}

Surface Surface::build(Exec& exec, const Mesh& mesh) {
  const Source& source = derive<Source>(exec, mesh);
  const Box3d bounds = boundsOf(exec.job, mesh);
  const Frame frame = frameOf(exec.job, mesh);

  const Buffer<Index> first =
      firstAtSamePlace(exec, source, exec.upload(separateSolidsOf(exec.job, mesh).ofVertex));
  const Buffer<Index> corners = source.triangles.as<Index>();
  const Buffer<uint8_t> used = exec.zeroed<uint8_t>(first.size());
  exec.forEach(corners.size(),
               [=] ML_DEVICE(size_t corner) { storeRelaxed(used[first[corners[corner]]], 1); });
  const Buffer<Index> fileVertex =
      exec.select(used.size(), [=] ML_DEVICE(size_t vertex) { return used[vertex] != 0; });

  const Buffer<Index> weldedVertex(first.size());
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(fileVertex.size(), [=] ML_DEVICE(size_t point) {
    weldedVertex[fileVertex[point]] = point;
    return drawnIn(frame, source.position(fileVertex[point]));
  });
  Buffer<Triangle> triangles = source.triangles;
  if (fileVertex.size() < first.size()) {
    exec.forEach(first.size(), [=] ML_DEVICE(size_t vertex) {
      if (!used[vertex]) weldedVertex[vertex] = used[first[vertex]] ? weldedVertex[first[vertex]] : kNone;
    });
    triangles = exec.gather(weldedVertex, corners).as<Triangle>();
  }
  return {frame, drawnIn(exec.job, frame, bounds), points, triangles, weldedVertex, fileVertex};
}

}  // namespace meshlens::ML_BACKEND
