// Every loop over the lanes here is free of branches, so that the compiler makes vector code of it.
#include "mesh/distance/nearest.hpp"

namespace meshlens::cpu {
namespace {

constexpr int kLanes = Nearest::kBundle;

struct Pending {
  alignas(32) float bounds[kLanes];
  Index at;
};

Vec3f either(bool first, Vec3f a, Vec3f b) {
  return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

struct Bundle {
  alignas(32) float x[kLanes], y[kLanes], z[kLanes], least[kLanes], reach[kLanes];
  Index leaves[kLanes];

  Vec3f query(int lane) const { return {x[lane], y[lane], z[lane]}; }

  bool wants(const Pending& node) const {
    int any = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) any |= node.bounds[lane] < reach[lane];
    return any;
  }

  /// Returns whether any lane wants the child.
  bool bound(const Nearest& tree, Index parent, int side, Pending& __restrict child) const {
    const Box3f box = tree.bvh.nodes[parent].boxes[side];
    const Disc disc = tree.discs[size_t{2} * parent + side];
    child.at = tree.bvh.nodes[parent].children[side];
    if (child.at & Bvh::kLeaf)
      prefetch(&tree.bvh.leaves[child.at & ~Bvh::kLeaf]);
    else
      prefetch(&tree.bvh.nodes[child.at]), prefetch(&tree.discs[size_t{2} * child.at]);
    for (int lane = 0; lane < kLanes; ++lane)
      child.bounds[lane] = max(box.squaredDistanceTo(query(lane)), disc.squaredDistanceTo(query(lane)));
    return wants(child);
  }

  /// The very arithmetic of Triangle3f::closestTo, with both sides of each of its branches worked out.
  void visit(const Triangle3f triangle, Index leaf) {
    const Vec3f a = triangle.a, b = triangle.b, c = triangle.c, normal = triangle.areaVector();
    const float squared = squaredLength(normal);
    const float inward = squared <= squaredLength(b - a) * squaredLength(c - a) * 1e-9f ? kInfinity : 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Vec3f point = query(lane);
      const auto toEdge = [&](Vec3f from, Vec3f to) {
        const Vec3f along = to - from;
        const float share = dot(point - from, along), whole = squaredLength(along);
        const Vec3f closest =
            either(share <= 0, from, either(share >= whole, to, from + along * (share / whole)));
        const float distance = squaredLength(closest - point);
        return dot(cross(along, point - from), normal) >= inward ? kInfinity : distance;
      };
      const float toEdges = min(toEdge(a, b), min(toEdge(b, c), toEdge(c, a)));
      const float toFace = squaredLength(point - normal * (dot(point - a, normal) / squared) - point);
      const float distance = toEdges < kInfinity ? toEdges : toFace;
      const bool isBetter = (distance < least[lane]) | ((distance == least[lane]) & (leaf < leaves[lane]));
      leaves[lane] = isBetter ? leaf : leaves[lane];
      least[lane] = min(least[lane], distance);
      reach[lane] = Nearest::reachOf(least[lane]);
    }
  }
};

ML_VECTORISED void search(const Nearest& tree, Bundle& __restrict bundle) {
  Pending pending[Bvh::kDepth + 2];
  int depth = 0;
  for (Index at = tree.bvh.root;;) {
    if (at & Bvh::kLeaf) {
      bundle.visit(tree.bvh.leaves[at & ~Bvh::kLeaf], at & ~Bvh::kLeaf);
    } else {
      Pending &first = pending[depth], &second = pending[depth + 1];
      const bool wantsFirst = bundle.bound(tree, at, 0, first),
                 wantsSecond = bundle.bound(tree, at, 1, second);
      if (wantsFirst && wantsSecond) {
        int votes = 0;
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane) votes += first.bounds[lane] < second.bounds[lane];
        const bool firstIsNearer = votes > kLanes / 2;
        at = firstIsNearer ? first.at : second.at;
        if (firstIsNearer) first = second;
        ++depth;
        continue;
      }
      if (wantsFirst || wantsSecond) {
        at = wantsFirst ? first.at : second.at;
        continue;
      }
    }
    do {
      if (depth == 0) return;
    } while (!bundle.wants(pending[--depth]));
    at = pending[depth].at;
  }
}

}  // namespace

void Nearest::toBundle(const Vec3f* queries, Bvh::Closest* found) const {
  if (std::any_of(queries, queries + kLanes, isFar)) {
    std::transform(queries, queries + kLanes, found, [&](Vec3f query) { return to(query); });
    return;
  }
  Bundle bundle;
  for (int lane = 0; lane < kLanes; ++lane) {
    bundle.x[lane] = queries[lane].x, bundle.y[lane] = queries[lane].y, bundle.z[lane] = queries[lane].z;
    bundle.least[lane] = bundle.reach[lane] = kInfinity, bundle.leaves[lane] = kNone;
  }
  search(*this, bundle);
  for (int lane = 0; lane < kLanes; ++lane) {
    const Index leaf = bundle.leaves[lane];
    found[lane] = {bundle.least[lane], leaf, bvh.leaves[leaf].closestTo(queries[lane])};
  }
}

}  // namespace meshlens::cpu
