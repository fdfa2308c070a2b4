// Each face is cut alone. Neighbours agree, since whatever meets their common edge meets both in the same
// places. Faces that overlap in one plane are each cut along the others' edges, and one of them keeps the
// overlap.
#include "mesh/arrangement/cut.hpp"

#include <algorithm>
#include <numeric>

#include "core/bits.hpp"
#include "core/box.hpp"
#include "exec/threads.hpp"
#include "mesh/arrangement/face_splitter.hpp"

namespace meshlens {
namespace {

/// What two shapes have in common: nothing, a point, or a segment.
struct Contact {
  CutSite ends[2];
  int count = 0;
  /// They are faces in one plane, and `ends` says nothing.
  bool coplanar = false;

  void add(Points points, const CutSite& site) {
    for (int i = 0; i < count; ++i) {
      if (coincide(points, ends[i], site)) return;
    }
    if (count < 2) ends[count++] = site;
  }
};

/// A face as seen along an axis on which it has an area.
struct Shadow {
  Shadow(Points points, Triangle face)
      : points(points), face(face), axis(axisWithArea(points[face.x], points[face.y], points[face.z])) {}

  int turn(Index a, Index b, Index c) const {
    if (c == a || c == b) return 0;
    return exactTurn(seenAlong(axis, points[a]), seenAlong(axis, points[b]), seenAlong(axis, points[c]));
  }
  int wayOf(Triangle t) const { return turn(t.x, t.y, t.z); }
  bool holds(Index point) const {
    const int outside = -wayOf(face);
    return turn(face.x, face.y, point) != outside && turn(face.y, face.z, point) != outside &&
           turn(face.z, face.x, point) != outside;
  }

  Points points;
  Triangle face;
  int axis;
};

bool pierces(Points points, Index from, Index to, Triangle face) {
  int least = 0, most = 0;
  for (int k = 0; k < 3 && least * most == 0; ++k) {
    const int side = exactSide(points[from], points[to], points[face[k]], points[face[nextCorner(k)]]);
    least = min(least, side), most = max(most, side);
  }
  return least * most == 0;
}

/// Its ends are where the rim of one face passes through the other.
Contact contactOf(Points points, Triangle first, Triangle second) {
  Contact contact;
  for (const auto& [a, b] : {std::pair(first, second), std::pair(second, first)}) {
    int sides[3];
    for (int k = 0; k < 3; ++k) {
      const bool shared = a[k] == b.x || a[k] == b.y || a[k] == b.z;
      sides[k] = shared ? 0 : exactSide(points[b.x], points[b.y], points[b.z], points[a[k]]);
    }
    contact.coplanar = !sides[0] && !sides[1] && !sides[2];
    for (int k = 0; k < 3 && contact.count < 2 && !contact.coplanar; ++k) {
      const Index from = a[k], to = a[nextCorner(k)];
      if (sides[k] == 0 && Shadow(points, b).holds(from)) contact.add(points, CutSite::at(points, from));
      if (sides[k] * sides[nextCorner(k)] < 0 && pierces(points, from, to, b))
        contact.add(points, CutSite::onEdge(points, from, to, Plane::of(b)));
    }
    if (contact.coplanar) break;
  }
  return contact;
}

/// The part of an edge in the face's plane that lies in the face.
Contact clipped(const Shadow& shadow, Index from, Index to) {
  const Points points = shadow.points;
  const Triangle face = shadow.face;
  Contact contact;
  for (const Index end : {from, to}) {
    if (shadow.holds(end)) contact.add(points, CutSite::at(points, end));
  }
  const Box3d span = Box3d::around(points[from], points[to], points[to]);
  for (int k = 0; k < 3 && contact.count < 2; ++k) {
    const Index a = face[k], b = face[nextCorner(k)];
    const int side = shadow.turn(from, to, a);
    if (side == 0 && span.overlaps(Box3d::around(points[a]))) contact.add(points, CutSite::at(points, a));
    if (side * shadow.turn(from, to, b) < 0 && shadow.turn(a, b, from) * shadow.turn(a, b, to) < 0)
      contact.add(points, CutSite::onEdge(points, a, b, Plane::along(shadow.axis, from, to)));
  }
  return contact;
}

/// The part of an Arrangement that one task makes.
struct Block {
  std::vector<CutSite> sites;
  std::vector<Piece> pieces;
};

struct Cutting {
  const Job& job;
  Points points;
  std::span<const Triangle> faces;
  std::span<const Winding> steps;
  std::span<const FacePair> crossings;
  Array<Contact> contacts;
  /// For each face, its places in `crossings`.
  std::vector<Index> starts, crossingsOf;

  struct Overlap {
    Index face;
    /// 1 where it faces the same way.
    int way;
    Box3d box;
  };
  struct Mark {
    Contact contact;
    Plane plane;
  };

