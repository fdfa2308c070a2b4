// How even a mesh's triangles are.
#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// Of some values. `sum` may be of anything that goes with them.
struct Tally {
  double least = kInfinity, most = -kInfinity, sum = 0;

  ML_DEVICE Tally merged(const Tally& other) const {
    return {min(least, other.least), max(most, other.most), sum + other.sum};
  }
};

/// `min` and `max` in degrees, and `shareUnder10` of the triangles.
Value angleFigures(Exec& exec, const Mesh& mesh);

/// `min`, `mean` and `max` of the distinct edges.
Value edgeFigures(Exec& exec, const Mesh& mesh);

}  // namespace meshlens::ML_BACKEND
