// Each leaf of the BVH is tested against the later leaves whose boxes touch its own. Rounding to float32
// keeps the order of coordinates, so boxes that touch in the file also touch here, without padding. In a
// loose tree, a Sieve turns away most of the nodes that the boxes let through.
#include "mesh/findings/intersections.hpp"

#include "core/bits.hpp"
#include "mesh/bulk.hpp"
#include "mesh/bvh.hpp"
#include "mesh/bvh/regroup.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/sieve.hpp"
#include "mesh/findings/triangle_pair.hpp"
#include "mesh/separate_solids.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Together they bound a launch's time, however many triangles lie on top of each other.
constexpr size_t kSearchesPerLaunch = 1 << 20;
constexpr int kTestsPerSearch = 128;
/// Unfinished searches are cut up until there are about this many, so that a huge triangle is not left to one
/// thread.
constexpr size_t kEnoughSearches = kBackend == Backend::cuda ? 1 << 16 : 1 << 10;

/// For the partners of `leaf` among the leaves after `done`, up to `last`.
struct Search {
  Index leaf, done, last;
};

struct PairFinder {
  ExactSurface surface;
  Bvh bvh;
  /// For each leaf, its points; kNone for one that is left out.
  Buffer<Triangle> verticesOf;
  Intersections found;
  /// Where the pairs are wanted: how many there are so far, and those that there is room for.
  Buffer<uint64_t> listed, list;
  /// For each triangle, or empty. Separate solids may meet.
  Buffer<Index> solidOf;
  Sieve sieve;

  /// A leaf's corners from `start` on, which puts the shared ones first.
  struct Turned {
    Index leaf;
    int start;
    ML_DEVICE size_t corner(int k) const { return 3 * size_t{leaf} + (0x924 >> 2 * (start + k) & 3); }
  };

  ML_DEVICE bool meetInFile(int shared, Turned a, Turned b, int axis) const {
    const Index* points = &verticesOf[0].x;
    Vec3d p[3], q[3];
    for (int k = 0; k < 3; ++k) {
      p[k] = surface.scaled(points[a.corner(k)]);
      q[k] = surface.scaled(points[b.corner(k)]);
    }
    // On a tilted plane, shadows need far fewer digits than sides do.
    return !shadowsApartAlong(axis, shared, p, q) && meetExactly(shared, p, q);
  }

  ML_SHARED bool hasFarPoint() const { return surface.rough.slack >= 0x1p-20f; }

  /// The surface's slack is that of its worst point. Where that one lies far out, most pairs need far less.
  ML_DEVICE RoughSigns roughFor(Index a, Index b) const {
    if (!hasFarPoint()) return surface.rough;
    const Box3f box = bvh.leaves[a].box().merged(bvh.leaves[b].box());
    return {min(surface.rough.slack, magnitudeOf(box) * 0x1p-24f + 0x1p-39f)};
  }

  /// Neighbours on a smooth or flat surface are told apart by their shadows along `axis`, and most other
  /// pairs by their planes. Few are left for double precision.
  ML_DEVICE bool meet(int shared, Turned a, Turned b, int axis, RoughSigns rough) const {
    const float* x = &bvh.leaves[0].a.x + nextCorner(axis);
    const float* y = &bvh.leaves[0].a.x + previousCorner(axis);
    const auto shadow = [&](size_t corner) { return Vec2<float>{x[3 * corner], y[3 * corner]}; };
    const Vec2<float> flatA[3] = {shadow(a.corner(0)), shadow(a.corner(1)), shadow(a.corner(2))};
    const Vec2<float> flatB[3] = {shadow(b.corner(0)), shadow(b.corner(1)), shadow(b.corner(2))};
    const auto turn = [&](Vec2<float> p, Vec2<float> q, Vec2<float> r) { return rough.turn(p, q, r); };
    if (shadowsApart(shared, flatA, flatB, turn)) return false;

    const Vec3f* points = &bvh.leaves[0].a;
    const Vec3f p[3] = {points[a.corner(0)], points[a.corner(1)], points[a.corner(2)]};
    const Vec3f q[3] = {points[b.corner(0)], points[b.corner(1)], points[b.corner(2)]};
    return !clearsPlane(rough, shared, p, q) && !clearsPlane(rough, shared, q, p) &&
           meetInFile(shared, a, b, axis);
  }

