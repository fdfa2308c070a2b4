#pragma once

#include "mesh/arrangement/cut.hpp"
#include "mesh/arrangement/doubts.hpp"
#include "mesh/arrangement/soup.hpp"

namespace meshlens::ML_BACKEND {

/// A ray that runs up an axis.
struct AxisRay {
  /// Within `slackAt` of the true start.
  Vec3d start;
  int axis;
  /// A triangle of the soup that the start is known to lie on.
  Index home;
};

/// The exact winding numbers just past each ray's start, where triangles whose origins are from
/// `firstOfSecond` on are the second operand's. `starts` is asked only where doubles cannot tell.
std::vector<Winding> windingsAlong(Exec& exec, const Soup& soup, Index firstOfSecond,
                                   const Array<AxisRay>& rays, const RayStarts& starts);

}  // namespace meshlens::ML_BACKEND
