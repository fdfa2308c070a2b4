// Split, collapse, flip and relax, in turn: Botsch and Kobbelt, "A remeshing approach to multiresolution
// modeling", 2004.
#include "ops/remesh/schedule.hpp"

#include "ops/remesh/passes.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// How far a triangle may stray from the input, as a share of the edge length. A circle whose radius is above
/// three edges is within it at the full length.
constexpr float kTolerance = 0.04f;
/// Where most of a surface bends more than that, evenness comes first: the tolerance rises, up to the first
/// figure, while there are more triangles than the second times the even count.
constexpr float kMostTolerance = 0.15f, kUsualExcess = 1.2f;
/// A small mesh can afford more turns, and its features take up more of it. A count needs some to settle.
constexpr int kFewTurns = 5, kCountedTurns = 8, kManyTurns = 12;
constexpr size_t kSmall = 200'000;
/// Smaller sizes may double the count, or add this many to a coarse mesh. Given a count, they get a quarter
/// of it.
constexpr size_t kLeastRoom = 5000;
/// Stages end at this many edge lengths, from where halving everything at once wastes little.
constexpr float kLastStage = 3;
/// The steered length stays within this factor of the first guess. Beyond it, features decide the count.
constexpr float kMostSteering = 3;

size_t triangleCountOf(Exec& exec, const Net& net) {
  return exec.countIf(net.triangles.size(), [=] ML_DEVICE(size_t t) { return net.has(t); });
}

/// Halving a sliver gives more slivers: one that is n edges long would become about n^1.6 triangles. So long
/// edges come down in stages, between which flips and collapses keep the pieces as plump as they can be.
void cutDown(Exec& exec, Work& work) {
  const Net net = work.net;
  const float longest = std::sqrt(exec.reduce(net.twins.size(), 0.0f, Max{}, [=] ML_DEVICE(size_t half) {
    return squaredLength(net.point(net.from(half)) - net.point(net.to(half)));
  }));
  for (work.aim.stage = longest / 2; work.aim.stage > kLastStage * work.aim.edge; work.aim.stage /= 2) {
    splitLong(exec, work);
    flipEdges(exec, work);
    collapseShort(exec, work);
  }
  work.aim.stage = 0;
}

void reshape(Exec& exec, Work& work) {
  // Most edges are short enough once a split adds less than a fifth.
  while (5 * splitLong(exec, work) > work.net.triangles.size()) flipEdges(exec, work);
  // After so many collapses, the gaps would slow every pass.
  if (5 * collapseShort(exec, work) > work.net.triangles.size()) work.net = packed(exec, work);
  flipEdges(exec, work);
  relax(exec, work);
}

}  // namespace

Remeshed runPasses(Exec& exec, const Guide& guide, const Target& target) {
  float tolerance = kTolerance;
  Work work{guide.net, guide, {target.edge, tolerance * target.edge}};
  exec.job.progress("Remeshing", 0);
  cutDown(exec, work);

  const int turns = target.triangles < kSmall ? kManyTurns : target.isCounted ? kCountedTurns : kFewTurns;
  // Until then the mesh is too uneven to show where it needs smaller triangles.
  const int settling = turns / 3;
  uint64_t room = target.isCounted ? target.triangles / 4 : max<double>(target.triangles, kLeastRoom);
  for (int turn = 0; turn < turns; ++turn) {
    exec.job.progress("Remeshing", static_cast<double>(turn) / turns);
    work.aim.isFinishing = turn == turns - 1;
    reshape(exec, work);
    if (turn >= settling && turn < turns - 2) refineSizes(exec, work, room);

    const float excess = triangleCountOf(exec, work.net) / target.triangles;
    if (turn < settling)
      tolerance = clamp(tolerance * excess / kUsualExcess, tolerance, kMostTolerance);
    else if (target.isCounted && turn < turns - 1)
      work.aim.edge =
          clamp(work.aim.edge * std::sqrt(excess), target.edge / kMostSteering, target.edge * kMostSteering);
    work.aim.tolerance = tolerance * work.aim.edge;
  }
  flipEdges(exec, work);
  return {packed(exec, work), work.aim.edge, work.aim.tolerance};
}

}  // namespace meshlens::ML_BACKEND::remeshing
