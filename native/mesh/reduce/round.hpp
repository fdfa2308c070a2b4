// One round: a set of collapses, none of which touches another's faces.
#pragma once

#include "core/bits.hpp"
#include "mesh/reduce/simplified.hpp"
#include "mesh/reduce/stars.hpp"

namespace meshlens::ML_BACKEND {

struct Collapse {
  Index kept, gone;
  Vec3f point;
  /// Lower is cheaper.
  uint32_t key;
  /// The triangles that vanish. On a border they are the same one.
  Index wings[2];

  /// The triangles that it takes from the mesh, backs included.
  ML_DEVICE Index removedFrom(const Draft& draft) const {
    return draft.sidesOf(wings[0]) + (wings[0] == wings[1] ? 0 : draft.sidesOf(wings[1]));
  }
};

/// A key is a cost's exponent and first bits, and then a hash. Were costs compared in full, they would fall
/// in long chains across smooth regions, and each chain has one winner a pass.
inline constexpr int kCostBits = 10, kHashBits = 18;

/// Edges not to be tried again until an end moves. Now and then it holds an edge that was never added.
struct Refusals {
  Buffer<uint32_t> bits;

  ML_DEVICE void add(Vec3f a, Vec3f b) const {
    const uint64_t bit = bitFor(a, b);
    fetchOr(bits[bit / 32], 1u << bit % 32);
  }
  ML_DEVICE bool has(Vec3f a, Vec3f b) const {
    if (bits.empty()) return false;
    const uint64_t bit = bitFor(a, b);
    return bits[bit / 32] >> bit % 32 & 1;
  }

 private:
  ML_DEVICE static uint64_t hashOf(Vec3f p) {
    return mix(mix(uint64_t{bitCast<uint32_t>(p.x)} << 32 | bitCast<uint32_t>(p.y)) ^ bitCast<uint32_t>(p.z));
  }
  ML_DEVICE uint64_t bitFor(Vec3f a, Vec3f b) const { return (hashOf(a) + hashOf(b)) % (32 * bits.size()); }
};

enum class Pricing {
  /// Rough, and each vertex offers only the cheaper of two of its edges.
  hasty,
  /// Near enough for rounds so early that later ones dwarf their error.
  rough,
  exact,
  /// Tests every edge before ranking them, rather than only those that win. If that finds nothing, nothing is
  /// left.
  careful,
};

struct RoundPlan {
  Method method = Method::quadric;
  /// Breaks ties differently each round.
  uint32_t number = 0;
  /// The round stops once this many triangles are gone.
  size_t excess = 0;
  /// Leaves out the edges of a folded draft that would take more than one triangle too many.
  bool mustFit = false;
  Pricing pricing = Pricing::exact;
  Refusals refusals;
};

struct Choice {
  Buffer<Collapse> collapses;
  /// The edges that competed.
  size_t candidates;
};

Choice chooseCollapses(Exec& exec, const Draft& draft, const Stars& stars, const RoundPlan& plan);

Draft applyCollapses(Exec& exec, const Draft& draft, const Stars& stars, const Buffer<Collapse>& collapses);

}  // namespace meshlens::ML_BACKEND
