// The winding number at one point, by a ray through the BVH.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/winding/boundary.hpp"

namespace meshlens::ML_BACKEND {

ML_DEVICE inline int crossingsAbove(const Bvh& bvh, Vec3f query) {
  int crossings = 0;
  bvh.forEachLeaf(
      [&](const Box3f& box) {
        return (box.low.x <= query.x) & (query.x < box.high.x) & (box.low.y <= query.y) &
               (query.y < box.high.y) & (query.z < box.high.z);
      },
      [&](Index leaf) {
        const Crossing hit = crossing(bvh.leaves[leaf], query.x, query.y);
        if (hit.z > query.z) crossings += hit.sign;
      });
  return crossings;
}

ML_DEVICE inline float windingAt(const Bvh& bvh, const Boundary& boundary, bool exact, Vec3f query) {
  return crossingsAbove(bvh, query) + boundary.turnsAt(query, exact);
}

}  // namespace meshlens::ML_BACKEND
