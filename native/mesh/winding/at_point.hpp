// The winding number at one point, by a ray through the BVH.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/winding/boundary.hpp"

namespace meshlens::ML_BACKEND {

/// Whether the ray from `query` along +z may pass through a box.
struct UpwardRay {
  Vec3f query;

  ML_DEVICE bool operator()(const Box3f& box) const {
    return (box.low.x <= query.x) & (query.x < box.high.x) & (box.low.y <= query.y) & (query.y < box.high.y) &
           (query.z < box.high.z);
  }
  ML_DEVICE bool operator()(const OrientedBox& box) const {
    return box.entry(query, {0, 0, 1}, 0) < kInfinity;
  }
};

ML_DEVICE inline int crossingsAbove(const Bvh& bvh, Vec3f query) {
  int crossings = 0;
  bvh.forEachLeaf(UpwardRay{query}, [&](Index leaf) {
    const Crossing hit = crossing(bvh.leaves[leaf], query.x, query.y);
    if (hit.z > query.z) crossings += hit.sign;
  });
  return crossings;
}

/// Adds the boundary's part to the values at the points in `order`. It is quickest with neighbours together.
void addTurns(Exec& exec, const Boundary& boundary, bool exact, const Buffer<Vec3f>& points,
              const Buffer<Index>& order, const Buffer<float>& values);

}  // namespace meshlens::ML_BACKEND
