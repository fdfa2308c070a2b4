#include "mesh/arrangement/doubts.hpp"

#include "exec/threads.hpp"

namespace meshlens {
namespace {

/// A point's `turn` from an edge, once the point is moved off the edge's line by (ε, ε²). A ray from there
/// passes through just one of the triangles that meet at an edge or a vertex.
int turnBeside(int turn, Vec2<double> from, Vec2<double> to) {
  return turn != 0 ? turn : from.y != to.y ? signOf(from.y - to.y) : signOf(to.x - from.x);
}

int exactCrossing(const Triangle3d& face, int axis, const Homogeneous& start) {
  const int way = exactTurn(seenAlong(axis, face.a), seenAlong(axis, face.b), seenAlong(axis, face.c));
  if (way * exactSide(face.a, face.b, face.c, start) >= 0) return 0;
  for (int k = 0; k < 3; ++k) {
    const Vec3d from = face[k], to = face[nextCorner(k)];
    const int turn =
        exactTurn(nextCorner(axis), previousCorner(axis), homogeneous(from), homogeneous(to), start);
    if (turnBeside(turn, seenAlong(axis, from), seenAlong(axis, to)) != way) return 0;
  }
  return way;
}

}  // namespace

Array<int> crossingsOf(const Job& job, const Array<Doubt>& doubts, const RayStarts& starts) {
  const Array<int> crossings(doubts.size());
  std::ranges::sort(doubts, {}, &Doubt::ray);
  parallelBlocks(job, doubts.size(), 256, [&](size_t begin, size_t end) {
    Homogeneous start;
    for (size_t i = begin; i < end; ++i) {
      const auto corner = [&](int k) { return starts.cornerOf(doubts[i].ray, k).exact(starts.points); };
      if (i == begin || doubts[i].ray != doubts[i - 1].ray)
        start = centroidOf(corner(0), corner(1), corner(2));
      crossings[i] = exactCrossing(doubts[i].face, doubts[i].axis, start);
    }
  });
  return crossings;
}

}  // namespace meshlens
