// Which nodes of a loose tree a leaf cannot meet, though their boxes overlap.
//
// No bound in space parts the triangles of a fan, since all touch its hub. But two of them meet anywhere else
// only if they leave the hub in a common direction, so they are bounded on the sphere of directions instead.
//
// In a stack of like triangles, such as nested shells make, even an oriented box has empty corners that its
// neighbours pass through. There the bound is one of the triangles, thickened until it holds the rest.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/bvh/touching.hpp"
#include "mesh/exact_surface.hpp"

namespace meshlens::ML_BACKEND {

struct Sieve {
  /// Triangles that all have one vertex.
  struct Wedge {
    /// Around the unit vectors from that vertex into them.
    Box3f directions;
    /// kNone where there is no such vertex.
    Index hub;
  };

  Buffer<Wedge> ofLeaf, ofNode;
  /// For each node, how far its leaves stray from the leaf of the same number, with a margin for rounding.
  /// Infinite unless it is a stack.
  Buffer<float> spreads;

  /// Empty unless the tree is loose.
  static Sieve of(Exec& exec, const ExactSurface& surface, const Bvh& bvh);

  ML_DEVICE bool mayMeet(const Bvh& bvh, Index leaf, const Prober& own, Index node) const {
    const Index hub = ofLeaf[leaf].hub;
    if (hub != kNone && hub == ofNode[node].hub)
      return ofLeaf[leaf].directions.overlaps(ofNode[node].directions);
    if (spreads[node] < kInfinity) return own.mayComeWithin(bvh.leaves[node], spreads[node]);
    if (const OrientedBox* box = bvh.orientedAround(node)) return mayTouch(own.corners, *box);
    // A triangle that is small beside the box seldom misses it once its own box has not.
    const Box3f box = bvh.nodes[node].boxes[0].merged(bvh.nodes[node].boxes[1]);
    return squaredLength(own.corners.box().size()) < squaredLength(box.size()) / 4 ||
           mayTouch(own.corners, box);
  }
};

}  // namespace meshlens::ML_BACKEND
