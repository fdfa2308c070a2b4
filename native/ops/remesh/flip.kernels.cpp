// The flips of one round share no vertex.
#include "ops/remesh/agenda.hpp"
#include "ops/remesh/passes.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// Flips for valence and for nearness can undo each other for ever, and a fan gives up one edge a round.
constexpr Index kMostRounds = 32;

/// A flip that is not for angles may make an edge this much longer than one that is split. Relaxing shortens
/// it.
constexpr float kSlack = 1.1f;

/// An edge from `a` to `b`, with `c` on its left and `d` on its right.
struct alignas(16) Quad {
  Index a, b, c, d;

  ML_DEVICE static Quad of(const Net& net, Index half) {
    return {net.from(half), net.to(half), net.apex(half), net.apex(net.twins[half])};
  }
};

/// How much nearer a flip brings the four to six triangles each, or three on a border: the fall in the sum of
/// the squares.
ML_DEVICE int valenceGain(const Net& net, Quad quad) {
  const auto gain = [&](Index vertex, int change) {
    if (net.isFixed(vertex)) return 0;
    const bool isOnBorder = net.roles[vertex] == Role::sliding && !net.isHub(vertex) &&
                            net.anyCorner(vertex, [&](Index corner) { return net.twins[corner] == kNone; });
    return -2 * change * (static_cast<int>(net.valences[vertex]) - (isOnBorder ? 3 : 6)) - 1;
  };
  return gain(quad.a, -1) + gain(quad.b, -1) + gain(quad.c, 1) + gain(quad.d, 1);
}

/// The second look, for an edge that is in question.
ML_DEVICE ML_NOINLINE bool isBetterFlipped(const Work& work, Index half, bool forShape, bool isBent,
                                           bool isPoor) {
  const Net& net = work.net;
  const Facet left = work.facetAt(half);
  const Spot &a = left.a, &b = left.b, &c = left.c, d = work.spotAt(previousAround(net.twins[half]));
  const float facing = min(Facet{d, b, c}.facing(), Facet{c, a, d}.facing());
  if (facing < kLeastFacing && facing < min(left.facing(), Facet{b, a, d}.facing())) return false;
  if (isBent) {
    // Each diagonal is measured where it passes the other.
    const Vec3f old = b.point - a.point, fresh = d.point - c.point, across = cross(old, fresh);
    const auto shareAlong = [&](Vec3f other) {
      return clamp(dot(cross(c.point - a.point, other), across) / squaredLength(across), 0.0f, 1.0f);
    };
    const float before = work.gapBetween(a, b, shareAlong(fresh)),
                after = work.gapBetween(c, d, shareAlong(old));
    // Across a thin rim both diagonals are near the input, and the flip would cut the rim off.
    if (std::fabs(dot(across, c.point - a.point)) > (before + 1.5f * work.aim.tolerance) * length(across))
      return false;
    const float allowed = work.aim.tolerance * (isPoor ? 1 : kSlight);
    if (forShape ? after > max(before, allowed) : before <= allowed || after > before / 2) return false;
  }
  return !net.areJoined(net.apex(half), net.apex(net.twins[half]));
}

