// Quick proofs that a fine surface and a coarse one lie near each other. Each settles most of a smooth
// surface for a few operations a triangle, and leaves the rest to the search in coverage.hpp.
#pragma once

#include "mesh/distance/coverage.hpp"

namespace meshlens::ML_BACKEND {

/// A flat cylinder around some triangles.
struct alignas(16) Disc {
  Vec3f centre, normal;
  /// The thickness is to either side.
  float radius, thickness;

  /// The farthest that it gets from a plane, given how far its centre is.
  ML_DEVICE float farthestFrom(Vec3f planeNormal, float centreHeight) const {
    return std::fabs(centreHeight) + thickness + radius * length(cross(normal, planeNormal));
  }
};

/// A fine surface in clusters: the largest subtrees of its tree that have at most kLeaves leaves.
struct Clusters {
  static constexpr Index kLeaves = 16;

  Bvh bvh;
  /// Each cluster's first leaf, and then their number.
  Buffer<Index> starts;
  /// For each leaf.
  Buffer<Index> clusterOf;
  /// For each leaf, whether an odd number of faces meet at one of its edges.
  Buffer<uint8_t> isOnRim;
  /// For each cluster. One with a leaf on a rim is infinitely thick.
  Buffer<Disc> discs;

  /// `bvh` has at least one of the surface's triangles.
  static Clusters of(Exec& exec, const Surface& surface, const Bvh& bvh);

  ML_SHARED size_t size() const { return starts.size() - 1; }

  /// Calls visit(first, end, box) with the leaves of each cluster whose box, and all above it, pass
  /// wanted(box). Oriented boxes are asked too. A tree's only cluster is visited untested, with an empty box.
  template <class Wanted, class Visit>
  ML_DEVICE void forEachCluster(const Wanted& wanted, const Visit& visit) const {
    if (size() == 1) return visit(Index{0}, static_cast<Index>(bvh.leaves.size()), Box3f::empty());
    Index pending[Bvh::kDepth + 1];
    pending[0] = bvh.root;
    for (int depth = 1; depth > 0;) {
      const Index at = pending[--depth];
      const Bvh::Node& node = bvh.nodes[at];
      for (int side = 0; side < 2; ++side) {
        const Index first = side ? at + 1 : node.first, end = (side ? node.last : at) + 1;
        if (!wanted(node.boxes[side])) continue;
        const OrientedBox* oriented = bvh.isLoose() ? bvh.orientedAround(node.children[side]) : nullptr;
        if (oriented && !wanted(*oriented)) continue;
        if (end - first > kLeaves)
          pending[depth++] = node.children[side];
        else
          visit(first, end, node.boxes[side]);
      }
    }
  }
};

/// Some of a fine surface's triangles.
struct Suspects {
  Clusters clusters;
  /// For each cluster, a bit for each of its leaves.
  Buffer<uint32_t> masks;

  static Suspects none(Exec& exec, const Clusters& clusters);
  /// With a `stride`, those of only one cluster in so many.
  static Suspects all(Exec& exec, const Clusters& clusters, Index stride = 1);

  ML_DEVICE void add(Index leaf) const {
    const Index cluster = clusters.clusterOf[leaf];
    fetchOr(masks[cluster], 1u << (leaf - clusters.starts[cluster]));
  }
  /// Adds at least those that come within `reach` of `faces`.
  void addNear(Exec& exec, const Buffer<Patch>& faces, float reach) const;
  Buffer<Patch> patches(Exec& exec) const;
};

/// The owners are the leaves.
struct Sifted {
  Buffer<Miss> misses;
  /// Neither proven nor found to miss.
  Buffer<Patch> doubtful;
};

/// Leaves out the suspects that it proves to be within `reach` of the coarse surface.
Sifted sift(Exec& exec, const Suspects& suspects, const Bvh& coarse, float reach);

}  // namespace meshlens::ML_BACKEND
