// Sites go in by Lawson's flips, and segments by those of Sloan, "A fast algorithm for generating constrained
// Delaunay triangulations", 1993.
#include "mesh/arrangement/face_splitter.hpp"

#include <tuple>
#include <utility>

#include "core/bits.hpp"

namespace meshlens {
namespace {

void require(bool holds) {
  if (!holds) throw Error(ErrorKind::internal, "a face could not be cut along its crossings");
}

}  // namespace

FaceSplitter::FaceSplitter(const Job& job, Points points, Triangle face)
    : job_(job), points_(points), face_(face) {
  const Vec3d a = points[face.x], b = points[face.y], c = points[face.z];
  const int axis = axisWithArea(a, b, c);
  x_ = nextCorner(axis), y_ = previousCorner(axis);
  if (exactTurn(flat(a), flat(b), flat(c)) < 0) exchange(x_, y_);
  const Vec3d largest = highest(absolute(a), highest(absolute(b), absolute(c)));
  near_ = {slackAt(max(largest[x_], largest[y_]))};
  for (int k = 0; k < 3; ++k) append(CutSite::at(points, face[k]));
  write(addTriangle(), {0}, {1}, {2});
}

const Homogeneous& FaceSplitter::exact(Index site) {
  if (!exact_[site]) exact_[site] = std::make_unique<Homogeneous>(sites_[site].exact(points_));
  return *exact_[site];
}

int FaceSplitter::turn(Index a, Index b, Index c) {
  if (a == b || b == c || c == a) return 0;
  const CutSite &p = sites_[a], &q = sites_[b], &r = sites_[c];
  if (const int sign = near_.turn(flat(p.floor), flat(q.floor), flat(r.floor))) return sign;
  const auto allExactOn = [&](int axis) {
    return p.isExactOn(axis) && q.isExactOn(axis) && r.isExactOn(axis);
  };
  for (const int axis : {x_, y_}) {
    if (allExactOn(axis) && p.floor[axis] == q.floor[axis] && p.floor[axis] == r.floor[axis]) return 0;
  }
  if (allExactOn(x_) && allExactOn(y_)) return exactTurn(flat(p.floor), flat(q.floor), flat(r.floor));
  return exactTurn(x_, y_, exact(a), exact(b), exact(c));
}

bool FaceSplitter::liesIn(Index site, Triangle other) {
  const int way = exactTurn(flat(points_[other.x]), flat(points_[other.y]), flat(points_[other.z]));
  for (int k = 0; k < 3; ++k) {
    const Vec3d a = points_[other[k]], b = points_[other[nextCorner(k)]];
    int sign = near_.turn(flat(a), flat(b), flat(sites_[site].floor));
    if (sign == 0) sign = exactTurn(x_, y_, homogeneous(a), homogeneous(b), exact(site));
    if (sign == -way) return false;
  }
  return true;
}

Index FaceSplitter::append(const CutSite& site) {
  sites_.push_back(site);
  exact_.emplace_back();
  leaving_.push_back(kNone);
  return sites_.size() - 1;
}

Index FaceSplitter::addTriangle() {
  halves_.resize(halves_.size() + 3);
  return halves_.size() / 3 - 1;
}

void FaceSplitter::write(Index triangle, Half first, Half second, Half third) {
  Index at = 3 * triangle;
  for (const Half& half : {first, second, third}) {
    halves_[at] = half;
    if (half.twin != kNone) halves_[half.twin].twin = at;
    leaving_[half.from] = at++;
  }
}

void FaceSplitter::splitTriangle(Index triangle, Index site) {
  const Half rim[] = {halves_[3 * triangle], halves_[3 * triangle + 1], halves_[3 * triangle + 2]};
  const Index made[] = {triangle, addTriangle(), addTriangle()};
  for (int k = 0; k < 3; ++k) {
    write(made[k], rim[k], {rim[nextCorner(k)].from, 3 * made[nextCorner(k)] + 2},
          {site, 3 * made[previousCorner(k)] + 1});
    doubtful_.push_back(3 * made[k]);
  }
}

void FaceSplitter::splitEdge(Index half, Index site) {
  const Index sides[] = {half, halves_[half].twin}, plane = halves_[half].plane;
  // On each side, one triangle keeps the start of its half-edge and a new one takes the end.
  Index starts[] = {kNone, kNone}, ends[] = {kNone, kNone};
  for (int side = 0; side < 2 && sides[side] != kNone; ++side) {
    const Half edge = halves_[sides[side]], after = halves_[next(sides[side])];
    const Half before = halves_[previous(sides[side])];
    const Index kept = sides[side] / 3, added = addTriangle();
    write(kept, before, {edge.from, ends[0], plane}, {site, 3 * added + 1});
    write(added, after, {before.from, 3 * kept + 2}, {site, starts[0], plane});
    starts[side] = 3 * kept + 1, ends[side] = 3 * added + 2;
    doubtful_.insert(doubtful_.end(), {3 * kept, 3 * added});
  }
}

void FaceSplitter::flip(Index half) {
  const Index twin = halves_[half].twin, left = half / 3, right = twin / 3;
  const Half bc = halves_[next(half)], ca = halves_[previous(half)];
  const Half ad = halves_[next(twin)], db = halves_[previous(twin)];
  write(left, ca, ad, {db.from, 3 * right + 2});
  write(right, db, bc, {ca.from, 3 * left + 2});
  doubtful_.insert(doubtful_.end(), {3 * left, 3 * left + 1, 3 * right, 3 * right + 1});
}

// Only where the true sites certainly break it: then the flip is possible, and flipping comes to an end.
bool FaceSplitter::breaksDelaunay(Index half) const {
  const Half edge = halves_[half];
  if (edge.twin == kNone || edge.plane != kNone) return false;
  const Vec3d centre = sites_[apex(edge.twin)].floor;
  const Vec2<double> spokes[] = {flat(sites_[edge.from].floor - centre),
                                 flat(sites_[to(half)].floor - centre),
                                 flat(sites_[apex(half)].floor - centre)};
  double volume = 0, size[3];
  for (int k = 0; k < 3; ++k) {
    const auto [a, b, c] = std::tie(spokes[k], spokes[nextCorner(k)], spokes[previousCorner(k)]);
    volume += (a.x * a.x + a.y * a.y) * (b.x * c.y - b.y * c.x);
    size[k] = std::fabs(a.x) + std::fabs(a.y) + 4 * near_.slack;
  }
  const double sum = size[0] + size[1] + size[2];
  const double pairs = size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  return NearSigns::beyond(volume, sum * (0x1p-48 * size[0] * size[1] * size[2] + 16 * near_.slack * pairs)) >
         0;
}

void FaceSplitter::restoreDelaunay() {
  while (!doubtful_.empty()) {
    const Index half = doubtful_.back();
    doubtful_.pop_back();
    if (breaksDelaunay(half)) flip(half);
  }
}

// A walk that tries the edges in a random order cannot circle for ever (Devillers, Pion and Teillaud 2002).
Index FaceSplitter::addSite(const CutSite& site) {
  job_.throwIfCancelled();
  const Index added = append(site);
  for (Index triangle = leaving_[lastSite_] / 3;;) {
    for (Index half = 3 * triangle; half < 3 * triangle + 3; ++half) {
      if (!coincide(points_, sites_[from(half)], site)) continue;
      sites_.pop_back(), exact_.pop_back(), leaving_.pop_back();
      return lastSite_ = from(half);
    }
    Index half = 3 * triangle + mix(++steps_) % 3, on = kNone;
    int tried = 0;
    for (; tried < 3; ++tried, half = next(half)) {
      const int side = turn(from(half), to(half), added);
      if (side < 0) break;
      if (side == 0) on = half;
    }
    if (tried == 3) {
      on == kNone ? splitTriangle(triangle, added) : splitEdge(on, added);
      restoreDelaunay();
      return lastSite_ = added;
    }
    require(halves_[half].twin != kNone);
    triangle = halves_[half].twin / 3;
  }
}

template <class Passes>
Index FaceSplitter::findFrom(Index site, const Passes& passes) const {
  const Index start = leaving_[site];
  Index half = start;
  do {
    if (passes(half)) return half;
    half = halves_[previous(half)].twin;
  } while (half != kNone && half != start);
  if (half == start) return kNone;
  for (half = start; halves_[half].twin != kNone;) {
    half = next(halves_[half].twin);
    if (passes(half)) return half;
  }
  return kNone;
}

Index FaceSplitter::edgeBetween(Index a, Index b) const {
  // The face's own corners come first, and may have very many edges.
  if (a < b) exchange(a, b);
  const Index half = findFrom(a, [&](Index at) { return to(at) == b || apex(at) == b; });
  return half == kNone || to(half) == b ? half : previous(half);
}

void FaceSplitter::mark(Index half, Index plane) {
  halves_[half].plane = plane;
  if (halves_[half].twin != kNone) halves_[halves_[half].twin].plane = plane;
}

void FaceSplitter::flipAway(std::vector<std::pair<Index, Index>> crossed, Index start, Index end) {
  for (std::vector<std::pair<Index, Index>> left; !crossed.empty(); crossed = std::exchange(left, {})) {
    job_.throwIfCancelled();
    for (const auto& [a, b] : crossed) {
      const Index half = edgeBetween(a, b), c = apex(half), d = apex(halves_[half].twin);
      if (turn(c, d, a) * turn(c, d, b) >= 0) {
        left.push_back({a, b});
        continue;
      }
      flip(half);
      if (turn(start, end, c) * turn(start, end, d) < 0) left.push_back({c, d});
    }
  }
}

void FaceSplitter::advance(Segment segment, std::vector<Segment>& pending) {
  const auto [start, end, plane] = segment;
  if (const Index half = edgeBetween(start, end); half != kNone) return mark(half, plane);
  int right = 0, left = 0;
  const Index wedge = findFrom(start, [&](Index half) {
    return (right = turn(start, to(half), end)) >= 0 && (left = turn(start, apex(half), end)) <= 0;
  });
  require(wedge != kNone);
  Index reached = right == 0 ? to(wedge) : left == 0 ? apex(wedge) : kNone;
  std::vector<std::pair<Index, Index>> crossed;
  for (Index half = next(wedge); reached == kNone;) {
    const Half edge = halves_[half];
    require(edge.twin != kNone);
    if (edge.plane != kNone) {
      const Index site =
          append(CutSite::whereMeet(points_, Plane::of(face_), planes_[plane], planes_[edge.plane]));
      splitEdge(half, site);
      pending.insert(pending.end(), {{site, end, plane}, {start, site, plane}});
      return;
    }
    crossed.push_back({edge.from, to(half)});
    const int side = turn(start, end, apex(edge.twin));
    if (side == 0) reached = apex(edge.twin);
    half = side > 0 ? next(edge.twin) : previous(edge.twin);
  }
  flipAway(std::move(crossed), start, reached);
  mark(edgeBetween(start, reached), plane);
  if (reached != end) pending.push_back({reached, end, plane});
}

void FaceSplitter::addSegment(Index start, Index end, Plane plane) {
  if (start == end) return;
  planes_.push_back(plane);
  for (std::vector<Segment> pending{{start, end, static_cast<Index>(planes_.size() - 1)}};
       !pending.empty();) {
    job_.throwIfCancelled();
    const Segment segment = pending.back();
    pending.pop_back();
    advance(segment, pending);
  }
  restoreDelaunay();
}

std::vector<Triangle> FaceSplitter::triangles() const {
  std::vector<Triangle> all;
  for (Index half = 0; half < halves_.size(); half += 3) all.push_back({from(half), to(half), apex(half)});
  return all;
}

}  // namespace meshlens
