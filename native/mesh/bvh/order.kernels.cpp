// Slivers with one centre may point anywhere, so the thorough order follows a Morton curve in six dimensions:
// the middle of the longest side, and the side itself. Compare Vinkler, Bittner and Havran's extended Morton
// codes, which add the size. A code has more bits than one sort takes, so crowded cells are sorted again.
#include "mesh/bvh/order.hpp"

#include "core/bits.hpp"
#include "mesh/bvh/hubs.hpp"
#include "mesh/bvh/sliver.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Each level halves the cells. This many resolve a float's last place beside a vertex 2²⁹ times as far out.
constexpr int kLevels = 52;
constexpr int kDimensions = 6, kMostLevelsAtOnce = 10;
/// The order of so few leaves does not matter.
constexpr Index kFew = 4;

struct SideCurve {
  Vec3d low;
  /// Takes the mesh's box to just under 1.
  double scale;

  /// The part of the code for `count` levels from `first`.
  ML_DEVICE uint64_t operator()(const Triangle3f& triangle, int first, int count) const {
    const TriangleSide side = longestSideOf(triangle);
    const Vec3d along = side.along.as<double>() * scale;
    // Moving halfway to the third corner's height parts two plump triangles that share the side.
    const Vec3d apex = (side.apex - side.from).as<double>() * scale;
    const Vec3d height = apex - along * (dot(apex, along) / (squaredLength(along) + 1e-300));
    const Vec3d middle = (side.from.as<double>() - low) * scale + (along + height) / 2.0;
    // A side has no sense. The plane at which it is turned round is one that no design favours.
    const double share = dot(along, Vec3d{0.67, 0.59, 0.43}) < 0 ? -0.25 : 0.25;
    // A third is well inside its cell at every level, so sides that are short beside the cells stay together.
    const Vec3d heading = along * share + Vec3d{1, 1, 1} / 3.0;
    uint64_t code = 0;
    for (int k = 0; k < kDimensions; ++k) {
      const double place = clamp(k < 3 ? middle[k] : heading[k - 3], 0.0, 1 - 0x1p-52);
      const auto cell =
          static_cast<uint64_t>(static_cast<int64_t>(place * 0x1p52)) >> (kLevels - first - count);
      code = code << 1 | spread(cell & ((1u << count) - 1));
    }
    return code;
  }

  /// Puts five zero bits after each of ten bits.
  ML_DEVICE static uint64_t spread(uint64_t bits) {
    return ((bits & 31) * 0x108421 & 0x1041041) | ((bits >> 5) * 0x108421 & 0x1041041) << 30;
  }
};

/// The leaves that have no gap between them and at least kFew others.
Buffer<Index> crowdedLeaves(Exec& exec, const Buffer<uint64_t>& gaps) {
  return exec.select(gaps.size(), [=] ML_DEVICE(size_t leaf) {
    size_t first = leaf, last = leaf;
    while (last - first < kFew && gaps[last] == 0) ++last;
    while (last - first < kFew && first > 0 && gaps[first - 1] == 0) --first;
    return last - first == kFew;
  });
}

/// Sorts the triangles at `leaves` by `keys`, and opens gaps where those differ. They are narrower than any
/// that were opened at an earlier `level`.
void sortLeaves(Exec& exec, const LeafOrder& order, const Buffer<Index>& leaves, Buffer<uint64_t> keys,
                int bits, int level) {
  Buffer<Index> triangles = exec.gather(order.triangleOf, leaves);
  exec.sortPairs(keys, triangles, bits);
  exec.forEach(leaves.size(), [=] ML_DEVICE(size_t i) {
    order.triangleOf[leaves[i]] = triangles[i];
    if (order.gaps[leaves[i]] == 0 && keys[i] != keys[i + 1])
      order.gaps[leaves[i]] = (kLevels - level) << 8 | bitsFor(keys[i] ^ keys[i + 1]);
  });
}

}  // namespace

Buffer<Index> hubsOf(Exec& exec, const Buffer<Triangle>& triangles, size_t vertexCount) {
  // Testing every pair in a smaller fan costs no more than avoiding it.
  constexpr Index kLargeFan = 32;
  const Buffer<Index> corners = triangles.as<Index>(), valence = exec.zeroed<Index>(vertexCount);
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t corner) { fetchAdd(valence[corners[corner]], 1); });
  return exec.tabulate<Index>(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    const Index hub = v[largestAxis(Triangle{valence[v.x], valence[v.y], valence[v.z]})];
    return valence[hub] < kLargeFan ? Index{kNone} : hub;
  });
}

LeafOrder LeafOrder::quick(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                           MortonCurve curve) {
  Buffer<uint64_t> codes(triangles.size());
  Buffer<Index> triangleOf(triangles.size());
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    codes[t] = curve(cornersOf(points, triangles[t]).box().centre());
    triangleOf[t] = t;
  });
  exec.sortPairs(codes, triangleOf, curve.bits);
  return {triangleOf, codes, {}};
}

LeafOrder LeafOrder::thorough(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles) {
  const size_t count = triangles.size();
  const Box3f box = exec.reduce(count, Box3f::empty(), Merge{},
                                [=] ML_DEVICE(size_t t) { return cornersOf(points, triangles[t]).box(); });
  const Buffer<Index> all =
      exec.tabulate<Index>(count, [] ML_DEVICE(size_t t) { return static_cast<Index>(t); });
  // The gap after the last leaf ends its run.
  const Buffer<uint64_t> gaps =
      exec.tabulate<uint64_t>(count, [=] ML_DEVICE(size_t leaf) -> uint64_t { return leaf + 1 == count; });
  const LeafOrder order{exec.copy(all), {}, gaps};

  const Buffer<Index> hubs = hubsOf(exec, triangles, points.size());
  if (exec.countIf(count, [=] ML_DEVICE(size_t t) { return hubs[t] != kNone; }) > 0) {
    const MortonCurve curve(box, 20);
    const Buffer<uint64_t> keys = exec.tabulate<uint64_t>(count, [=] ML_DEVICE(size_t t) -> uint64_t {
      return hubs[t] == kNone ? 0 : uint64_t{1} << curve.bits | curve(points[hubs[t]]);
    });
    sortLeaves(exec, order, all, keys, curve.bits + 1, -1);
  }

  const SideCurve curve{box.low.as<double>(), 0.999 / max<double>(largestComponent(box.size()), 1e-20)};
  for (int level = 0; level < kLevels;) {
    const Buffer<Index> leaves = crowdedLeaves(exec, gaps);
    if (leaves.empty()) break;
    const Buffer<Index> runOf =
        exec.offsets(leaves.size(), [=] ML_DEVICE(size_t i) { return gaps[leaves[i]] != 0; });
    const int runBits = bitsFor(exec.last(runOf) - 1);
    const int levels = min(min((64 - runBits) / kDimensions, int{kMostLevelsAtOnce}), kLevels - level);
    const Buffer<uint64_t> keys = exec.tabulate<uint64_t>(leaves.size(), [=] ML_DEVICE(size_t i) {
      const Triangle3f triangle = cornersOf(points, triangles[order.triangleOf[leaves[i]]]);
      return uint64_t{runOf[i]} << kDimensions * levels | curve(triangle, level, levels);
    });
    sortLeaves(exec, order, leaves, keys, runBits + kDimensions * levels, level);
    level += levels;
  }
  return order;
}

}  // namespace meshlens::ML_BACKEND
