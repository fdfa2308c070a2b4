// Nearest::toBundle on a CPU. The loops over the lanes are free of branches, so that the compiler makes
// vector code of it.
#include "mesh/distance/nearest.hpp"

namespace meshlens::cpu {
namespace {

constexpr int kLanes = Nearest::kBundle, kWidth = Nearest::kWidth;

struct Pending {
  alignas(32) float bounds[kLanes];
  Index at;
  int packSize;
};

Vec3f either(bool first, Vec3f a, Vec3f b) {
  return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

struct Bundle {
  alignas(32) float x[kLanes], y[kLanes], z[kLanes], least[kLanes], reach[kLanes];
  Index leaves[kLanes];

  Vec3f query(int lane) const { return {x[lane], y[lane], z[lane]}; }

  template <class Holds>
  static bool inAnyLane(const Holds& holds) {
    int any = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) any |= -int{holds(lane)};
    return any;
  }

  /// Returns the bits of the least bound among the lanes that want the child, or kNone.
  uint32_t bound(const Nearest::Node& node, int child, Pending& __restrict pending) const {
    pending.at = node.children[child], pending.packSize = node.packSizes[child];
    uint32_t nearest = kNone;
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) {
      const float squared = pending.bounds[lane] = node.squaredDistanceTo(query(lane), child);
      nearest = min(nearest, __builtin_bit_cast(uint32_t, squared) | -uint32_t{!(squared < reach[lane])});
    }
    return nearest;
  }

  void offer(int lane, float distance, Index leaf) {
    const bool isBetter = (distance < least[lane]) | ((distance == least[lane]) & (leaf < leaves[lane]));
    leaves[lane] = isBetter ? leaf : leaves[lane];
    least[lane] = min(least[lane], distance);
    reach[lane] = Nearest::reachOf(least[lane], query(lane));
  }

  ML_NOINLINE void visitSliver(const Triangle3f& triangle, Index leaf) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if (Nearest::mayBeWithin(reach[lane], triangle, query(lane)))
        offer(lane, squaredLength(triangle.closestTo(query(lane)) - query(lane)), leaf);
    }
  }

  /// The very arithmetic of Triangle3f::closestTo, with both sides of each of its branches worked out.
  void visit(const Triangle3f triangle, Index leaf) {
    const Vec3f a = triangle.a, b = triangle.b, c = triangle.c, normal = triangle.areaVector();
    const float squared = squaredLength(normal), sides = squaredLength(b - a) + squaredLength(c - a);
    if (squared <= sides * sides * 1e-3f) return visitSliver(triangle, leaf);
    for (int lane = 0; lane < kLanes; ++lane) {
      const Vec3f point = query(lane);
      const auto toEdge = [&](Vec3f from, Vec3f to) {
        const Vec3f along = to - from;
        const float share = dot(point - from, along), whole = squaredLength(along);
        const Vec3f closest =
            either(share <= 0, from, either(share >= whole, to, from + along * (share / whole)));
        const float distance = squaredLength(closest - point);
        return dot(cross(along, point - from), normal) >= 0 ? kInfinity : distance;
      };
      const float toEdges = min(toEdge(a, b), min(toEdge(b, c), toEdge(c, a)));
      const float toFace = squaredLength(point - normal * (dot(point - a, normal) / squared) - point);
      offer(lane, toEdges < kInfinity ? toEdges : toFace, leaf);
    }
  }

  void visitPack(const Nearest& tree, Index first, int size) {
    uint32_t open = 0;
    for (int k = 0; k < size; ++k) {
      const Triangle3f triangle = tree.bvh.leaves[first + k];
      open |= inAnyLane([&](int lane) { return Nearest::mayBeWithin(reach[lane], triangle, query(lane)); })
              << k;
    }
    for (; open != 0; open &= open - 1) {
      const Index leaf = first + __builtin_ctz(open);
      visit(tree.bvh.leaves[leaf], leaf);
    }
  }
};

void fetchAhead(const Nearest& tree, const Pending& child) {
  constexpr int kCacheLine = 64;
  const char* start = child.packSize > 0 ? reinterpret_cast<const char*>(&tree.bvh.leaves[child.at])
                                         : reinterpret_cast<const char*>(&tree.nodes[child.at]);
  // A whole node, or somewhat more than a pack.
  for (size_t offset = 0; offset < sizeof(Nearest::Node); offset += kCacheLine) prefetch(start + offset);
}

/// Returns false where the tree is too deep.
ML_VECTORISED bool search(const Nearest& tree, Bundle& __restrict bundle, const Bvh::Closest* hints) {
  for (int lane = 0; lane < kLanes; ++lane) {
    const Index leaf = hints[lane].leaf;
    if (lane == 0 || leaf != hints[lane - 1].leaf) bundle.visit(tree.bvh.leaves[leaf], leaf);
  }
  Pending pending[Nearest::kMostPending];
  pending[0] = {};
  for (int depth = 1; depth > 0;) {
    const Pending& next = pending[--depth];
    if (!bundle.inAnyLane([&](int lane) { return next.bounds[lane] < bundle.reach[lane]; })) continue;
    if (next.packSize > 0) {
      bundle.visitPack(tree, next.at, next.packSize);
      continue;
    }
    if (depth + kWidth > Nearest::kMostPending) return false;
    const Nearest::Node& node = tree.nodes[next.at];
    uint32_t least = kNone;
    const int first = depth;
    int nearest = 0;
    for (int child = 0; child < kWidth && node.middles[0][child] < kInfinity; ++child) {
      const uint32_t bound = bundle.bound(node, child, pending[depth]);
      nearest = bound < least ? depth : nearest, least = min(least, bound);
      depth += bound != kNone;
    }
    for (int i = first; i < depth; ++i) fetchAhead(tree, pending[i]);
    if (least != kNone) exchange(pending[nearest], pending[depth - 1]);
  }
  return true;
}

}  // namespace

void Nearest::toBundle(const Vec3f* queries, Bvh::Closest* found) const {
  const auto isPlain = [](Vec3f query) { return !std::isnan(query.x) && !isFar(query); };
  const Vec3f* plain = std::find_if(queries, queries + kLanes, isPlain);
  Bundle bundle;
  bool isSearched = false;
  if (plain < queries + kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const Vec3f query = isPlain(queries[lane]) ? queries[lane] : *plain;
      bundle.x[lane] = query.x, bundle.y[lane] = query.y, bundle.z[lane] = query.z;
      bundle.least[lane] = bundle.reach[lane] = kInfinity, bundle.leaves[lane] = 0;
    }
    isSearched = search(*this, bundle, found);
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    const Index leaf = isSearched ? bundle.leaves[lane] : 0;
    if (isSearched && isPlain(queries[lane]))
      found[lane] = {bundle.least[lane], leaf, bvh.leaves[leaf].closestTo(queries[lane])};
    else if (!std::isnan(queries[lane].x))
      found[lane] = bvh.closestTo(queries[lane]);
  }
}

}  // namespace meshlens::cpu
