// The poses that a search starts from, and the choice among those that it reaches.
#pragma once

#include <vector>

#include "ops/align/pose.hpp"

namespace meshlens {

/// Turns in all directions, with the two centres together. One is near the truth where both meshes are about
/// whole.
void addCentredStarts(std::vector<Pose>& starts, float scale);

/// Poses that lay one flat patch of the moving outline on patches all over the fixed one, either way up and
/// at every spin. One is near the truth however little the moving mesh covers. `choice` picks the patch.
void addAnchoredStarts(std::vector<Pose>& starts, const std::vector<Patch>& moving,
                       const std::vector<Patch>& fixed, float scale, int choice);

/// Best first: at most `count` poses that differ clearly, and cost no more than `margin` above the best.
std::vector<Pose> bestDistinct(std::vector<Pose> poses, size_t count, float margin);

}  // namespace meshlens
