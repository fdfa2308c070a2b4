// Each lane does the very arithmetic of Boundary::addTo, and sits out the nodes that its own walk would skip.
// Every loop over the lanes is free of branches, so that the compiler makes vector code of it.
#include "mesh/winding/boundary.hpp"

namespace meshlens::cpu {
namespace {

constexpr int kLanes = Boundary::kBundle;

struct Bundle {
  alignas(32) float x[kLanes], y[kLanes], z[kLanes], angles[kLanes];
  /// Whether a lane has met an edge whose side takes exact arithmetic.
  int unsure[kLanes];

  BoundarySum<1> sumOf(int lane) const { return {x[lane], y[lane], {z[lane]}, {angles[lane]}}; }

  void addSliver(const BoundaryNode node, const int* __restrict wanted) {
    for (int lane = 0; lane < kLanes; ++lane) {
      BoundarySum<1> sum = sumOf(lane);
      sum.addSliver(node);
      angles[lane] = wanted[lane] ? sum.angles[0] : angles[lane];
    }
  }

  void addLine(Vec3f from, Vec3f to, const int* __restrict wanted) {
    for (int lane = 0; lane < kLanes; ++lane) {
      BoundarySum<1> sum = sumOf(lane);
      sum.moveTo(from);
      const BoundarySum<1>::End start = sum.end;
      sum.moveTo(to);
      const Side side = sum.sideOf(start);
      sum.addAngle(start, -side.value);
      angles[lane] = wanted[lane] ? sum.angles[0] : angles[lane];
      unsure[lane] |= wanted[lane] & !side.isSure();
    }
  }
};

ML_VECTORISED void walk(const Boundary& boundary, bool exact, Bundle& __restrict bundle) {
  // The node at which each lane's walk goes on.
  int resumesAt[kLanes] = {};
  for (int at = 0; at < static_cast<int>(boundary.nodes.size());) {
    const BoundaryNode& node = boundary.nodes[at];
    const int after = node.after, mayStandIn = !exact;
    int far[kLanes], near[kLanes], anyFar = 0, anyNear = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) {
      const int isHere = resumesAt[lane] <= at;
      far[lane] = isHere & mayStandIn & bundle.sumOf(lane).isFarFrom(node);
      near[lane] = isHere ^ far[lane];
      resumesAt[lane] = far[lane] ? after : resumesAt[lane];
      anyFar |= far[lane], anyNear |= near[lane];
    }
    if (anyFar) bundle.addSliver(node, far);
    if (anyFar && !node.closed) bundle.addLine(boundary.points[node.first], boundary.points[node.last], far);
    if (anyNear && after == at + 1) {
      for (Index i = node.first; i < node.last; ++i)
        bundle.addLine(boundary.points[i], boundary.points[i + 1], near);
    }
    at = anyNear ? at + 1 : after;
  }
}

}  // namespace

void Boundary::turnsAtBundle(const Vec3f* queries, bool exact, float* turns) const {
  Bundle bundle{};
  for (int lane = 0; lane < kLanes; ++lane)
    bundle.x[lane] = queries[lane].x, bundle.y[lane] = queries[lane].y, bundle.z[lane] = queries[lane].z;
  walk(*this, exact, bundle);
  for (int lane = 0; lane < kLanes; ++lane)
    turns[lane] = bundle.unsure[lane] ? turnsAt(queries[lane], exact) : bundle.sumOf(lane).turns(0);
}

}  // namespace meshlens::cpu
