// What a result must keep beside its shape: borders, colours, the place of a texture, and how it moves.
#pragma once

#include "mesh/distance/clusters.hpp"
#include "ops/simplify/borders.hpp"

namespace meshlens::ML_BACKEND {

class Appearance {
 public:
  /// `first` is the draft that no collapse has changed. It is kept only if it has anything to show.
  Appearance(Exec& exec, const Draft& first, Box3f box);

  /// The places where `draft`, whose tree is `bvh`, looks wrong by more than `reach`. Borders are proven all
  /// along. Values are sampled, on those of the original's triangles that are `suspects`.
  std::vector<Buffer<Vec3f>> faultsOf(const Draft& draft, const Bvh& bvh, const Suspects& suspects,
                                      float reach) const;

  /// The farthest that a border has moved, or less than `enough` if none has moved so far.
  float borderError(const Draft& draft, float enough) const;
  /// The most by which a colour channel of `draft` differs from all that the original has within `reach`.
  float colourError(const Draft& draft, float reach) const;

 private:
  bool hasBorders() const {
    return !first_.wedges.regions.empty() || first_.wedges.colourEnd > 0 || first_.backCount > 0;
  }

  Exec& exec_;
  Draft first_;
  Box3f box_;
  Borders borders_;
  /// Of `first_`, where it has values to compare.
  Bvh bvh_;
};

}  // namespace meshlens::ML_BACKEND
