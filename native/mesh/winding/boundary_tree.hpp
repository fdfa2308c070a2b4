// A tree over the boundary: clusters of closed loops above, and runs of a loop's edges below.
//
// Seen from afar, a run is its chord plus the sliver between the two, and a closed loop is a sliver alone. A
// sliver's solid angle is expanded to third order, as in Barill et al., "Fast winding numbers for soups and
// clouds", 2018. So one tree serves a scan with a few holes and a soup that is all boundary.
#pragma once

#include "core/array.hpp"
#include "core/job.hpp"
#include "mesh/winding/forms.hpp"

namespace meshlens {

/// Nodes are in depth-first order, so the first child is the next node.
struct alignas(16) BoundaryNode {
  Vec3f centre;
  /// Beyond this squared distance the expansion is within the tolerance.
  float farSquared;
  float radiusSquared;
  /// The node after this one's descendants.
  Index after : 31;
  Index closed : 1;
  /// The run's ends among the points; unused for a cluster.
  Index first, last;
  /// With r = centre − query, half the solid angle is dipole·r / |r|³ + second(r) / |r|⁵ + third(r) / |r|⁷.
  Vec3f dipole;
  Form<float, 2> second;
  Form<float, 3> third;
};

struct BoundaryTree {
  Array<BoundaryNode> nodes;
  /// Loop after loop, each ending on its first point again.
  Array<Vec3f> points;
};

/// Edge e runs from starts[e] to the start of edge successors[e].
BoundaryTree buildBoundaryTree(const Job& job, const Array<Vec3f>& starts, const Array<Index>& successors);

}  // namespace meshlens
