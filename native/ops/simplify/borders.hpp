// The lines at which a material, a part, a UV island or a patch of flat colour ends. On a flat surface they
// can move any way at all while the distance between the surfaces stays zero, so they are measured by
// themselves.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/reduce/draft.hpp"

namespace meshlens::ML_BACKEND {

struct Borders {
  /// A half-edge, so a border between two regions has a line for each. It is matched only with its region's.
  struct Line {
    uint64_t region;
    Index from, to;
  };

  Buffer<Line> lines;
  /// For each line, the most that it can count as having moved. 0 where it is too faint to need a match.
  Buffer<float> leeway;
  Buffer<Vec3f> points;
  /// A leaf's first two corners are its line's ends.
  Bvh bvh;

  static Borders of(Exec& exec, const Draft& draft, Box3f box);
  /// The same for an original, of which a patch may vanish. Its border has then moved as far as its centre.
  static Borders ofOriginal(Exec& exec, const Draft& draft, Box3f box);
};

struct Stray {
  Vec3f point;
  float distance;
};

/// A stray's distance is within this factor of the true one.
inline constexpr float kStraySlack = 1.01f;

/// For each line of `from`, its farthest point from `to`. Distances below `enough` are not told apart, and
/// the search of a line ends at the first that is above `tooFar`.
Buffer<Stray> straysOf(Exec& exec, const Borders& from, const Borders& to, float enough, float tooFar);

}  // namespace meshlens::ML_BACKEND
