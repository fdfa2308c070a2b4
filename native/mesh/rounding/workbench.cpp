#include "mesh/rounding/workbench.hpp"

#include <set>

#include "core/bits.hpp"
#include "mesh/arrangement/site.hpp"
#include "mesh/findings/triangle_pair.hpp"

namespace meshlens {
namespace {

// A pinch is nearly always parted by one more change, so it is a good trade for a crossing.
constexpr int kPinch = 1, kCrossing = 3, kNoArea = 4;

int cornerAt(Triangle t, Index point) { return t.x == point ? 0 : t.y == point ? 1 : t.z == point ? 2 : -1; }
Triangle startingAt(Triangle t, int corner) {
  return {t[corner], t[nextCorner(corner)], t[previousCorner(corner)]};
}

bool areOpposite(Triangle a, Triangle b) {
  const int corner = cornerAt(b, a.x);
  return corner >= 0 && startingAt(b, corner) == Triangle{a.x, a.z, a.y};
}

bool contains(std::span<const Index> ascending, Index item) {
  return std::ranges::binary_search(ascending, item);
}

struct LinkEdge {
  Index from, to, face;
  auto operator<=>(const LinkEdge&) const = default;
};

LinkEdge farEdge(Triangle t, Index point, Index face) {
  const Triangle turned = startingAt(t, cornerAt(t, point));
  return {turned.y, turned.z, face};
}

/// The first of the sorted edges that starts at `point`, or their count.
Index firstFrom(const std::vector<LinkEdge>& link, Index point) {
  const auto found = std::ranges::lower_bound(link, point, {}, &LinkEdge::from);
  return found != link.end() && found->from == point ? found - link.begin() : link.size();
}

}  // namespace

Workbench::Workbench(const Job& job, std::span<const Vec3d> points, std::span<const Triangle> triangles,
                     std::span<const uint8_t> isFree)
    : job_(job),
      points_(points.begin(), points.end()),
      firstNewPoint_(points.size()),
      isFree_(isFree.begin(), isFree.end()),
      facesAt_(points.size() + 1),
      youngest_(triangles.size(), kNone) {
  points_.emplace_back();
  isFree_.push_back(1);
  faces_.reserve(triangles.size());
  for (std::vector<Index>& faces : facesAt_) faces.reserve(8);
  for (Index t = 0; t < triangles.size(); ++t) add({triangles[t], t});
}

void Workbench::add(Successor successor) {
  const Index face = faces_.size();
  faces_.push_back({successor, !repeatsVertex(successor.corners)});
  faces_[face].sibling = youngest_[successor.parent];
  youngest_[successor.parent] = face;
  for (int k = 0; k < 3 && has(face); ++k) facesAt_[successor.corners[k]].push_back(face);
}

int Workbench::pinchesAt(Index point, const Change& change) const {
  std::vector<LinkEdge> link;
  link.reserve(facesAt(point).size() + 8);
  for (const Index face : facesAt(point)) {
    if (!contains(change.removed, face)) link.push_back(farEdge(pointsOf(face), point, face));
  }
  for (const Successor& face : change.added) {
    if (cornerAt(face.corners, point) >= 0) link.push_back(farEdge(face.corners, point, kNone));
  }
  std::ranges::sort(link);
  // An edge between points that are connected already closes a loop.
  std::vector<Index> leaders(link.size() + 1);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leaderOf = [&](Index at) {
    while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  int loops = 0;
  for (const LinkEdge edge : link) {
    const Index a = leaderOf(firstFrom(link, edge.from)), b = leaderOf(firstFrom(link, edge.to));
    loops += a == b;
    leaders[a] = b;
  }
  return max(loops - 1, 0);
}

// Walks that choose at random where the link forks, each until it meets itself.
std::vector<std::vector<Index>> Workbench::loopsAt(Index point) const {
  constexpr int kWalks = 24;
  std::vector<LinkEdge> link;
  for (const Index face : facesAt(point)) link.push_back(farEdge(pointsOf(face), point, face));
  std::ranges::sort(link);
  std::set<std::vector<Index>> loops;
  uint64_t seed = effort_;
  for (int walk = 0; walk < kWalks && !link.empty(); ++walk) {
    std::vector<Index> faces, stepAt(link.size(), kNone);
    Index at = firstFrom(link, link[mix(++seed) % link.size()].from);
    while (at < link.size() && stepAt[at] == kNone) {
      stepAt[at] = faces.size();
      Index ways = 1;
      while (at + ways < link.size() && link[at + ways].from == link[at].from) ++ways;
      const LinkEdge taken = link[at + mix(++seed) % ways];
      faces.push_back(taken.face);
      at = firstFrom(link, taken.to);
    }
    if (at == link.size()) continue;
    faces.erase(faces.begin(), faces.begin() + stepAt[at]);
    std::ranges::sort(faces);
    loops.insert(faces);
  }
  return {loops.begin(), loops.end()};
}

void Workbench::cancelOpposites(Change& change) const {
  std::ranges::sort(change.removed);
  std::vector<Successor> kept;
  for (const Successor& face : change.added) {
    const Triangle v = face.corners;
    if (repeatsVertex(v)) continue;
    const Index quietest =
        std::min({v.x, v.y, v.z}, [&](Index a, Index b) { return facesAt(a).size() < facesAt(b).size(); });
    const auto opposite = std::ranges::find_if(facesAt(quietest), [&](Index other) {
      return areOpposite(v, pointsOf(other)) && !contains(change.removed, other);
    });
    if (opposite == facesAt(quietest).end())
      kept.push_back(face);
    else
      change.removed.insert(std::ranges::lower_bound(change.removed, *opposite), *opposite);
  }
  change.added = std::move(kept);
}

Workbench::Change Workbench::replacing(Index point, std::span<const Index> faces, Index replacement) const {
  Change change{{faces.begin(), faces.end()}};
  for (const Index face : faces) {
    change.added.push_back(faces_[face]);
    change.added.back().corners[cornerAt(pointsOf(face), point)] = replacement;
  }
  cancelOpposites(change);
  return change;
}

Workbench::Change Workbench::moving(Index point, std::span<const Index> faces, Vec3d position) const {
  Change change = replacing(point, faces, nextPoint());
  change.position = position;
  change.keepsLinks = faces.size() == facesAt(point).size();
  return change;
}

Workbench::Change Workbench::bending(Index from, Index to, Index via) const {
  Change change;
  for (const Index face : facesAt(isFree(from) ? from : to)) {
    if (cornerAt(pointsOf(face), from) < 0 || cornerAt(pointsOf(face), to) < 0) continue;
    change.removed.push_back(face);
    for (const Index end : {from, to}) {
      change.added.push_back(faces_[face]);
      change.added.back().corners[cornerAt(pointsOf(face), end)] = via;
    }
  }
  cancelOpposites(change);
  return change;
}

int Workbench::axisOf(Triangle t) const { return axisWithArea(points_[t.x], points_[t.y], points_[t.z]); }

bool Workbench::cross(Triangle a, int axis, Triangle b) {
  ++effort_;
  // The shared points go first, in the same order.
  int shared = 0;
  for (int k = 0; k < 3; ++k) {
    const int corner = cornerAt(b, a[k]);
    if (corner < 0) continue;
    exchange(a[shared], a[k]);
    exchange(b[shared++], b[corner]);
  }
  if (shared == 3) return true;
  const Vec3d p[] = {points_[a.x], points_[a.y], points_[a.z]},
              q[] = {points_[b.x], points_[b.y], points_[b.z]};
  const Vec2<double> flatP[] = {seenAlong(axis, p[0]), seenAlong(axis, p[1]), seenAlong(axis, p[2])};
  const Vec2<double> flatQ[] = {seenAlong(axis, q[0]), seenAlong(axis, q[1]), seenAlong(axis, q[2])};
  const auto turn = [](Vec2<double> u, Vec2<double> v, Vec2<double> w) { return NearSigns{0}.turn(u, v, w); };
  return !shadowsApart(shared, flatP, flatQ, turn) && meetExactly(shared, p, q);
}

template <class Visit>
void Workbench::forEachCrossed(Triangle triangle, int axis, std::span<const Index> except,
                               const Visit& visit) {
  const Box3d box = cornersOf(triangle).box();
  bool wanted = axis >= 0;
  tree_.forEachTouching(box, [&](Index parent) {
    for (Index face = youngest_[parent]; face != kNone && wanted; face = faces_[face].sibling) {
      if (!has(face) || !hasArea(face) || !box.overlaps(cornersOf(pointsOf(face)).box())) continue;
      if (!contains(except, face) && cross(triangle, axis, pointsOf(face))) wanted = visit(face);
    }
  });
}

void Workbench::watch(std::span<const Index> faulty) {
  for (const Index face : faulty) {
    if (!has(face)) continue;
    Change same{{face}, {faces_[face]}};
    cancelOpposites(same);
    if (same.added.empty()) apply(same);
  }
  std::vector<Box3d> boxes;
  for (Face& face : faces_) {
    boxes.push_back(cornersOf(face.corners).box());
    face.axis = axisOf(face.corners);
  }
  tree_ = BoxTree(boxes);
  watching_ = true;
  for (const Index face : faulty) {
    job_.throwIfCancelled();
    if (!has(face)) continue;
    forEachCrossed(pointsOf(face), faces_[face].axis, {&face, 1}, [&](Index other) {
      faces_[face].crossed.push_back(other);
      return true;
    });
  }
}

Workbench::Score Workbench::score(const Change& change, int toBeat) {
  job_.throwIfCancelled();
  points_.back() = change.position;
  int before = 0, after = 0, flatFaces = 0;
  std::vector<Index> touched;
  for (const Index face : change.removed) {
    flatFaces += !hasArea(face);
    before += hasArea(face) ? 0 : kNoArea;
    for (const Index other : crossedBy(face))
      before += other > face || !contains(change.removed, other) ? kCrossing : 0;
    if (!change.keepsLinks)
      touched.insert(touched.end(), {pointsOf(face).x, pointsOf(face).y, pointsOf(face).z});
  }
  std::vector<int> axes;
  for (const Successor& face : change.added) {
    axes.push_back(axisOf(face.corners));
    if (axes.back() < 0) after += kNoArea, --flatFaces;
    if (!change.keepsLinks) touched.insert(touched.end(), {face.corners.x, face.corners.y, face.corners.z});
  }
  // What a face without area crosses is not counted, so none may be added to hide that.
  if (flatFaces < 0) return {toBeat, after};
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  for (const Index point : touched) {
    before += kPinch * pinchesAt(point);
    after += kPinch * pinchesAt(point, change);
    effort_ += facesAt(point).size();
  }

  const auto mayWin = [&] { return before - after > toBeat; };
  for (size_t i = 0; i < axes.size() && mayWin(); ++i) {
    const Triangle face = change.added[i].corners;
    for (size_t j = 0; j < i; ++j)
      after += axes[i] >= 0 && axes[j] >= 0 && cross(face, axes[i], change.added[j].corners) ? kCrossing : 0;
    forEachCrossed(face, axes[i], change.removed, [&](Index) { return after += kCrossing, mayWin(); });
  }
  return {before - after, after};
}

void Workbench::apply(const Change& change) {
  const auto usesNextPoint = [&](const Successor& face) { return cornerAt(face.corners, nextPoint()) >= 0; };
  if (std::ranges::any_of(change.added, usesNextPoint)) {
    points_.back() = change.position;
    points_.emplace_back();
    isFree_.push_back(1);
    facesAt_.emplace_back();
  }
  for (const Index face : change.removed) {
    faces_[face].present = false;
    for (int k = 0; k < 3; ++k) std::erase(facesAt_[pointsOf(face)[k]], face);
    for (const Index other : crossedBy(face)) std::erase(faces_[other].crossed, face);
  }
  for (const Successor& successor : change.added) {
    const Index face = faces_.size();
    add(successor);
    if (!watching_) continue;
    faces_[face].axis = axisOf(successor.corners);
    tree_.grow(successor.parent, cornersOf(successor.corners).box());
    forEachCrossed(successor.corners, faces_[face].axis, {&face, 1}, [&](Index other) {
      faces_[face].crossed.push_back(other);
      faces_[other].crossed.push_back(face);
      return true;
    });
  }
}

std::vector<Successor> Workbench::successors() const {
  std::vector<Successor> all;
  for (const Index youngest : youngest_) {
    for (Index face = youngest; face != kNone; face = faces_[face].sibling) {
      if (has(face)) all.push_back(faces_[face]);
    }
  }
  return all;
}

}  // namespace meshlens
