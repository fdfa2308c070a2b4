// As in the simplifier, the collapses of one round have no ends that are neighbours. So each reads and writes
// only triangles of its own.
#include "ops/remesh/agenda.hpp"
#include "ops/remesh/passes.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// A vertex with more triangles waits for its neighbours' collapses to thin them out.
constexpr Index kMostFaces = 96;
/// An edge below this share of the wanted length is a needle's end. It goes even if that makes long edges,
/// which the next split halves.
constexpr float kNeedle = 0.5f;

struct Merger {
  /// kNone when there is no collapse.
  Index half, gone;
  /// What the vertex that is kept becomes.
  Node node;
};

/// The edge's squared length as a share of the square of the wanted one.
ML_DEVICE float squaredShare(const Work& work, Index half) {
  const Node &a = work.net.nodes[work.net.from(half)], &b = work.net.nodes[work.net.to(half)];
  const float wanted = work.aim.lengthFor(a, b);
  return squaredLength(a.point - b.point) / (wanted * wanted);
}

ML_DEVICE bool mayGo(const Net& net, Index vertex, Index half) {
  return net.roles[vertex] == Role::free || (net.roles[vertex] == Role::sliding && net.isLine(half));
}

ML_DEVICE bool isCandidate(const Work& work, Index half) {
  const Net& net = work.net;
  const float most = work.aim.stage > 0 ? kNeedle : kShort;
  if (!net.has(half / 3) || squaredShare(work, half) >= most * most) return false;
  const Index a = net.from(half), b = net.to(half);
  return (mayGo(net, a, half) || mayGo(net, b, half)) && max(net.valences[a], net.valences[b]) <= kMostFaces;
}

/// Whether the surface stays the same manifold (Dey, Edelsbrunner, Guha and Nekhayev 1999), with the same
/// lines.
ML_DEVICE bool keepsTopology(const Net& net, Index half, Index gone, Index kept) {
  const Index twin = net.twins[half], left = net.apex(half), right = twin == kNone ? left : net.apex(twin);
  const auto joinsLines = [&](Index own) {
    return net.isLine(nextAround(own)) && net.isLine(previousAround(own));
  };
  if (joinsLines(half) || (twin != kNone && joinsLines(twin))) return false;
  // A tetrahedron would become two triangles on each other.
  const auto isApexOfThree = [&](Index vertex) {
    return net.valences[vertex] == 3 &&
           !net.anyCorner(vertex, [&](Index corner) { return net.twins[corner] == kNone; });
  };
  if (isApexOfThree(left) && isApexOfThree(right)) return false;
  const auto isShared = [&](Index vertex) {
    return vertex != kept && vertex != left && vertex != right && net.areJoined(kept, vertex);
  };
  return !net.anyCorner(gone, [&](Index corner) {
    return isShared(net.to(corner)) ||
           (net.twins[previousAround(corner)] == kNone && isShared(net.apex(corner)));
  });
}

/// Calls visit(corner) for the triangles that change their shape and stay, until it returns true.
template <class Visit>
ML_DEVICE bool anyReshaped(const Net& net, Index gone, Index kept, bool keptMoves, const Visit& visit) {
  for (int end = 0; end <= keptMoves; ++end) {
    const Index other = end ? gone : kept;
    if (net.anyCorner(end ? kept : gone, [&](Index corner) {
          return net.to(corner) != other && net.apex(corner) != other && visit(corner);
        }))
      return true;
  }
  return false;
}

ML_DEVICE bool makesLongEdge(const Work& work, Index gone, Index kept, const Node& node) {
  const Net& net = work.net;
  const auto isFar = [&](Index vertex) {
    const float longest = work.aim.longest(node, net.nodes[vertex]);
    return squaredLength(net.point(vertex) - node.point) > longest * longest;
  };
  return anyReshaped(net, gone, kept, !(node.point == net.point(kept)),
                     [&](Index corner) { return isFar(net.to(corner)) || isFar(net.apex(corner)); });
}

