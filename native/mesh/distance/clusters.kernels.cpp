// The distance to one face is convex, so a triangle is within reach of it if its corners are. A cluster lists
// the few coarse faces near it, and each corner gets a set of bits for those that reach it. A triangle whose
// corners share none is cut where it passes from one face to the next, until those of each piece do.
#include "mesh/distance/clusters.hpp"

#include "core/bits.hpp"
#include "mesh/adjacency.hpp"
#include "mesh/distance/footprint.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The bits of a set. Among more faces than this the surface is not coarse, and the search is quicker.
constexpr int kMostFaces = 32;
/// For one triangle. Crossing an edge takes two cuts, and a vertex about ten.
constexpr int kMostCuts = 48, kMostPending = 12;

ML_DEVICE int lowestBit(uint32_t bits) {
#ifdef __CUDACC__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

ML_DEVICE Index bitCount(uint32_t bits) {
  Index count = 0;
  for (; bits; bits &= bits - 1) ++count;
  return count;
}

struct Corner {
  Vec3f point;
  /// Those that reach it.
  uint32_t faces;
};

enum class Finding { covered, missed, doubtful };

/// The coarse faces near one cluster.
struct Nearby {
  const Footprint* footprints;
  float squaredReach;
  int count;
  Index leaves[kMostFaces];

  ML_DEVICE uint32_t reaching(Vec3f point, uint32_t among) const {
    uint32_t found = 0;
    for (; among; among &= among - 1) {
      const int face = lowestBit(among);
      found |= uint32_t{footprints[leaves[face]].squaredDistanceTo(point) <= squaredReach} << face;
    }
    return found;
  }

  /// Where the line leaves one of its start's faces, as a share of the way. Any share would be sound.
  ML_DEVICE float partingOf(const Corner& from, const Corner& to) const {
    if (from.faces & to.faces) return 0.5f;
    float furthest = 0;
    for (uint32_t faces = from.faces; faces; faces &= faces - 1) {
      const Footprint& face = footprints[leaves[lowestBit(faces)]];
      const Vec3f start = face.beyond(face.inFrame(from.point)), end = face.beyond(face.inFrame(to.point));
      float share = 1;
      for (int k = 0; k < 3; ++k) {
        if (end[k] > max(start[k], 0.0f)) share = min(share, start[k] / (start[k] - end[k]));
      }
      furthest = max(furthest, share);
    }
    return furthest > 0.01f && furthest < 0.99f ? furthest : 0.5f;
  }

  /// Every corner must have a face.
  ML_DEVICE Finding judge(Corner a, Corner b, Corner c, Vec3f& miss) const {
    Corner pending[kMostPending][3];
    for (int depth = 0, cuts = 0;;) {
      if (a.faces & b.faces & c.faces) {
        if (depth-- == 0) return Finding::covered;
        a = pending[depth][0], b = pending[depth][1], c = pending[depth][2];
        continue;
      }
      if (depth == kMostPending || ++cuts > kMostCuts) return Finding::doubtful;
      // The longest side is cut, but those whose ends share no face go first.
      const auto need = [](const Corner& from, const Corner& to) {
        return squaredLength(to.point - from.point) * (from.faces & to.faces ? 1e-3f : 1.0f);
      };
      for (int turns = largestAxis(Vec3f{need(a, b), need(b, c), need(c, a)}); turns > 0; --turns)
        exchange(a, b), exchange(b, c);
      Corner cut{a.point + (b.point - a.point) * partingOf(a, b), 0};
      const uint32_t likely = a.faces | b.faces | c.faces;
      cut.faces = reaching(cut.point, likely);
      if (!(cut.faces & b.faces)) cut.faces |= reaching(cut.point, ~likely & ~0u >> (32 - count));
      if (!cut.faces) return miss = cut.point, Finding::missed;
      pending[depth][0] = cut, pending[depth][1] = b, pending[depth++][2] = c;
      b = cut;
    }
  }
};

/// Bits for a cluster's leaves.
struct Remainder {
  uint32_t missed, doubtful;
};

/// Writes a point of each leaf that misses to `misses`, which begins at the cluster's first leaf.
ML_VECTORISED ML_DEVICE Remainder siftCluster(const Triangle3f* leaves, uint32_t mask, const Bvh& coarse,
                                              const Footprint* footprints, float reach, Vec3f* misses) {
  constexpr int kCorners = 3 * Clusters::kLeaves, kLanes = 8;
  float x[kCorners], y[kCorners], z[kCorners];
  uint32_t faces[kCorners];
  int corners = 0;
  Box3f box = Box3f::empty();
  for (uint32_t left = mask; left; left &= left - 1) {
    const Triangle3f triangle = leaves[lowestBit(left)];
    box = box.merged(triangle.box());
    for (int k = 0; k < 3; ++k, ++corners)
      x[corners] = triangle[k].x, y[corners] = triangle[k].y, z[corners] = triangle[k].z;
  }
  for (; corners % kLanes; ++corners) x[corners] = x[0], y[corners] = y[0], z[corners] = z[0];
  for (int i = 0; i < kCorners; ++i) faces[i] = 0;
  box = box.grown({reach, reach, reach});

  Nearby nearby;
  nearby.footprints = footprints, nearby.squaredReach = reach * reach, nearby.count = 0;
  coarse.forEachLeaf([&](const Box3f& other) { return nearby.count <= kMostFaces && box.overlaps(other); },
                     [&](Index leaf) {
                       if (nearby.count < kMostFaces) nearby.leaves[nearby.count] = leaf;
                       ++nearby.count;
                     });
  if (nearby.count > kMostFaces) return {0, mask};
  for (int face = 0; face < nearby.count; ++face) {
    const Footprint footprint = footprints[nearby.leaves[face]];
    const uint32_t bit = 1u << face;
    for (int i = 0; i < corners / kLanes * kLanes; ++i)
      faces[i] |= footprint.squaredDistanceTo({x[i], y[i], z[i]}) <= reach * reach ? bit : 0;
  }

  Remainder remainder{0, 0};
  int i = 0;
  for (uint32_t left = mask; left; left &= left - 1, i += 3) {
    if (faces[i] & faces[i + 1] & faces[i + 2]) continue;
    const int leaf = lowestBit(left);
    const Corner a{leaves[leaf].a, faces[i]}, b{leaves[leaf].b, faces[i + 1]},
        c{leaves[leaf].c, faces[i + 2]};
    Vec3f miss = !a.faces ? a.point : !b.faces ? b.point : c.point;
    const Finding finding = a.faces && b.faces && c.faces ? nearby.judge(a, b, c, miss) : Finding::missed;
    if (finding == Finding::missed) misses[leaf] = miss, remainder.missed |= 1u << leaf;
    if (finding == Finding::doubtful) remainder.doubtful |= 1u << leaf;
  }
  return remainder;
}

ML_DEVICE Disc discAround(const Triangle3f* leaves, const uint8_t* isOnRim, Index count) {
  Box3f box = Box3f::empty();
  Vec3f sum{0, 0, 0};
  bool hasRim = false;
  for (Index i = 0; i < count; ++i)
    box = box.merged(leaves[i].box()), sum += leaves[i].areaVector(), hasRim |= isOnRim[i] != 0;
  const Vec3f normal = normalized(sum), middle = box.centre();
  if (hasRim || !(squaredLength(normal) > 0.5f)) return {middle, {0, 0, 1}, 0, kInfinity};
  float low = kInfinity, high = -kInfinity, squaredRadius = 0;
  for (Index i = 0; i < count; ++i) {
    for (int k = 0; k < 3; ++k) {
      const Vec3f offset = leaves[i][k] - middle;
      low = min(low, dot(offset, normal)), high = max(high, dot(offset, normal));
      squaredRadius = max(squaredRadius, squaredLength(offset));
    }
  }
  return {middle + normal * ((low + high) / 2), normal, std::sqrt(squaredRadius), (high - low) / 2};
}

/// The leaves of the `picked` clusters that have a bit in maskOf(i).
template <class MaskOf>
Buffer<Index> leavesIn(Exec& exec, const Buffer<Index>& starts, const Buffer<Index>& picked, MaskOf maskOf) {
  const Buffer<Index> places =
      exec.offsets(picked.size(), [=] ML_DEVICE(size_t i) { return bitCount(maskOf(i)); });
  const Buffer<Index> leaves(exec.last(places));
  exec.forEach(leaves.empty() ? 0 : picked.size(), [=] ML_DEVICE(size_t i) {
    Index next = places[i];
    for (uint32_t left = maskOf(i); left; left &= left - 1)
      leaves[next++] = starts[picked[i]] + lowestBit(left);
  });
  return leaves;
}

Buffer<Index> clustersOf(Exec& exec, const Buffer<uint32_t>& masks) {
  return exec.select(masks.size(), [=] ML_DEVICE(size_t cluster) { return masks[cluster] != 0; });
}

Buffer<Patch> patchesAt(Exec& exec, const Buffer<Triangle3f>& triangles, const Buffer<Index>& leaves) {
  return exec.tabulate<Patch>(leaves.size(),
                              [=] ML_DEVICE(size_t i) { return Patch{triangles[leaves[i]], leaves[i]}; });
}

}  // namespace