  void listCrossings() {
    starts.assign(faces.size() + 2, 0);
    for (const auto [a, b] : crossings) ++starts[a + 2], ++starts[b + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    crossingsOf.resize(2 * crossings.size());
    for (Index i = 0; i < crossings.size(); ++i) {
      for (const Index face : {crossings[i].first, crossings[i].second}) crossingsOf[starts[face + 1]++] = i;
    }
  }

  Index partnerAt(Index face, Index place) const {
    const FacePair pair = crossings[crossingsOf[place]];
    return pair.first == face ? pair.second : pair.first;
  }

  /// Adds what another face draws on the shadow's.
  void addMarks(const Shadow& shadow, Triangle other, const Contact& contact,
                std::vector<Mark>& marks) const {
    if (!contact.coplanar) marks.push_back({contact, Plane::of(other)});
    for (int k = 0; k < 3 && contact.coplanar; ++k) {
      const Index from = other[k], to = other[nextCorner(k)];
      marks.push_back({clipped(shadow, from, to), Plane::along(shadow.axis, from, to)});
    }
  }

  /// How often the marks of two of a face's partners, picked by the seed, clearly cross.
  int sampleMeetings(Index face, uint64_t seed) const {
    const Shadow shadow(points, faces[face]);
    std::vector<Mark> marks[2];
    for (int i = 0; i < 2; ++i) {
      const Triangle other =
          faces[partnerAt(face, starts[face] + mix(2 * seed + i) % (starts[face + 1] - starts[face]))];
      addMarks(shadow, other, contactOf(points, faces[face], other), marks[i]);
    }
    const Box3d box = boxOf(faces[face]);
    const NearSigns near{slackAt(largestComponent(highest(absolute(box.low), absolute(box.high))))};
    const auto parts = [&](const Contact& line, const Contact& ends) {
      const auto flat = [&](const CutSite& site) { return seenAlong(shadow.axis, site.floor); };
      const auto side = [&](const CutSite& site) {
        return near.turn(flat(line.ends[0]), flat(line.ends[1]), flat(site));
      };
      return line.count == 2 && ends.count == 2 && side(ends.ends[0]) * side(ends.ends[1]) < 0;
    };
    int meetings = 0;
    for (const Mark& a : marks[0]) {
      for (const Mark& b : marks[1]) meetings += parts(a.contact, b.contact) && parts(b.contact, a.contact);
    }
    return meetings;
  }

  /// The places at which three faces meet can grow with the cube of the faces. A sample tells long before
  /// cutting would.
  bool meetTooOften() const {
    std::vector<double> twos{0};
    for (Index face = 0; face < faces.size(); ++face)
      twos.push_back(twos.back() + std::pow(starts[face + 1] - starts[face], 2) / 2);
    // Each place is seen from its three faces, and at the limit so many samples find one.
    constexpr double kMostSeen = 3.0 * kMostCrossings, kHitsAtLimit = 200;
    if (twos.back() < kMostSeen / 4) return false;
    const uint64_t samples = std::clamp(kHitsAtLimit * twos.back() / kMostSeen, 1e3, 1e5);
    uint64_t hits = 0;
    for (uint64_t i = 0; i < samples; ++i) {
      job.throwIfCancelled();
      hits += sampleMeetings(
          std::ranges::upper_bound(twos, (i + 0.5) / samples * twos.back()) - twos.begin() - 1, i);
      if (hits > max(kHitsAtLimit / 4, kMostSeen * samples / twos.back())) return true;
    }
    return false;
  }

  /// Sites go in from coarse to fine along a line through the face, which keeps both walks and flips short.
  static void draw(FaceSplitter& splitter, const std::vector<Mark>& marks, int axis) {
    std::vector<Index> ends, numbers(2 * marks.size());
    for (Index i = 0; i < marks.size(); ++i) {
      for (int end = 0; end < marks[i].contact.count; ++end) ends.push_back(2 * i + end);
    }
    const auto siteAt = [&](Index end) -> const CutSite& { return marks[end / 2].contact.ends[end % 2]; };
    const auto rank = [&](Index end) {
      return std::tuple(-leadingZeros(mix(end + 1)) / 2, siteAt(end).floor[axis], end);
    };
    std::ranges::sort(ends, {}, rank);
    for (const Index end : ends) numbers[end] = splitter.addSite(siteAt(end));
    for (Index i = 0; i < marks.size(); ++i) {
      if (marks[i].contact.count == 2)
        splitter.addSegment(numbers[2 * i], numbers[2 * i + 1], marks[i].plane);
    }
  }

  /// Of all that lies on a piece. It is zero unless this face is the first of those that face the way it
  /// does.
  Winding stepAt(FaceSplitter& splitter, Index face, Triangle piece,
                 std::span<const Overlap> overlaps) const {
    Winding step = steps[face];
    if (overlaps.empty()) return step;
    const std::vector<CutSite>& sites = splitter.sites();
    const Box3d box = Box3d::around(sites[piece.x].floor, sites[piece.y].floor, sites[piece.z].floor);
    for (const Overlap& other : overlaps) {
      const auto holds = [&](Index site) { return splitter.liesIn(site, faces[other.face]); };
      const Box3d both = other.box.merged(box);
      if (both.low != other.box.low || both.high != other.box.high) continue;
      if (!holds(piece.x) || !holds(piece.y) || !holds(piece.z)) continue;
      if (other.way > 0 && other.face < face) return {};
      step = step + steps[other.face] * other.way;
    }
    return step;
  }

  Box3d boxOf(Triangle t) const { return Box3d::around(points[t.x], points[t.y], points[t.z]); }

  void cut(Index face, Block& made) const {
    if (steps[face].sign() == 0) return;
    if (starts[face] == starts[face + 1]) return made.pieces.push_back({faces[face], face, steps[face]});
    const Shadow shadow(points, faces[face]);
    std::vector<Mark> marks;
    std::vector<Overlap> overlaps;
    for (Index i = starts[face]; i < starts[face + 1]; ++i) {
      const Index other = partnerAt(face, i);
      if (steps[other].sign() == 0) continue;
      const Contact& contact = contacts[crossingsOf[i]];
      addMarks(shadow, faces[other], contact, marks);
      if (contact.coplanar)
        overlaps.push_back(
            {other, shadow.wayOf(faces[other]) * shadow.wayOf(faces[face]), boxOf(faces[other])});
    }
    FaceSplitter splitter(job, points, faces[face]);
    draw(splitter, marks, largestAxis(boxOf(faces[face]).size()));

    std::vector<Index> numbers(splitter.sites().size(), kNone);
    const auto numberOf = [&](Index local) {
      const CutSite& site = splitter.sites()[local];
      if (site.point() != kNone) return site.point();
      if (numbers[local] == kNone) {
        numbers[local] = points.size() + made.sites.size();
        made.sites.push_back(site);
      }
      return numbers[local];
    };
    for (const Triangle piece : splitter.triangles()) {
      job.throwIfCancelled();
      const Winding step = stepAt(splitter, face, piece, overlaps);
      if (step.sign() > 0)
        made.pieces.push_back({{numberOf(piece.x), numberOf(piece.y), numberOf(piece.z)}, face, step});
    }
  }
};

Arrangement concatenated(const Job& job, const std::vector<Block>& blocks, size_t pointCount) {
  std::vector<size_t> firstSite{0}, firstPiece{0};
  for (const Block& block : blocks) {
    firstSite.push_back(firstSite.back() + block.sites.size());
    firstPiece.push_back(firstPiece.back() + block.pieces.size());
  }
  const Arrangement whole{Array<CutSite>(firstSite.back()), Array<Piece>(firstPiece.back())};
  parallelTasks(job, blocks.size(), [&](size_t i) {
    std::ranges::copy(blocks[i].sites, whole.sites.begin() + firstSite[i]);
    std::ranges::transform(blocks[i].pieces, whole.pieces.begin() + firstPiece[i], [&](Piece piece) {
      for (int k = 0; k < 3; ++k) piece.corners[k] += piece.corners[k] < pointCount ? 0 : firstSite[i];
      return piece;
    });
  });
  return whole;
}

}  // namespace

void refuseCrossings() {
  throw Error(
      ErrorKind::input,
      "has more than " + formatCount(kMostCrossings) +
          " crossings, which is too many to cut exactly. Simplify it first, or rebuild it on a grid.");
}

Arrangement cutAlongCrossings(const Job& job, Points points, std::span<const Triangle> faces,
                              std::span<const Winding> steps, std::span<const FacePair> crossings) {
  Cutting cutting{job, points, faces, steps, crossings, Array<Contact>(crossings.size())};
  cutting.listCrossings();
  if (cutting.meetTooOften()) refuseCrossings();
  parallelBlocks(job, crossings.size(), 256, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      cutting.contacts[i] = contactOf(points, faces[crossings[i].first], faces[crossings[i].second]);
  });
  const size_t blockSize = clamp<size_t>(faces.size() / 512, 4, 1024);
  std::vector<Block> blocks(divideUp(faces.size(), blockSize));
  // Progress can be told only between batches, of which each takes about a second.
  const size_t batchSize = divideUp(blocks.size(), 1 + crossings.size() / 50'000);
  for (size_t first = 0; first < blocks.size(); first += batchSize) {
    if (!crossings.empty()) job.progress("Cutting", static_cast<double>(first) / blocks.size());
    parallelTasks(job, min(batchSize, blocks.size() - first), [&](size_t i) {
      const size_t begin = (first + i) * blockSize;
      for (size_t face = begin; face < min(begin + blockSize, faces.size()); ++face)
        cutting.cut(face, blocks[first + i]);
    });
  }
  return concatenated(job, blocks, points.size());
}

}  // namespace meshlens
