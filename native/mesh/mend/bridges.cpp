// Eberly, "Triangulation by ear clipping", 2002: islands are joined from right to left, each by a bridge from
// its rightmost point, so that no bridge can cross one that is still to come.
#include <algorithm>

#include "mesh/mend/rims.hpp"
#include "mesh/rounding/box_tree.hpp"

namespace meshlens {
namespace {

using Flat = Vec2<double>;

/// Of two points above each other, the upper counts as further right.
bool isRightOf(Flat a, Flat b) { return a.x > b.x || (a.x == b.x && a.y > b.y); }

Box3d boxAround(Flat a, Flat b) { return Box3d::around({a.x, a.y, 0}).merged(Box3d::around({b.x, b.y, 0})); }

/// A rim's outline while islands are joined to it.
class Outline {
 public:
  Outline(Rim& host, std::span<Rim* const> islands) : host_(host) {
    addLoop(host, 0);
    for (const Rim* island : islands) {
      // It comes back to its tip, and from there over the bridge to a second stop where that starts.
      firstStops_.push_back(stops_.size());
      addLoop(*island, 2);
    }
    std::vector<Box3d> boxes;
    for (const Stop& stop : stops_) boxes.push_back(boxAround(stop.at, stops_[stop.next].at));
    sides_ = BoxTree(boxes);
    for (Index i = 0; i < host.size(); ++i) stops_[i].edge = i;
  }

  /// False where no bridge reaches it.
  bool join(size_t number, const Rim& island) {
    const Index tip = firstStops_[number], back = tip + island.size(), landing = back + 1;
    const Index foot = nearestInSightOf(stops_[tip].at);
    if (foot == kNone) return false;
    for (Index i = 0; i <= island.size(); ++i) stops_[tip + i].edge = host_.size() + i % island.size();
    // The island's last stop takes over the side that left the foot, which now leads over the bridge.
    stops_[landing] = stops_[foot];
    stops_[landing].previous = back;
    stops_[stops_[foot].next].previous = landing;
    stops_[foot].next = tip;
    stops_[tip].previous = foot;
    for (const Index stop : {foot, back, landing})
      sides_.grow(stop, boxAround(stops_[stop].at, stops_[stops_[stop].next].at));
    host_.append(island);
    return true;
  }

  /// As Rim::outline.
  std::vector<Index> edges() const {
    std::vector<Index> all;
    for (Index stop = 0; all.empty() || stop != 0; stop = stops_[stop].next) all.push_back(stops_[stop].edge);
    return all;
  }

 private:
  /// One pass of the outline through a point. Its *side* leads to the next stop.
  struct Stop {
    Flat at;
    Index point, previous, next;
    /// Among the host's, or kNone until it is joined.
    Index edge = kNone;
  };

  void addLoop(const Rim& loop, Index spares) {
    const Index first = stops_.size(), count = loop.size() + spares;
    for (Index i = 0; i < count; ++i) {
      const RimEdge& edge = loop.edges[i < loop.size() ? i : 0];
      stops_.push_back(
          {host_.flattened(edge.start), edge.from, first + (i + count - 1) % count, first + (i + 1) % count});
    }
  }

  Index nearestInSightOf(Flat tip) const {
    double least = kInfinity;
    Index nearest = kNone;
    sides_.search(
        least,
        [&](const Box3d& box) {
          return box.high.x < tip.x ? kInfinity : box.squaredDistanceTo({tip.x, tip.y, 0});
        },
        [&](Index i) {
          const Stop& stop = stops_[i];
          const double squared = squaredLength(Vec3d{stop.at.x - tip.x, stop.at.y - tip.y, 0});
          if (stop.edge != kNone && isRightOf(stop.at, tip) && squared < least && sees(stop, tip))
            least = squared, nearest = i;
        });
    return nearest;
  }

  /// Whether a bridge from the stop to `target` stays inside the outline.
  bool sees(const Stop& stop, Flat target) const {
    const Flat here = stop.at, next = stops_[stop.next].at, last = stops_[stop.previous].at;
    const bool leftOfLast = exactTurn(last, here, target) > 0, leftOfNext = exactTurn(here, next, target) > 0;
    if (exactTurn(last, here, next) > 0 ? !(leftOfLast && leftOfNext) : !(leftOfLast || leftOfNext))
      return false;
    bool isClear = true;
    sides_.forEachTouching(boxAround(here, target), [&](Index i) {
      const Stop &from = stops_[i], &to = stops_[from.next];
      if (!isClear || from.edge == kNone || from.point == stop.point || to.point == stop.point) return;
      isClear = exactTurn(here, target, from.at) == exactTurn(here, target, to.at) ||
                exactTurn(from.at, to.at, here) == exactTurn(from.at, to.at, target);
    });
    return isClear;
  }

  Rim& host_;
  std::vector<Stop> stops_;
  /// For each island.
  std::vector<Index> firstStops_;
  /// Each stop's box holds its side.
  BoxTree sides_;
};

}  // namespace

void bridge(const Job& job, Rim& host, std::vector<Rim*> islands) {
  if (islands.empty()) return;
  const auto placeOf = [&](const RimEdge& edge) { return host.flattened(edge.start); };
  for (Rim* island : islands)
    std::ranges::rotate(island->edges, std::ranges::min_element(island->edges, isRightOf, placeOf));
  std::ranges::stable_sort(islands, isRightOf, [&](const Rim* island) { return placeOf(island->edges[0]); });
  Outline outline(host, islands);
  for (size_t i = 0; i < islands.size(); ++i) {
    job.throwIfCancelled();
    if (outline.join(i, *islands[i])) islands[i]->edges.clear();
  }
  host.outline = outline.edges();
}

}  // namespace meshlens