/// Whether the triangles keep their quality and their facing, and stay near the input.
ML_DEVICE bool keepsShape(const Work& work, Index half, Index gone, Index kept, const Node& node) {
  const Net& net = work.net;
  const bool moves = !(node.point == net.point(kept)), slides = net.roles[gone] == Role::sliding;
  const Spot merged = moves ? Spot{node.point, node.normal, node.home, false}
                            : work.spotAt(net.from(half) == kept ? half : nextAround(half));
  const auto reshaped = [&](Facet facet) {
    if (slides)
      facet.a.point = node.point;
    else
      facet.a = merged;
    return facet;
  };
  // An end that is left far behind was a bump, which the new triangles' own distances would not show.
  const float tolerance = work.aim.tolerance;
  float quality = 1, facing = 1, fromGone = kInfinity, fromKept = moves ? kInfinity : 0;
  bool isPlain = true;
  anyReshaped(net, gone, kept, moves, [&](Index corner) {
    const Facet after = reshaped(work.facetAt(corner));
    if (!work.isPlainlyGood(after))
      isPlain = false, quality = min(quality, after.quality()), facing = min(facing, after.facing());
    const auto approach = [&](float& least, Vec3f point) {
      if (least <= tolerance * tolerance) return;
      least = min(
          least,
          squaredLength(Triangle3f{after.a.point, after.b.point, after.c.point}.closestTo(point) - point));
    };
    approach(fromGone, net.point(gone));
    approach(fromKept, net.point(kept));
    return false;
  });
  if (fromGone < kInfinity && max(fromGone, fromKept) > tolerance * tolerance) return false;
  if (isPlain) return true;

  // The old triangles need only be looked at where the new ones fall short.
  const auto anyOld = [&](const auto& test) {
    const auto passes = [&](Index corner) { return test(work.facetAt(corner)); };
    return net.anyCorner(gone, passes) || (moves && net.anyCorner(kept, passes));
  };
  if (quality < work.aim.leastAfter(1) &&
      !anyOld([&](const Facet& old) { return work.aim.leastAfter(old.quality()) <= quality; }))
    return false;
  if (facing < kLeastFacing && !anyOld([&](const Facet& old) { return old.facing() <= facing; }))
    return false;

  float allowed = tolerance;
  return !anyReshaped(net, gone, kept, moves, [&](Index corner) {
    const float error = work.errorOf(reshaped(work.facetAt(corner)));
    return error > allowed &&
           !anyOld([&](const Facet& old) { return (allowed = max(allowed, work.errorOf(old))) >= error; });
  });
}

/// Whether the line stays near the input's when a sliding vertex goes.
ML_DEVICE bool keepsLine(const Work& work, Index half, Index gone) {
  const Net& net = work.net;
  const Index first = net.from(half) == gone ? net.lineBefore(half) : half;
  const Vec3f start = net.point(net.from(first)), end = net.point(net.to(net.lineAfter(first)));
  return work.guide.strayOf(net.tracks[first], start, end) <= work.aim.tolerance;
}

ML_DEVICE bool isNeedle(const Work& work, Index half) {
  return !work.aim.isFinishing && squaredShare(work, half) < kNeedle * kNeedle;
}

ML_DEVICE bool areFree(const Net& net, Index half) {
  return net.roles[net.from(half)] == Role::free && net.roles[net.to(half)] == Role::free;
}

/// An even mesh has many edges that are a little short and cannot go. They are kept out of the rounds.
ML_DEVICE bool isHemmedIn(const Work& work, Index half) {
  const Net& net = work.net;
  if (!areFree(net, half) || isNeedle(work, half)) return false;
  const Node &a = net.nodes[net.from(half)], &b = net.nodes[net.to(half)];
  return makesLongEdge(work, net.from(half), net.to(half), {(a.point + b.point) * 0.5f, min(a.size, b.size)});
}

/// To the middle if both ends are free, or else to an end.
ML_DEVICE Merger mergerOf(const Work& work, Index half) {
  const Net& net = work.net;
  const Index a = net.from(half), b = net.to(half);
  const float size = min(net.nodes[a].size, net.nodes[b].size);
  for (int option = areFree(net, half) ? 0 : 1; option < 3; ++option) {
    const Index gone = option == 2 ? b : a, kept = option == 2 ? a : b;
    if (!mayGo(net, gone, half)) continue;
    Node node = net.nodes[kept];
    node.size = size;
    if (option == 0) node.point = (net.point(a) + net.point(b)) * 0.5f;
    if (!isNeedle(work, half) && makesLongEdge(work, gone, kept, node)) continue;
    if (!keepsTopology(net, half, gone, kept)) break;
    if (option == 0) node = work.nodeAt(work.project(node.point, node.home), size);
    if (net.roles[gone] == Role::sliding && !keepsLine(work, half, gone)) continue;
    if (keepsShape(work, half, gone, kept, node)) return {half, gone, node};
  }
  return {kNone, kNone, {}};
}

