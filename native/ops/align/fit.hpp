// Iterative closest points, for many poses at once.
#pragma once

#include "mesh/bvh.hpp"
#include "ops/align/outline.hpp"

namespace meshlens::ML_BACKEND {

/// What points are matched with: the guide's discs, or where there is a tree, the mesh itself.
struct Fixed {
  Guide guide;
  Bvh tree = {};
  bool isCloud = false;
  /// From the outline to the tree's frame.
  Vec3f origin{0, 0, 0};
  float scale = 1;

  Fixed exactly(Exec& exec, const Mesh& mesh, const Outline& outline) const;
};

/// Points further than the cutoff are trimmed. It falls evenly from the first pass to the last.
struct Passes {
  int count;
  float firstCutoff, lastCutoff;
  bool fitsScale;
};

/// Costs and distances are those that the last pass started from.
struct Fitted {
  std::vector<Pose> poses;
  /// For each pose and then each point. Those past the cutoff may be infinite. Only an exact fit has them.
  Buffer<float> distances;
};

Fitted fit(Exec& exec, const Fixed& fixed, const Buffer<Vec3f>& points, const std::vector<Pose>& poses,
           Passes passes);

}  // namespace meshlens::ML_BACKEND