  /// A bit for each vertex of `a` that `b` has too.
  ML_DEVICE static int sharedCorners(Triangle a, Triangle b) {
    const auto inB = [&](Index vertex) -> int { return (vertex == b.x) | (vertex == b.y) | (vertex == b.z); };
    return inB(a.x) | inB(a.y) << 1 | inB(a.z) << 2;
  }

  ML_DEVICE void test(Index leaf, Index other, int axis, RoughSigns rough) const {
    const Triangle a = verticesOf[leaf], b = verticesOf[other];
    if (b.x == kNone) return;
    if (!solidOf.empty() && solidOf[bvh.triangleOf[leaf]] != solidOf[bvh.triangleOf[other]]) return;
    const int inA = sharedCorners(a, b), inB = sharedCorners(b, a);
    // Two bits for each mask: how many it has set, and the corner at which their run starts.
    constexpr int kCounts = 0b11'10'10'01'10'01'01'00, kStarts = 0b00'01'10'10'00'01'00'00;
    if (!meet(kCounts >> 2 * inA & 3, {leaf, kStarts >> 2 * inA & 3}, {other, kStarts >> 2 * inB & 3}, axis,
              rough))
      return;
    const Index s = bvh.triangleOf[leaf], t = bvh.triangleOf[other];
    fetchMin(found.partner[s], t);
    fetchMin(found.partner[t], s);
    fetchAdd(found.laterPartners[min(s, t)], 1);
    if (list.empty()) return;
    if (const uint64_t place = fetchAdd(listed[0], 1); place < list.size())
      list[place] = uint64_t{min(s, t)} << 32 | max(s, t);
  }

  /// Returns the last leaf that it has dealt with. Node i parts leaf i from leaf i + 1, so the subtrees that
  /// follow a leaf are reached without a walk down from the root. What only a loose tree or a far point
  /// needs is compiled out for an ordinary mesh.
  template <bool kAwkward>
  ML_VECTORISED ML_DEVICE Index advance(Search search) const {
    if (verticesOf[search.leaf].x == kNone) return search.last;
    const Triangle3f triangle = bvh.leaves[search.leaf];
    const Box3f box = triangle.box();
    const int axis = largestAxis(absolute(triangle.areaVector()));
    const Prober prober(triangle);

    // Gathering first keeps a warp's threads together through the tests.
    constexpr int kBatch = 16;
    Index pending[Bvh::kDepth + 2], batch[kBatch];
    int depth = 0;
    Index after = search.done;
    for (int tested = 0;; tested += kBatch) {
      int count = 0;
      while (count < kBatch) {
        if (depth == 0) {
          while (after < search.last && !box.overlaps(bvh.nodes[after].boxes[1]))
            after = bvh.nodes[after].last;
          if (after >= search.last) break;
          pending[depth++] = bvh.nodes[after].children[1];
          after = bvh.nodes[after].last;
        }
        const Index at = pending[--depth];
        if (at & Bvh::kLeaf) {
          batch[count++] = at & ~Bvh::kLeaf;
          continue;
        }
        if (kAwkward && bvh.isLoose() && !sieve.mayMeet(bvh, search.leaf, prober, at)) continue;
        const Bvh::Node& node = bvh.nodes[at];
        pending[depth] = node.children[1];
        depth += (at < search.last) & box.overlaps(node.boxes[1]);
        pending[depth] = node.children[0];
        depth += box.overlaps(node.boxes[0]);
      }
      for (int i = 0; i < count; ++i)
        test(search.leaf, batch[i], axis, kAwkward ? roughFor(search.leaf, batch[i]) : surface.rough);
      if (count < kBatch) return search.last;
      if (tested + kBatch >= kTestsPerSearch) return batch[kBatch - 1];
    }
  }
};

/// Advances each search, and returns what is left of them.
Buffer<Search> advanceAll(Exec& exec, const PairFinder& finder, const Buffer<Search>& searches) {
  if (finder.bvh.isLoose() || finder.hasFarPoint()) {
    exec.forEach(searches.size(),
                 [=] ML_DEVICE(size_t i) { searches[i].done = finder.advance<true>(searches[i]); });
  } else {
    exec.forEach(searches.size(),
                 [=] ML_DEVICE(size_t i) { searches[i].done = finder.advance<false>(searches[i]); });
  }
  const Buffer<Index> unfinished =
      exec.select(searches.size(), [=] ML_DEVICE(size_t i) { return searches[i].done < searches[i].last; });
  const size_t pieces = clamp<size_t>(kEnoughSearches / max<size_t>(unfinished.size(), 1), 1, 64);
  return exec.tabulate<Search>(unfinished.size() * pieces, [=] ML_DEVICE(size_t i) {
    const Search whole = searches[unfinished[i / pieces]];
    const uint64_t left = whole.last - whole.done, piece = i % pieces;
    return Search{whole.leaf, static_cast<Index>(whole.done + left * piece / pieces),
                  static_cast<Index>(whole.done + left * (piece + 1) / pieces)};
  });
}