/// Takes a triangle out, and joins the two beside it.
ML_DEVICE void dropWing(const Net& net, Index half, Index kept) {
  const Index next = nextAround(half), previous = previousAround(half), apex = net.from(previous);
  const Index fromApex = net.twins[next], toApex = net.twins[previous];
  if (fromApex != kNone) net.twins[fromApex] = toApex;
  if (toApex != kNone) net.twins[toApex] = fromApex;
  if (net.isLine(previous)) net.tracks[fromApex] = net.tracks[previous];
  if (net.isLine(next)) net.tracks[toApex] = net.tracks[next];
  net.exits[kept] = toApex != kNone ? toApex : nextAround(fromApex);
  // Other collapses may have this apex too, but only one of them has its exit.
  if (loadRelaxed(net.exits[apex]) == previous)
    storeRelaxed(net.exits[apex], fromApex != kNone ? fromApex : nextAround(toApex));
  fetchAdd(net.valences[apex], kNone);
  net.valences[kept] -= 2;
  net.triangles[half / 3].x = kNone;
}

ML_DEVICE void merge(const Work& work, const Merger& merger, const Agenda& agenda) {
  const Net& net = work.net;
  const Index half = merger.half, twin = net.twins[half], gone = merger.gone;
  const Index kept = net.from(half) == gone ? net.to(half) : net.from(half);
  if (const Index toGone = net.from(half) == kept ? half : twin; toGone != kNone && net.isLine(toGone))
    net.tracks[net.lineAfter(toGone)] = net.tracks[toGone];
  net.forEachCorner(gone, [&](Index corner) { net.from(corner) = kept; });
  net.nodes[kept] = merger.node;
  net.valences[kept] += net.valences[gone];
  net.exits[gone] = kNone;
  dropWing(net, half, kept);
  if (twin != kNone) dropWing(net, twin, kept);
  const auto offer = [&](Index side) {
    if (squaredShare(work, side) < kShort * kShort) agenda.add(min(side, net.twins[side]));
  };
  net.forEachCorner(kept, [&](Index corner) {
    offer(corner);
    if (net.twins[previousAround(corner)] == kNone) offer(previousAround(corner));
  });
}

/// Returns how many edges went.
size_t runRound(Exec& exec, const Work& work, const Agenda& agenda) {
  const Net net = work.net;
  const Buffer<uint64_t> bids = exec.tabulate<uint64_t>(agenda.items.size(), [=] ML_DEVICE(size_t i) {
    const Index half = agenda.items[i];
    if (!isCandidate(work, half)) return UINT64_MAX;
    // Shorter edges first, by the exponent of the square. Finer ranks would fall in long chains.
    const int exponent = static_cast<int>(bitCast<uint32_t>(squaredShare(work, half)) >> 23) - 127;
    const uint64_t bid = agenda.bidOf(net, half, clamp(exponent + 16, 0, 15));
    fetchMin(agenda.lowestBids[net.from(half)], bid);
    fetchMin(agenda.lowestBids[net.to(half)], bid);
    return bid;
  });
  const Buffer<Index> winners = exec.select(bids.size(), [=] ML_DEVICE(size_t i) {
    if (bids[i] == UINT64_MAX) return false;
    const Index half = agenda.items[i], a = net.from(half), b = net.to(half);
    const auto isLower = [&](Index vertex) { return agenda.lowestBids[vertex] < bids[i]; };
    const auto beats = [&](Index corner) { return isLower(net.to(corner)) || isLower(net.apex(corner)); };
    const bool loses = isLower(a) || isLower(b) || net.anyCorner(a, beats) || net.anyCorner(b, beats);
    if (loses) agenda.add(half);
    return !loses;
  });
  const Buffer<Merger> mergers = exec.tabulate<Merger>(
      winners.size(), [=] ML_DEVICE(size_t i) { return mergerOf(work, agenda.items[winners[i]]); });
  return exec.countIf(mergers.size(), [=] ML_DEVICE(size_t i) {
    if (mergers[i].half != kNone) merge(work, mergers[i], agenda);
    return mergers[i].half != kNone;
  });
}

}  // namespace

size_t collapseShort(Exec& exec, const Work& work) {
  Agenda agenda = Agenda::of(exec, work.net, exec.select(work.net.twins.size(), [=] ML_DEVICE(size_t half) {
    return work.net.leads(half) && isCandidate(work, half) && !isHemmedIn(work, half);
  }));
  size_t gone = 0;
  for (; !agenda.items.empty() && agenda.number < Agenda::kMostRounds; agenda.advance(exec))
    gone += runRound(exec, work, agenda);
  return gone;
}

}  // namespace meshlens::ML_BACKEND::remeshing
