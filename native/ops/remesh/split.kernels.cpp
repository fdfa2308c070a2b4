// All long edges are halved at once. A triangle's pieces follow from its own sides, so none waits for
// another.
#include "ops/remesh/passes.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// A triangle's *cuts* have a bit for each side that is halved, and then these.
constexpr uint8_t kOtherDiagonal = 8, kGap = 16;

/// How a triangle is cut. Its *places* are numbered around it from side `turn`: corners are even, and the
/// middles of sides odd.
struct Pattern {
  /// The pieces' corners, a hexadecimal digit each, from the right.
  uint64_t places;
  Index pieces, turn;

  ML_DEVICE static Pattern of(uint8_t cuts) {
    switch (cuts & 7) {
      case 0:
        return {0x420, cuts & kGap ? 0u : 1u, 0};
      case 1:
      case 2:
      case 4:
        return {0x421'410, 2, (cuts & 7u) / 2};
      case 7:
        return {0x531'435'321'510, 4, 0};
      default:
        return {cuts & kOtherDiagonal ? 0x431'410'321u : 0x430'310'321u, 3, firstOfTwo(cuts)};
    }
  }
  ML_DEVICE static Index firstOfTwo(uint8_t cuts) { return (cuts & 7) == 3 ? 0 : (cuts & 7) == 6 ? 1 : 2; }

  ML_DEVICE Index placeAt(Index corner) const { return places >> 4 * corner & 15; }
  ML_DEVICE Index sideAt(Index place) const { return (place / 2 + turn) % 3; }
  ML_DEVICE Index startOf(Index side) const { return 2 * ((side + 3 - turn) % 3); }
  ML_DEVICE Index cornerAt(Index place) const {
    Index corner = 0;
    while (placeAt(corner) != place) ++corner;
    return corner;
  }
  ML_DEVICE Index halfBetween(Index from, Index to) const {
    Index half = 0;
    while (placeAt(half) != from || placeAt(nextAround(half)) != to) ++half;
    return half;
  }
};

ML_DEVICE bool isLong(const Work& work, Index half) {
  const Net& net = work.net;
  const Node &a = net.nodes[net.from(half)], &b = net.nodes[net.to(half)];
  const float squared = squaredLength(a.point - b.point), longest = work.aim.longest(a, b);
  if (squared <= longest * longest) return false;
  const Hold hold = work.guide.holdOf(net.tracks[half]);
  if (hold == Hold::frozen) return false;
  // Sizes differ from sheet to sheet, so a joint takes no notice of them.
  if (hold == Hold::joint) return std::sqrt(squared) > max(work.aim.stage, kLong * work.aim.edge);
  // Beside a longer side that stays whole, halving would make ever thinner triangles without end.
  const auto isOutdone = [&](Index side) {
    return work.guide.holdOf(net.tracks[side]) == Hold::frozen &&
           2 * squaredLength(net.point(net.from(side)) - net.point(net.to(side))) > squared;
  };
  const auto isBlocked = [&](Index own) {
    return isOutdone(nextAround(own)) || isOutdone(previousAround(own));
  };
  return !isBlocked(half) && (net.twins[half] == kNone || !isBlocked(net.twins[half]));
}

ML_DEVICE uint8_t cutsOf(const Work& work, Index t) {
  if (!work.net.has(t)) return kGap;
  const uint8_t cuts = isLong(work, 3 * t) | isLong(work, 3 * t + 1) << 1 | isLong(work, 3 * t + 2) << 2;
  if (cuts != 3 && cuts != 5 && cuts != 6) return cuts;
  // The shorter diagonal, by the shape alone: copies of a triangle are cut alike, whichever way they face.
  const Triangle3f p = work.net.corners(t);
  const int first = Pattern::firstOfTwo(cuts);
  const Vec3f a = p[first], b = p[nextCorner(first)], c = p[previousCorner(first)];
  const float fromA = squaredLength(a - b), fromC = squaredLength(c - b);
  const bool isALower = a.x != c.x ? a.x < c.x : a.y != c.y ? a.y < c.y : a.z < c.z;
  return cuts | ((fromA != fromC ? fromA > fromC : isALower) ? kOtherDiagonal : 0);
}

/// The vertex that halves an edge. On a line, its home is its track on the side of `half`.
ML_DEVICE Node middleOf(const Work& work, Index half) {
  const Net& net = work.net;
  const Node &a = net.nodes[net.from(half)], &b = net.nodes[net.to(half)];
  const Vec3f middle = (a.point + b.point) * 0.5f;
  const float size = 0.5f * (a.size + b.size);
  const Index track = net.tracks[half], twin = net.twins[half];
  if (work.guide.holdOf(track) == Hold::joint) return work.nodeAt({middle, track}, size);
  const Index start = net.isFixed(net.from(half)) ? nextAround(half) : half;
  Landing landing = track == kNone ? work.project(middle, net.homeOf(start))
                                   : work.guide.alongLine(track, a.point, b.point, 0.5f);
  // A move along a triangle that is long against its height would turn a piece over, and so waits until
  // relaxing can check it.
  const Vec3f move = landing.point - middle;
  const auto folds = [&](Index own) {
    const Triangle3f p = net.corners(own / 3);
    const float longest =
        max(squaredLength(p.b - p.a), max(squaredLength(p.c - p.b), squaredLength(p.a - p.c)));
    return 9 * squaredLength(move) * longest > squaredLength(p.areaVector());
  };
  if (squaredLength(move) > 1e-13f && (folds(half) || (twin != kNone && folds(twin)))) landing.point = middle;
  return work.nodeAt(landing, size);
}

struct Splitter {
  Work work;
  Buffer<uint8_t> cuts;
  /// For each triangle, its first piece, and the first of the vertices that it numbers: those whose exit it
  /// has, and the middles of the edges that it leads. So vertices stay in the order of the triangles.
  Buffer<Index> firstPiece, firstVertex;
  /// The new numbers of the old vertices, and of the middles of the leading half-edges.
  Buffer<Index> renumbered, middles;
  Net result;

  ML_DEVICE void addVertices(Index t) const {
    const Net& net = work.net;
    const Pattern pattern = Pattern::of(cuts[t]);
    Index next = firstVertex[t];
    for (Index side = 0; next < firstVertex[t + 1]; ++side) {
      const Index half = 3 * t + side, vertex = net.from(half), place = pattern.startOf(side);
      if (net.exits[vertex] == half) {
        result.nodes[next] = net.nodes[vertex];
        result.roles[next] = net.roles[vertex];
        result.exits[next] = 3 * firstPiece[t] + pattern.cornerAt(place);
        renumbered[vertex] = next++;
      }
      if (cuts[t] >> side & 1 && net.leads(half)) {
        const Hold hold = work.guide.holdOf(net.tracks[half]);
        result.nodes[next] = middleOf(work, half);
        result.roles[next] = hold == Hold::none    ? Role::free
                             : hold == Hold::joint ? Role::shared
                                                   : Role::sliding;
        result.exits[next] = 3 * firstPiece[t] + pattern.cornerAt(place + 1);
        middles[half] = next++;
      }
    }
  }

  ML_DEVICE Index middleAt(Index half) const { return middles[min(half, work.net.twins[half])]; }

  /// The piece of `half` that runs between two of its places: 0 is its start, 1 its middle and 2 its end.
  ML_DEVICE Index pieceOf(Index half, Index from, Index to) const {
    if (half == kNone) return kNone;
    const Index t = half / 3;
    if (cuts[t] == 0) return 3 * firstPiece[t] + half % 3;
    const Pattern pattern = Pattern::of(cuts[t]);
    const Index start = pattern.startOf(half % 3);
    return 3 * firstPiece[t] + pattern.halfBetween(start + from, (start + to) % 6);
  }

  ML_DEVICE Index trackFromMiddle(Index half) const {
    const Index track = work.net.tracks[half];
    if (track == kNone || work.guide.holds[track] == Hold::joint) return track;
    const Index home = result.nodes[middleAt(half)].home;
    return work.net.leads(half) ? home : work.guide.net.twins[home];
  }

  ML_DEVICE void addPieces(Index t) const {
    const Net& net = work.net;
    const Index first = 3 * firstPiece[t];
    if (cuts[t] == 0) {
      for (Index k = 0; k < 3; ++k) {
        result.from(first + k) = renumbered[net.from(3 * t + k)];
        result.twins[first + k] = pieceOf(net.twins[3 * t + k], 0, 2);
        result.tracks[first + k] = net.tracks[3 * t + k];
      }
      return;
    }
    // The edges within a doubled triangle are joints too, which keeps its copies alike.
    const Index track = net.tracks[3 * t];
    const Index innerTrack = track != kNone && work.guide.doubled[track / 3] ? track : kNone;
    const Pattern pattern = Pattern::of(cuts[t]);
    for (Index k = 0; k < 3 * pattern.pieces; ++k) {
      const Index from = pattern.placeAt(k), to = pattern.placeAt(nextAround(k));
      const Index half = 3 * t + pattern.sideAt(from), begin = from % 2, end = begin + (to + 6 - from) % 6;
      result.from(first + k) = begin ? middleAt(half) : renumbered[net.from(half)];
      const bool isInner = end > 2;
      result.twins[first + k] =
          isInner ? first + pattern.halfBetween(to, from) : pieceOf(net.twins[half], 2 - end, 2 - begin);
      result.tracks[first + k] = isInner ? innerTrack : begin ? trackFromMiddle(half) : net.tracks[half];
    }
  }
};

Net cut(Exec& exec, const Work& work, const Buffer<uint8_t>& cuts) {
  const Net net = work.net;
  const Buffer<Index> firstPiece =
      exec.offsets(cuts.size(), [=] ML_DEVICE(size_t t) { return Pattern::of(cuts[t]).pieces; });
  const Buffer<Index> firstVertex = exec.offsets(cuts.size(), [=] ML_DEVICE(size_t t) {
    Index count = 0;
    for (Index side = 0, half = 3 * t; side < 3 && cuts[t] != kGap; ++side, ++half)
      count += (net.exits[net.from(half)] == half) + (cuts[t] >> side & 1 && net.leads(half));
    return count;
  });
  const size_t triangles = exec.last(firstPiece), vertices = exec.last(firstVertex);
  Net result{Buffer<Node>(vertices),      Buffer<Role>(vertices),       Buffer<Index>(vertices),     {},
             Buffer<Triangle>(triangles), Buffer<Index>(3 * triangles), Buffer<Index>(3 * triangles)};
  const Splitter splitter{
      work,  cuts, firstPiece, firstVertex, Buffer<Index>(net.nodes.size()), Buffer<Index>(net.twins.size()),
      result};
  exec.forEach(cuts.size(), [=] ML_DEVICE(size_t t) { splitter.addVertices(t); });
  exec.forEach(cuts.size(), [=] ML_DEVICE(size_t t) { splitter.addPieces(t); });
  result.valences = valencesOf(exec, result);
  return result;
}

}  // namespace

size_t splitLong(Exec& exec, Work& work) {
  const Work before = work;
  const Buffer<uint8_t> cuts = exec.tabulate<uint8_t>(before.net.triangles.size(),
                                                      [=] ML_DEVICE(size_t t) { return cutsOf(before, t); });
  const uint64_t added = exec.reduce(cuts.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t t) {
    return (cuts[t] & 1) + (cuts[t] >> 1 & 1) + (cuts[t] >> 2 & 1);
  });
  if (cuts.size() + added > kNone / 3)
    throw Error(ErrorKind::input, "remeshing needs more triangles than a mesh can have. Use a longer edge.");
  work.net = cut(exec, before, cuts);
  return added;
}

Net packed(Exec& exec, const Work& work) {
  const Net net = work.net;
  return cut(exec, work, exec.tabulate<uint8_t>(net.triangles.size(), [=] ML_DEVICE(size_t t) {
    return net.has(t) ? 0 : kGap;
  }));
}

}  // namespace meshlens::ML_BACKEND::remeshing
