// A surface over one hole. Liepa, "Filling holes in meshes", 2003: span the rim, refine, and fair.
#pragma once

#include <optional>
#include <unordered_set>

#include "mesh/mend/fill.hpp"
#include "mesh/mend/rims.hpp"

namespace meshlens {

/// The mesh's edges between points on rims, which a cover must not repeat.
class Chords {
 public:
  void add(Index a, Index b) { known_.insert(keyOf(a, b)); }
  bool has(Index a, Index b) const { return known_.contains(keyOf(a, b)); }

 private:
  static uint64_t keyOf(Index a, Index b) { return uint64_t{min(a, b)} << 32 | max(a, b); }

  std::unordered_set<uint64_t> known_;
};

struct Cover {
  /// The start of each of the rim's edges, and then the inner points.
  std::vector<Vec3d> points;
  std::vector<Triangle> triangles;
  /// For each inner point, the two earlier ones whose values it takes the mean of.
  std::vector<Vec2<Index>> parents;
};

inline constexpr int kCoverAttempts = 7;

/// Attempts go from the best-looking to the plainest. Some do not suit the rim, and give nothing.
std::optional<Cover> coverFor(const Job& job, const Rim& rim, const Chords& chords, Fill fill, int attempt);

/// Halves inner edges until they are about as long as the rim's, and longer further from it.
void refine(const Job& job, const Rim& rim, const Chords& chords, Cover& cover);

/// Moves the inner points: to a soap film, or with `smooth` to a thin plate that continues the rim's faces.
void fair(const Job& job, const Rim& rim, Cover& cover, bool smooth);

}  // namespace meshlens
