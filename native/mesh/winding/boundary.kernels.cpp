#include "mesh/winding/boundary.hpp"

#include "core/bits.hpp"
#include "mesh/adjacency.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Whether every edge is run as often each way, without finding the edges: each half-edge adds a 128-bit hash
/// of its ends that its reverse takes away. An open mesh passes for closed with odds of about 2⁻¹²⁸.
bool isBalanced(Exec& exec, const Buffer<Triangle>& triangles) {
  using Hashes = Vec3<uint64_t>;
  const Hashes total = exec.reduce(triangles.size(), Hashes{0, 0, 0}, Sum{}, [=] ML_DEVICE(size_t t) {
    const Triangle vertices = triangles[t];
    Hashes sum{0, 0, 0};
    for (int k = 0; k < 3; ++k) {
      const Index from = vertices[k], to = vertices[nextCorner(k)];
      const uint64_t hash = mix(uint64_t{min(from, to)} << 32 | max(from, to));
      sum += Hashes{hash, mix(hash), 0} * static_cast<uint64_t>((from < to) - (from > to));
    }
    return sum;
  });
  return total == Hashes{0, 0, 0};
}

/// How many more of the edge's half-edges run to its higher vertex than from it.
ML_DEVICE int surplusOf(const Edges& edges, const Buffer<Triangle>& triangles, size_t edge) {
  int surplus = 0;
  for (const Index half : edges[edge])
    surplus += vertexAt(triangles, half) < vertexAt(triangles, nextAround(half)) ? 1 : -1;
  return surplus;
}

/// The indices of `keys`, in the keys' order.
Buffer<Index> sortedOrder(Exec& exec, const Buffer<Index>& keys, size_t largestKey) {
  Buffer<Index> sorted = exec.copy(keys);
  Buffer<Index> order = exec.tabulate<Index>(keys.size(), [] ML_DEVICE(size_t i) { return i; });
  exec.sortPairs(sorted, order, bitsFor(largestKey));
  return order;
}

}  // namespace

Boundary Boundary::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Triangle> triangles = surface.triangles;
  if (isBalanced(exec, triangles)) return {};

  const Edges& edges = derive<Edges>(exec, mesh);
  const Buffer<Index> places = exec.offsets(
      edges.size(), [=] ML_DEVICE(size_t edge) { return abs(surplusOf(edges, triangles, edge)); });
  const size_t count = exec.last(places);
  const Buffer<Index> from(count), to(count);
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    if (places[edge] == places[edge + 1]) return;
    const Index half = edges[edge][0];
    Index a = vertexAt(triangles, half), b = vertexAt(triangles, nextAround(half));
    if ((a < b) != (surplusOf(edges, triangles, edge) > 0)) exchange(a, b);
    for (Index place = places[edge]; place < places[edge + 1]; ++place) from[place] = a, to[place] = b;
  });

  // As many edges leave each vertex as arrive, so the two orders pair them up, and the pairs close into
  // loops.
  const Buffer<Index> leaving = sortedOrder(exec, from, surface.points.size());
  const Buffer<Index> arriving = sortedOrder(exec, to, surface.points.size());
  const Buffer<Index> successors(count);
  exec.forEach(count, [=] ML_DEVICE(size_t i) { successors[arriving[i]] = leaving[i]; });

  const BoundaryTree tree = buildBoundaryTree(exec.job, exec.download(exec.gather(surface.points, from)),
                                              exec.download(successors));
  return {exec.upload(tree.nodes), exec.upload(tree.points), count};
}

Boundary Boundary::rotated(Exec& exec, Rotation rotation) const {
  const Boundary& original = *this;
  const Buffer<BoundaryNode> turnedNodes = exec.tabulate<BoundaryNode>(nodes.size(), [=] ML_DEVICE(size_t i) {
    BoundaryNode node = original.nodes[i];
    node.centre = rotation(node.centre);
    node.dipole = rotation(node.dipole);
    const Vec3f x = rotation({1, 0, 0}), y = rotation({0, 1, 0}), z = rotation({0, 0, 1});
    node.second = node.second.substituted(x, y, z);
    node.third = node.third.substituted(x, y, z);
    return node;
  });
  return {turnedNodes,
          exec.tabulate<Vec3f>(points.size(),
                               [=] ML_DEVICE(size_t i) { return rotation.point(original.points[i]); }),
          edgeCount};
}

WindingMethod WindingMethod::choose(Exec& exec, const Mesh& mesh, uint64_t queries, bool mustBeExact) {
  // Both count evaluations of one edge for one query. The first is too little work to be worth approximating,
  // and the second keeps a launch short enough to be cancelled.
  constexpr double kCheap = 5e7, kMostInLaunch = kBackend == Backend::cuda ? 4e9 : 4e8;
  const double edges = derive<Boundary>(exec, mesh).edgeCount;
  // About what a query costs through the tree, in the same measure. With 32 edges or fewer it saves nothing.
  const double throughTree = 16 + 4 * std::sqrt(min(edges, 1e6));
  const bool exact = mustBeExact || edges <= 32 || edges * queries <= kCheap;
  return {exact,
          static_cast<uint64_t>(clamp(kMostInLaunch / (exact ? edges + 1 : throughTree), 1.0, 0x1p26))};
}

}  // namespace meshlens::ML_BACKEND