Clusters Clusters::of(Exec& exec, const Surface& surface, const Bvh& bvh) {
  const size_t count = bvh.leaves.size();
  const Edges edges = Edges::of(exec, exec.gather(surface.triangles, bvh.triangleOf), surface.points.size());
  const Buffer<uint8_t> isOnRim = exec.zeroed<uint8_t>(count);
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    if (edges[edge].size() % 2 == 0) return;
    for (const Index half : edges[edge]) storeRelaxed(isOnRim[half / 3], 1);
  });
  // Node i parts leaf i from leaf i + 1.
  const Buffer<Index> starts = exec.select(count + 1, [=] ML_DEVICE(size_t leaf) {
    return leaf == 0 || leaf == count || bvh.nodes[leaf - 1].last - bvh.nodes[leaf - 1].first >= kLeaves;
  });
  const Buffer<Index> clusterOf(count);
  exec.forEach(starts.size() - 1, [=] ML_DEVICE(size_t cluster) {
    for (Index leaf = starts[cluster]; leaf < starts[cluster + 1]; ++leaf) clusterOf[leaf] = cluster;
  });
  const Buffer<Disc> discs = exec.tabulate<Disc>(starts.size() - 1, [=] ML_DEVICE(size_t cluster) {
    const Index first = starts[cluster];
    return discAround(&bvh.leaves[first], &isOnRim[first], starts[cluster + 1] - first);
  });
  return {bvh, starts, clusterOf, isOnRim, discs};
}

