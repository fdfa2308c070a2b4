// All vertices move at once. A triangle that would suffer calls its own back, until none does.
#include "ops/remesh/passes.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// A move below this share of the wanted length is not worth its checks.
constexpr float kSettled = 0.02f;

/// A vertex's *turn* is the check that called it back. It still counts as moving during that check.
constexpr Index kStays = 0, kMoves = kNone;

/// Toward the centre of its triangles' area, in which smaller sizes weigh more.
ML_DEVICE Node movedFreely(const Work& work, Index vertex) {
  const Net& net = work.net;
  const Node node = net.nodes[vertex];
  Vec3f sum{0, 0, 0}, normal{0, 0, 0};
  float total = 0;
  net.forEachCorner(vertex, [&](Index corner) {
    const Node &next = net.nodes[net.to(corner)], &previous = net.nodes[net.apex(corner)];
    const Vec3f out = next.point - node.point, back = previous.point - node.point, area = cross(out, back);
    const float size = node.size + next.size + previous.size, weight = length(area) / (size * size * size);
    sum += (out + back) * weight, normal += area, total += weight;
  });
  if (!(total > 0)) return node;
  normal = normalized(normal);
  Vec3f move = sum / (3 * total);
  move -= normal * dot(move, normal);
  const float settled = kSettled * work.aim.edge * node.size;
  if (squaredLength(move) < settled * settled) move = {0, 0, 0};
  if (move == Vec3f{0, 0, 0} && !work.aim.isFinishing) return node;
  for (int attempt = 0; attempt < 2; ++attempt, move = move * 0.25f) {
    const Landing landing = work.project(node.point + move, node.home);
    // Sliding down from a ridge or a tip would wear it away.
    const float drop = std::fabs(dot(landing.point - node.point, normal));
    if (drop <= work.aim.tolerance * kSlight || move == Vec3f{0, 0, 0})
      return squaredLength(landing.point - node.point) < 1e-13f ? node : work.nodeAt(landing, node.size);
  }
  return node;
}

/// Halfway to its due place between its neighbours on the line, so that two never pass each other. Its home
/// is its new track on the side of its exit.
ML_DEVICE Node movedAlongLine(const Work& work, Index vertex) {
  const Net& net = work.net;
  const Index out = net.lineFrom(net.exits[vertex]), in = net.lineBefore(out);
  const Node &start = net.nodes[net.from(in)], &node = net.nodes[vertex], &end = net.nodes[net.to(out)];
  const Vec3f chord = end.point - start.point;
  const float now = dot(node.point - start.point, chord) / squaredLength(chord);
  if (!(now > 0 && now < 1)) return node;
  const float due = (start.size + node.size) / (start.size + 2 * node.size + end.size);
  const float share = std::fabs(due - now) < kSettled ? now : (now + due) / 2;
  const Landing landing = work.guide.alongLine(net.tracks[in], start.point, end.point, share);
  const auto strayWith = [&](Index track, Vec3f point) {
    return max(work.guide.strayOf(net.tracks[in], start.point, point),
               work.guide.strayOf(track, point, end.point));
  };
  const float stray = strayWith(landing.home, landing.point);
  if (squaredLength(landing.point - node.point) < 1e-12f ||
      (stray > work.aim.tolerance / 2 && stray > strayWith(net.tracks[out], node.point)))
    return node;
  return work.nodeAt(landing, node.size);
}

struct Moves {
  Work work;
  Buffer<Node> nodes;
  Buffer<Index> turns;

  /// Returns whether it called any vertex back.
  ML_DEVICE bool check(Index t, Index turn) const {
    const Net& net = work.net;
    if (!net.has(t)) return false;
    const Triangle v = net.triangles[t];
    const Triangle own{loadRelaxed(turns[v.x]), loadRelaxed(turns[v.y]), loadRelaxed(turns[v.z])};
    if (turn > 1 && own.x != turn - 1 && own.y != turn - 1 && own.z != turn - 1) return false;
    if (largestComponent(own) < turn) return false;
    const Facet before = work.facetAt(3 * t);
    const auto moved = [&](Spot spot, int k) {
      if (own[k] < turn) return spot;
      const Node& node = nodes[v[k]];
      if (net.roles[v[k]] == Role::free) return Spot{node.point, node.normal, node.home, false};
      spot.point = node.point;
      return spot;
    };
    const Facet after{moved(before.a, 0), moved(before.b, 1), moved(before.c, 2)};
    const auto suffers = [&] {
      if (const float quality = after.quality();
          quality < kFair && quality < work.aim.leastAfter(before.quality()))
        return true;
      if (const float facing = after.facing(); facing < kLeastFacing && facing < before.facing()) return true;
      const float error = work.errorOf(after);
      return error > work.aim.tolerance && error > work.errorOf(before);
    };
    if (work.isPlainlyGood(after) || !suffers()) return false;
    for (int k = 0; k < 3; ++k) {
      if (own[k] > turn) storeRelaxed(turns[v[k]], turn);
    }
    return true;
  }

  ML_DEVICE void commit(Index vertex) const {
    const Net& net = work.net;
    net.nodes[vertex] = nodes[vertex];
    if (net.roles[vertex] != Role::sliding) return;
    const Index out = net.lineFrom(net.exits[vertex]), back = net.twins[net.lineBefore(out)];
    storeRelaxed(net.tracks[out], nodes[vertex].home);
    if (back != kNone) storeRelaxed(net.tracks[back], work.guide.net.twins[nodes[vertex].home]);
  }
};

}  // namespace

void relax(Exec& exec, const Work& work) {
  const Net net = work.net;
  const Moves moves{work, Buffer<Node>(net.nodes.size()), Buffer<Index>(net.nodes.size())};
  exec.forEach(net.nodes.size(), [=] ML_DEVICE(size_t vertex) {
    moves.turns[vertex] = kStays;
    if (net.exits[vertex] == kNone || net.isFixed(vertex)) return;
    const Node node = moves.nodes[vertex] = net.roles[vertex] == Role::free
                                                ? movedFreely(moves.work, vertex)
                                                : movedAlongLine(moves.work, vertex);
    if (!(node.point == net.point(vertex))) moves.turns[vertex] = kMoves;
  });
  for (Index turn = 1;; ++turn) {
    if (exec.select(net.triangles.size(), [=] ML_DEVICE(size_t t) { return moves.check(t, turn); }).empty())
      break;
  }
  exec.forEach(net.nodes.size(), [=] ML_DEVICE(size_t vertex) {
    if (moves.turns[vertex] == kMoves) moves.commit(vertex);
  });
}

}  // namespace meshlens::ML_BACKEND::remeshing
