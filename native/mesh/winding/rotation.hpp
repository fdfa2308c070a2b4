#pragma once

#include "mesh/frame.hpp"

namespace meshlens {

/// Into the frame whose right-handed unit axes are x, y and z.
struct Rotation {
  Vec3f x, y, z;

  ML_SHARED Vec3f operator()(Vec3f vector) const { return {dot(x, vector), dot(y, vector), dot(z, vector)}; }
  ML_SHARED Vec3f point(Vec3f point) const { return snapped((*this)(point)); }
  ML_SHARED Vec3f back(Vec3f turned) const { return x * turned.x + y * turned.y + z * turned.z; }
};

}  // namespace meshlens