Suspects Suspects::none(Exec& exec, const Clusters& clusters) {
  return {clusters, exec.zeroed<uint32_t>(clusters.size())};
}

Suspects Suspects::all(Exec& exec, const Clusters& clusters, Index stride) {
  const Buffer<Index> starts = clusters.starts;
  return {clusters, exec.tabulate<uint32_t>(clusters.size(), [=] ML_DEVICE(size_t cluster) {
            return cluster % stride ? 0 : (1u << (starts[cluster + 1] - starts[cluster])) - 1;
          })};
}

void Suspects::addNear(Exec& exec, const Buffer<Patch>& faces, float reach) const {
  const Suspects self = *this;
  exec.forEach(faces.size(), [=] ML_DEVICE(size_t i) {
    const Prism prism(faces[i].corners, reach, reach);
    const float squaredBase = prism.footprint.base * prism.footprint.base;
    const auto mark = [&](Index first, Index end, const Box3f& box) {
      uint32_t& known = self.masks[self.clusters.clusterOf[first]];
      uint32_t fresh = ((1u << (end - first)) - 1) & ~loadRelaxed(known);
      // Picking among the leaves of a small cluster costs more than sifting them.
      for (uint32_t left = squaredLength(box.size()) < squaredBase ? 0 : fresh; left; left &= left - 1) {
        const int leaf = lowestBit(left);
        if (!prism.mayMeet(self.clusters.bvh.leaves[first + leaf].box())) fresh ^= 1u << leaf;
      }
      if (fresh) fetchOr(known, fresh);
    };
    self.clusters.forEachCluster([&](const auto& box) { return prism.mayMeet(box); }, mark);
  });
}

Buffer<Patch> Suspects::patches(Exec& exec) const {
  const Buffer<Index> picked = clustersOf(exec, masks);
  const Buffer<uint32_t> own = exec.gather(masks, picked);
  return patchesAt(exec, clusters.bvh.leaves,
                   leavesIn(exec, clusters.starts, picked, [=] ML_DEVICE(size_t i) { return own[i]; }));
}

Sifted sift(Exec& exec, const Suspects& suspects, const Bvh& coarse, float reach) {
  const Buffer<Triangle3f> leaves = suspects.clusters.bvh.leaves;
  const Buffer<Index> starts = suspects.clusters.starts, picked = clustersOf(exec, suspects.masks);
  const Buffer<uint32_t> masks = suspects.masks;
  const Buffer<Footprint> footprints = footprintsOf(exec, coarse.leaves);
  const Buffer<Vec3f> points(leaves.size());
  const Buffer<Remainder> remainders = exec.tabulate<Remainder>(picked.size(), [=] ML_DEVICE(size_t i) {
    const Index first = starts[picked[i]];
    return siftCluster(&leaves[first], masks[picked[i]], coarse, footprints.data(), reach, &points[first]);
  });
  const Buffer<Index> missing =
      leavesIn(exec, starts, picked, [=] ML_DEVICE(size_t i) { return remainders[i].missed; });
  const Buffer<Index> doubtful =
      leavesIn(exec, starts, picked, [=] ML_DEVICE(size_t i) { return remainders[i].doubtful; });
  return {exec.tabulate<Miss>(missing.size(),
                              [=] ML_DEVICE(size_t i) { return Miss{points[missing[i]], missing[i]}; }),
          patchesAt(exec, leaves, doubtful)};
}

}  // namespace meshlens::ML_BACKEND