ML_DEVICE bool wantsFlip(const Work& work, Index half) {
  const Net& net = work.net;
  if (net.isLine(half)) return false;
  const Quad quad = Quad::of(net, half);
  const Vec3f a = net.point(quad.a), b = net.point(quad.b), c = net.point(quad.c), d = net.point(quad.d);
  const Vec3f across = cross(b - a, d - c);
  const float apart = dot(across, c - a), slight = kSlight * work.aim.tolerance;
  const bool isBent = apart * apart > slight * slight * squaredLength(across);
  const bool forValence = !work.aim.isFinishing && work.aim.stage == 0;
  const int gain = forValence ? valenceGain(net, quad) : 0;
  const bool isFolded = dot(areaVector(a, b, c), areaVector(b, a, d)) < 0;
  // With two acute angles opposite, it is the Delaunay edge.
  if (gain <= 0 && !isBent && !isFolded && dot(a - c, b - c) > 0 && dot(a - d, b - d) > 0) return false;

  const float before = isFolded ? 0 : min(qualityOf(a, b, c), qualityOf(b, a, d));
  const float after = min(qualityOf(d, b, c), qualityOf(c, a, d));
  const float longest = kSlack * work.aim.longest(net.nodes[quad.c], net.nodes[quad.d]);
  const bool staysShort = squaredLength(d - c) < longest * longest;
  const bool forShape =
      (gain > 0 && after > kFair && staysShort) || (after > before * 1.001f && (gain >= 0 || before < kFair));
  if (!forShape && !(isBent && after > kFair && staysShort)) return false;
  return quad.c != quad.d && isBetterFlipped(work, half, forShape, isBent, before < kPoor);
}

ML_DEVICE void flip(const Net& net, Index half, Quad quad, const Agenda& agenda) {
  const Index twin = net.twins[half], left = previousAround(half), right = previousAround(twin);
  const auto takeOver = [&](Index side, Index old) {
    net.twins[side] = net.twins[old];
    net.tracks[side] = net.tracks[old];
    if (net.twins[side] != kNone) net.twins[net.twins[side]] = side;
    net.tracks[old] = kNone;
  };
  takeOver(half, right);
  takeOver(twin, left);
  net.from(half) = quad.d, net.from(twin) = quad.c;
  net.twins[left] = right, net.twins[right] = left;
  net.exits[quad.a] = nextAround(twin), net.exits[quad.b] = nextAround(half);
  net.exits[quad.c] = left, net.exits[quad.d] = right;
  --net.valences[quad.a], --net.valences[quad.b], ++net.valences[quad.c], ++net.valences[quad.d];
  const auto offer = [&](Index side) {
    if (!net.isLine(side)) agenda.add(min(side, net.twins[side]));
  };
  offer(half), offer(twin), offer(nextAround(half)), offer(nextAround(twin));
}

void runRound(Exec& exec, const Work& work, const Agenda& agenda) {
  const Net net = work.net;
  const Buffer<Quad> quads(agenda.items.size());
  const Buffer<uint64_t> bids = exec.tabulate<uint64_t>(quads.size(), [=] ML_DEVICE(size_t i) {
    const Index half = agenda.items[i];
    if (agenda.number > 1 && !wantsFlip(work, half)) return UINT64_MAX;
    const Quad quad = quads[i] = Quad::of(net, half);
    const uint64_t bid = agenda.bidOf(net, half, clamp(8 - valenceGain(net, quad) / 2, 0, 15));
    const auto claim = [&](Index vertex) { fetchMin(agenda.lowestBids[vertex], bid); };
    claim(quad.a), claim(quad.b), claim(quad.c), claim(quad.d);
    return bid;
  });
  exec.forEach(quads.size(), [=] ML_DEVICE(size_t i) {
    if (bids[i] == UINT64_MAX) return;
    const Quad quad = quads[i];
    const auto owns = [&](Index vertex) { return agenda.lowestBids[vertex] == bids[i]; };
    if (owns(quad.a) && owns(quad.b) && owns(quad.c) && owns(quad.d))
      flip(net, agenda.items[i], quad, agenda);
    else
      agenda.add(agenda.items[i]);
  });
}

}  // namespace

void flipEdges(Exec& exec, const Work& work) {
  Agenda agenda = Agenda::of(exec, work.net, exec.select(work.net.twins.size(), [=] ML_DEVICE(size_t half) {
    return work.net.leads(half) && work.net.has(half / 3) && wantsFlip(work, half);
  }));
  for (; !agenda.items.empty() && agenda.number <= kMostRounds; agenda.advance(exec))
    runRound(exec, work, agenda);
}

}  // namespace meshlens::ML_BACKEND::remeshing
