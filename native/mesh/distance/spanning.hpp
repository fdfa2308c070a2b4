// Whether a fine surface passes near every point of one large triangle, without cutting that up.
//
// Raise and lower the triangle by the reach, into a prism. If the surface meets neither lid and has no rim
// inside, then every upright line through the prism crosses it as often as any other, modulo two. So if one
// line crosses it an odd number of times, all of them cross it.
#pragma once

#include "mesh/distance/clusters.hpp"
#include "mesh/distance/footprint.hpp"

namespace meshlens::ML_BACKEND {

/// Whether what `face` has at or past a lid, or all of a face on a rim, lies outside one of the prism's
/// sides.
ML_DEVICE inline bool staysClear(const Prism& prism, const Triangle3f& face, bool isOnRim) {
  const Footprint& footprint = prism.footprint;
  const Vec3f heights = footprint.heightsOf(face);
  if (largestComponent(heights) <= -prism.height || largestComponent(-heights) <= -prism.height) return true;
  const Triangle3f beyond{footprint.beyond(footprint.inFrame(face.a)),
                          footprint.beyond(footprint.inFrame(face.b)),
                          footprint.beyond(footprint.inFrame(face.c))};
  if (largestComponent(beyond.box().low) > prism.margin) return true;
  if (isOnRim) return false;
  Vec3f least{kInfinity, kInfinity, kInfinity};
  for (int lid = 0; lid < 2; ++lid) {
    const Vec3f past = (lid ? heights : -heights) - Vec3f{prism.height, prism.height, prism.height};
    for (int k = 0; k < 3; ++k) {
      const int next = nextCorner(k);
      if (past[k] >= 0) least = lowest(least, beyond[k]);
      if ((past[k] >= 0) != (past[next] >= 0))
        least = lowest(least, beyond[k] + (beyond[next] - beyond[k]) * (past[k] / (past[k] - past[next])));
    }
  }
  return largestComponent(least) > prism.margin;
}

/// False also where the line passes through an edge, or through a face beyond a lid.
ML_DEVICE inline bool isCrossedOddly(const Bvh& surface, const Prism& prism, const Triangle3f& triangle) {
  // Off the centroid, which on a regular grid lies on an edge.
  const Vec3f probe = triangle.a + (triangle.b - triangle.a) * 0.3183f + (triangle.c - triangle.a) * 0.3679f;
  const Vec3f inFrame = prism.footprint.inFrame(probe), foot{inFrame.x, inFrame.y, 0};
  const float rounding = prism.margin + 1e-6f * largestComponent(absolute(probe));
  const Box3f line = Box3f::around(probe).grown(absolute(prism.footprint.zAxis) * prism.height +
                                                Vec3f{rounding, rounding, rounding});
  bool isOdd = false, isClear = true;
  surface.forEachLeaf(
      [&](const auto& box) { return box.overlaps(line); },
      [&](Index leaf) {
        const Triangle3f& face = surface.leaves[leaf];
        const Vec3f a = prism.footprint.inFrame(face.a) - foot, b = prism.footprint.inFrame(face.b) - foot,
                    c = prism.footprint.inFrame(face.c) - foot;
        if (min(a.z, min(b.z, c.z)) >= prism.height || max(a.z, max(b.z, c.z)) <= -prism.height) return;
        // Doubles hold the products of floats, so the signs are exact.
        const auto turn = [](Vec3f p, Vec3f q) { return signOf(double{p.x} * q.y - double{p.y} * q.x); };
        const int ab = turn(a, b), bc = turn(b, c), ca = turn(c, a);
        if (min(ab, min(bc, ca)) < 0 && max(ab, max(bc, ca)) > 0) return;
        isOdd = !isOdd;
        isClear &= ab * bc * ca != 0 && staysClear(prism, face, false);
      });
  return isOdd && isClear;
}

enum class Span { proven, unknown, strays };

/// Whether all of `triangle` is within `reach` of the surface. It strays where a point of it is found that is
/// further than `nearly`.
ML_DEVICE inline Span spanOf(const Clusters& surface, const Triangle3f& triangle, float reach, float nearly) {
  const Prism prism(triangle, reach, 0);
  const Buffer<Triangle3f>& leaves = surface.bvh.leaves;
  const Footprint& footprint = prism.footprint;
  // So that no thread has too much to do. The caller cuts such a triangle up.
  constexpr int kMostClusters = 1024;
  int seen = 0;
  Index intruder = kNone;
  const auto mayIntrude = [&](const auto& box) {
    return intruder == kNone && seen <= kMostClusters && prism.mayMeet(box);
  };
  surface.forEachCluster(mayIntrude, [&](Index first, Index end, const Box3f&) {
    ++seen;
    const Disc& disc = surface.discs[surface.clusterOf[first]];
    if (disc.farthestFrom(footprint.zAxis, footprint.heightOf(disc.centre)) < nearly) return;
    for (Index leaf = first; intruder == kNone && leaf < end; ++leaf) {
      const Vec3f heights = footprint.heightsOf(leaves[leaf]);
      if ((largestComponent(absolute(heights)) < reach) & !surface.isOnRim[leaf]) continue;
      if (!staysClear(prism, leaves[leaf], surface.isOnRim[leaf])) intruder = leaf;
    }
  });
  if (seen > kMostClusters) return Span::unknown;
  if (intruder == kNone) return isCrossedOddly(surface.bvh, prism, triangle) ? Span::proven : Span::unknown;
  const Triangle3f face = leaves[intruder];
  const Vec3f heights = footprint.heightsOf(face);
  const Vec3f foot = triangle.closestTo(face[largestAxis(absolute(heights))]);
  return surface.bvh.closestTo(foot, nearly * nearly).leaf == kNone ? Span::strays : Span::unknown;
}

}  // namespace meshlens::ML_BACKEND
