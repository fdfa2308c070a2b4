// The nearest point of a surface, for queries that are many triangles away from it.
//
// An upright box around a slanting patch sticks out from it by about the patch's width. So from a distance of
// n triangles, some multiple of n boxes seem nearer than the nearest triangle, and all must be opened. A box
// that lies along the patch sticks out only as far as the patch bends, and leaves a few at each level.
//
// A node has eight such boxes. At the bottom, each holds a *pack* of up to eight triangles. Neighbouring
// queries have nearly the same candidates, so a *bundle* of them goes through the tree together: each in a
// lane of a CPU's vector registers, or in a thread of a GPU's warp. Threads that each go their own way spend
// most of their time waiting for one another.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// dot(a, b) + addend, for bounds alone: a GPU rounds it differently, in three steps instead of six.
ML_DEVICE inline float boundingDot(Vec3f a, Vec3f b, float addend = -0.0f) {
#ifdef __CUDA_ARCH__
  return fmaf(a.x, b.x, fmaf(a.y, b.y, fmaf(a.z, b.z, addend)));
#else
  return dot(a, b) + addend;
#endif
}

/// The Bvh's leaves, under a wider tree of oriented boxes. Of leaves that are equally near it finds the
/// first, so that the order of the search does not matter. forEachNearest asks it.
struct Nearest {
  static constexpr int kWidth = 8;
  /// On a GPU, a warp.
  static constexpr int kBundle = kBackend == Backend::cpu ? 8 : 32;

  /// The index of a node times kWidth, plus that of its child, is a *slot*.
  struct alignas(32) Node {
    float axes[3][3][kWidth];
    /// Along each axis. A box that holds nothing has its middle at infinity.
    float middles[3][kWidth], halfWidths[3][kWidth];
    /// A node, or a pack's first leaf.
    Index children[kWidth];
    /// 0 for a child that is no pack.
    uint8_t packSizes[kWidth];

    ML_DEVICE Vec3f axis(int k, int child) const {
      return {axes[k][0][child], axes[k][1][child], axes[k][2][child]};
    }
    ML_DEVICE float squaredDistanceTo(Vec3f point, int child) const {
      const auto gap = [&](int k) {
        return max(0.0f,
                   std::fabs(boundingDot(axis(k, child), point, -middles[k][child])) - halfWidths[k][child]);
      };
      const Vec3f gaps{gap(0), gap(1), gap(2)};
      return boundingDot(gaps, gaps);
    }
  };

  Bvh bvh;
  /// The root is first.
  Buffer<Node> nodes;

  /// The mesh must have faces.
  static Nearest build(Exec& exec, const Mesh& mesh);

  /// The squared distance within which a bound may still hide something as near as `squared`, after rounding.
  ML_DEVICE static float reachOf(float squared, Vec3f query) {
    const float reach = std::sqrt(squared) * (1 + 0x1p-20f) + largestComponent(absolute(query)) * 0x1p-21f;
    return reach * reach + 0x1p-126f;
  }
  /// From further away, that allowance would take in much of the mesh, so the Bvh is asked instead.
  ML_DEVICE static bool isFar(Vec3f query) { return largestComponent(absolute(query)) > 256; }

  /// A triangle is no nearer than its nearest corner is along the line to its centroid. From afar that is
  /// nearly its distance, at a fifth of the cost.
  ML_DEVICE static bool mayBeWithin(float reach, const Triangle3f& triangle, Vec3f query) {
    const Vec3f a = triangle.a - query, b = triangle.b - query, c = triangle.c - query, line = a + b + c;
    const float squared = boundingDot(line, line);
    const float along =
        min(boundingDot(a, line), min(boundingDot(b, line), boundingDot(c, line))) - squared * 0x1p-22f;
    return !(along * std::fabs(along) > reach * squared);
  }

#ifdef __CUDACC__
  /// A whole warp calls this together, each thread with its own query, or with NaN for x. `hint` is a leaf
  /// that is likely to be near, such as a neighbouring query's answer.
  ML_DEVICE Bvh::Closest toBundle(Vec3f query, Index hint) const;
#else
  /// For kBundle queries, with the leaves in `found` as hints. Those with NaN for x are left out.
  void toBundle(const Vec3f* queries, Bvh::Closest* found) const;
#endif

  /// Enough for twelve full levels. A search that needs more starts again in the Bvh.
  static constexpr int kMostPending = 88;
};

}  // namespace meshlens::ML_BACKEND
