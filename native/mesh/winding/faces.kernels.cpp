// Winding numbers at a mesh's own faces: two rays each, unless the rays would cross very many faces.
#include "core/bits.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/triangulation.hpp"
#include "mesh/winding/at_point.hpp"
#include "mesh/winding/flanks.hpp"
#include "mesh/winding/nests.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The same boundary, with slivers standing in from much nearer. Its sums are off by a few hundredths.
Boundary roughened(Exec& exec, Boundary boundary) {
  const Buffer<BoundaryNode> nodes = boundary.nodes;
  boundary.nodes = exec.tabulate<BoundaryNode>(nodes.size(), [=] ML_DEVICE(size_t i) {
    BoundaryNode node = nodes[i];
    node.farSquared = min(node.farSquared, 2 * node.radiusSquared);
    return node;
  });
  return boundary;
}

/// Flanks come in pairs, the back and then the front.
ML_DEVICE float meanOfPair(const Buffer<float>& values, size_t pair) {
  return (values[2 * pair] + values[2 * pair + 1]) / 2;
}

/// Only values near the limits for buried and inside-out faces (1.01 and −0.25) need to be precise. These
/// ranges reach about 0.3 from them, which is many times the estimate's error.
ML_DEVICE bool isNearLimit(float estimate) {
  return (estimate >= -0.55f && estimate <= 0.05f) || (estimate >= 0.65f && estimate <= 1.3f);
}

/// The crossings at pairs of flanks, plus the boundary's sum. With `rough` empty, it is exact.
Buffer<float> withBoundary(Exec& exec, const Boundary& boundary, const Boundary& rough,
                           const Buffer<Vec3f>& points, const Buffer<float>& crossings) {
  if (boundary.edgeCount == 0) return crossings;
  const bool exact = rough.edgeCount == 0;
  const Buffer<float> sums = exec.copy(crossings);
  const Buffer<Index> wanted =
      exec.select(sums.size(), [=] ML_DEVICE(size_t i) { return !std::isnan(crossings[i]); });
  addTurns(exec, exact ? boundary : rough, exact, points, wanted, sums);
  if (exact) return sums;
  const Buffer<Index> again =
      exec.select(sums.size(), [=] ML_DEVICE(size_t i) { return isNearLimit(meanOfPair(sums, i / 2)); });
  exec.forEach(again.size(), [=] ML_DEVICE(size_t i) { sums[again[i]] = crossings[again[i]]; });
  addTurns(exec, boundary, false, points, again, sums);
  return sums;
}

/// With nests, it leaves out the duplicates, for which it needs `original`.
Buffer<float> windEachFace(Exec& exec, const Mesh& mesh, const Nests& nests, const Buffer<Index>& original) {
  /// Keeps the working memory near 100 MB.
  constexpr uint64_t kMostFaces = 1 << 21;
  const Bvh& faces = derive<Bvh>(exec, mesh);
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  const size_t count = faces.leaves.size();
  const WindingMethod method = WindingMethod::choose(exec, mesh, 2 * count);
  const Boundary rough = method.exact ? Boundary{} : roughened(exec, boundary);
  const Flanks flanks = Flanks::of(exec.job, mesh);
  const Buffer<float> values(count);
  const uint64_t perLaunch = min(method.mostQueries / 8, uint64_t{kMostFaces});
  exec.forEachLaunch("Looking for buried faces", count, perLaunch, [&](Chunk chunk) {
    const Buffer<Vec3f> points(2 * chunk.count);
    const Buffer<float> crossings = exec.tabulate<float>(points.size(), [=] ML_DEVICE(size_t i) -> float {
      const Index t = faces.triangleOf[chunk.first + i / 2];
      const Triangle3f triangle = faces.leaves[chunk.first + i / 2];
      const Vec3f offset = flanks.offsetOf(triangle);
      if (offset == Vec3f{0, 0, 0} || (!original.empty() && original[t] != t)) return NAN;
      points[i] = snapped(triangle.centroid() + (i % 2 ? offset : -offset));
      return (nests.ofClosed.empty() ? 0 : nests.ofClosed[t]) + crossingsAbove(nests.open, points[i]);
    });
    const Buffer<float> sums = withBoundary(exec, boundary, rough, points, crossings);
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      values[faces.triangleOf[chunk.first + i]] = meanOfPair(sums, i);
    });
  });
  return values;
}

/// How many triangles' boxes a ray along the axis passes, on average, from just behind a face.
double depthAlong(Exec& exec, const Mesh& mesh, int axis) {
  constexpr size_t kRays = 32;
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Flanks flanks = Flanks::of(exec.job, mesh);
  const Buffer<Index> passed = exec.tabulate<Index>(kRays, [=] ML_DEVICE(size_t i) {
    Box3f ray = Box3f::around(flanks.at(bvh.leaves[mix(i + 1) % bvh.leaves.size()], -1));
    ray.high[axis] = kInfinity;
    Index count = 0;
    bvh.forEachLeaf([&](const Box3f& box) { return box.overlaps(ray); }, [&](Index) { ++count; });
    return count;
  });
  double sum = 0;
  for (const Index count : exec.download(passed)) sum += count;
  return sum / kRays;
}

/// The same triangles, turned so that the axis becomes z. That only trades coordinates, so it is exact.
MeshRef withAxisUp(const Job& job, const Mesh& mesh, int axis) {
  const Array<Vec3d> turned(mesh.vertexCount());
  for (size_t vertex = 0; vertex < turned.size(); ++vertex) {
    const Vec3d place = mesh.positions[vertex];
    turned[vertex] = {place[nextCorner(axis)], place[previousCorner(axis)], place[axis]};
  }
  return share({.positions = {.wide = turned}, .corners = triangulationOf(job, mesh).vertices.as<Index>()});
}

Buffer<float> windNested(Exec& exec, const Mesh& mesh) {
  const Buffer<Index> original = derive<Redundancy>(exec, mesh).original;
  return exec.gather(windEachFace(exec, mesh, Nests::of(exec, mesh), original), original);
}

}  // namespace

Buffer<float> windingAtFaces(Exec& exec, const Mesh& mesh) {
  /// Up to this depth, rays cost less than the search for crossing faces that would spare them.
  constexpr double kDeep = 48;
  /// A smaller mesh is done in a millisecond, however it lies.
  constexpr size_t kFewTriangles = 256;
  const double depth = mesh.triangleCount() < kFewTriangles ? 0 : depthAlong(exec, mesh, 2);
  if (depth <= kDeep) return windEachFace(exec, mesh, {{}, derive<Bvh>(exec, mesh)}, {});

  // A stack is shallow when seen from its side.
  for (int axis = 0; axis < 2; ++axis) {
    const double across = depthAlong(exec, mesh, axis);
    if (across > depth / 4) continue;
    const MeshRef turned = withAxisUp(exec.job, mesh, axis);
    return across <= kDeep ? windEachFace(exec, *turned, {{}, derive<Bvh>(exec, *turned)}, {})
                           : windNested(exec, *turned);
  }
  return windNested(exec, mesh);
}

}  // namespace meshlens::ML_BACKEND