/// Whether the solids lie so much in one place that a search in one would mostly meet the others.
bool arePiled(const SeparateSolids& solids, Vec3d bulkSize) {
  /// Solids that stand side by side have boxes with a few times the area of the box around them all.
  constexpr double kPile = 16;
  const auto areaOf = [](Vec3d size) { return size.x * size.y + size.y * size.z + size.z * size.x; };
  double sum = 0;
  for (const Box3d& box : solids.boxes) sum += box.isEmpty() ? 0 : areaOf(lowest(box.size(), bulkSize));
  return sum > kPile * areaOf(bulkSize);
}

/// Stops early where `list` overflows.
PairFinder findPairs(Exec& exec, const Mesh& mesh, const Buffer<uint64_t>& list) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  const SeparateSolids& solids = separateSolidsOf(exec.job, mesh);
  const Buffer<Index> solidOf = exec.upload(solids.ofTriangle);
  const bool piled = arePiled(solids, bulkOf(exec.job, mesh).size());
  const Bvh& shared = derive<Bvh>(exec, mesh);
  const Bvh bvh = piled ? regrouped(exec, shared, solidOf, solids.size()) : shared;
  const size_t count = surface.triangles.size();
  const Buffer<Triangle> verticesOf = exec.tabulate<Triangle>(count, [=] ML_DEVICE(size_t leaf) {
    const Index t = bvh.triangleOf[leaf];
    const bool leftOut = redundancy.degenerate[t] || redundancy.isDuplicate(t);
    return leftOut ? Triangle{kNone, kNone, kNone} : surface.triangles[t];
  });
  const Intersections found{0, exec.filled(count, kNone), exec.zeroed<Index>(count)};
  const PairFinder finder{surface,
                          bvh,
                          verticesOf,
                          found,
                          exec.zeroed<uint64_t>(1),
                          list,
                          solidOf,
                          Sieve::of(exec, surface, bvh)};

  for (size_t first = 0; first < count; first += kSearchesPerLaunch) {
    const size_t leaves = min(count - first, size_t{kSearchesPerLaunch});
    Buffer<Search> searches = exec.tabulate<Search>(leaves, [=] ML_DEVICE(size_t i) {
      const Index leaf = first + i;
      const auto isLater = [&](size_t other) {
        return solidOf[bvh.triangleOf[other]] > solidOf[bvh.triangleOf[leaf]];
      };
      return Search{leaf, leaf, static_cast<Index>((piled ? partitionPoint(count, isLater) : count) - 1)};
    });
    while (!searches.empty()) {
      exec.job.progress("Finding self-intersections", static_cast<double>(first) / count);
      searches = advanceAll(exec, finder, searches);
      if (!list.empty() && exec.last(finder.listed) > list.size()) return finder;
    }
  }
  return finder;
}

}  // namespace

Intersections Intersections::build(Exec& exec, const Mesh& mesh) {
  Intersections found = findPairs(exec, mesh, {}).found;
  found.pairs = exec.reduce(found.partner.size(), uint64_t{0}, Sum{},
                            [=] ML_DEVICE(size_t t) { return found.laterPartners[t]; });
  return found;
}

std::optional<Buffer<uint64_t>> listIntersections(Exec& exec, const Mesh& mesh, uint64_t limit) {
  const PairFinder finder = findPairs(exec, mesh, Buffer<uint64_t>(limit));
  const uint64_t count = exec.last(finder.listed);
  if (count > limit) return std::nullopt;
  Buffer<uint64_t> pairs = exec.copy(finder.list.slice(0, count));
  Buffer<Index> unused = exec.zeroed<Index>(count);
  exec.sortPairs(pairs, unused, 32 + bitsFor(mesh.triangleCount()));
  return pairs;
}

}  // namespace meshlens::ML_BACKEND
