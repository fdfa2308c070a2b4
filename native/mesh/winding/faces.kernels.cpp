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

/// With nests, it leaves out the duplicates, for which it needs `original`.
Buffer<float> windEachFace(Exec& exec, const Mesh& mesh, const Nests& nests, const Buffer<Index>& original) {
  const Bvh& faces = derive<Bvh>(exec, mesh);
  const Boundary& boundary = derive<Boundary>(exec, mesh);
  const size_t count = faces.leaves.size();
  const WindingMethod method = WindingMethod::choose(exec, mesh, 2 * count);
  const Boundary rough = method.exact ? Boundary{} : roughened(exec, boundary);
  const Flanks flanks = Flanks::of(exec.job, mesh);
  const Buffer<float> values(count);
  exec.forEachLaunch("Looking for buried faces", count, method.mostQueries / 8, [&](Chunk chunk) {
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      const Index t = faces.triangleOf[chunk.first + i];
      if (!original.empty() && original[t] != t) return;
      const Triangle3f triangle = faces.leaves[chunk.first + i];
      const Vec3f offset = flanks.offsetOf(triangle);
      const float ofClosed = nests.ofClosed.empty() ? 0 : nests.ofClosed[t];
      const auto mean = [&](const Boundary& edges) {
        float sum = offset == Vec3f{0, 0, 0} ? NAN : 0;
        for (float side = -1; side <= 1; side += 2)
          sum += windingAt(nests.open, edges, method.exact, snapped(triangle.centroid() + offset * side));
        return ofClosed + sum / 2;
      };
      // Only values near the limits for buried and inside-out faces (1.01 and −0.25) need to be precise.
      // These ranges stay about 0.3 away from them, which is many times the estimate's error.
      const float estimate = method.exact ? NAN : mean(rough);
      const bool isPlain = estimate < -0.55f || (estimate > 0.05f && estimate < 0.65f) || estimate > 1.3f;
      values[t] = isPlain ? estimate : mean(boundary);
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
