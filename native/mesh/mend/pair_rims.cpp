#include <algorithm>
#include <optional>

#include "core/triangle.hpp"
#include "mesh/mend/rims.hpp"
#include "mesh/rounding/box_tree.hpp"

namespace meshlens {
namespace {

/// Only this many of the largest loops are searched for partners, as each is compared with all the others.
constexpr size_t kMostHosts = 1024;
/// Of a loop's edges, to judge it by.
constexpr size_t kSamples = 16;

/// A loop, with trees that spare its many islands a pass over all its edges each.
class Host {
 public:
  explicit Host(Rim& rim) : rim(rim) {}

  const RimEdge& nearestTo(Vec3d point) {
    double least = kInfinity;
    Index nearest = 0;
    treeOver(inSpace_, [](Vec3d place) { return place; })
        .search(
            least, [&](const Box3d& box) { return box.squaredDistanceTo(point); },
            [&](Index i) {
              const double squared =
                  squaredLength(closestOnSegment(point, rim.edges[i].start, rim.edges[i].end) - point);
              if (squared < least || (squared == least && i < nearest)) least = squared, nearest = i;
            });
    return rim.edges[nearest];
  }

  /// As seen along its normal.
  bool surrounds(Vec3d point) {
    const auto flat = [&](Vec3d place) {
      const auto [x, y] = rim.flattened(place);
      return Vec3d{x, y, 0};
    };
    const Vec3d from = flat(point);
    bool inside = false;
    treeOver(inPlane_, flat).forEachTouching({from, {kInfinity, from.y, 0}}, [&](Index i) {
      const Vec2<double> a = rim.flattened(rim.edges[i].start), b = rim.flattened(rim.edges[i].end);
      if ((a.y > from.y) != (b.y > from.y)) inside ^= (exactTurn(a, b, {from.x, from.y}) > 0) == (b.y > a.y);
    });
    return inside;
  }

  Rim& rim;
  std::vector<Rim*> islands;

 private:
  /// Built at the first question, which most loops are never asked.
  template <class Map>
  const BoxTree& treeOver(std::optional<BoxTree>& tree, const Map& map) const {
    if (tree) return *tree;
    std::vector<Box3d> boxes;
    for (const RimEdge& edge : rim.edges)
      boxes.push_back(Box3d::around(map(edge.start)).merged(Box3d::around(map(edge.end))));
    return tree.emplace(boxes);
  }

  std::optional<BoxTree> inSpace_, inPlane_;
};

/// How one loop lies to another, judged by the ways from some of its edges to the other's nearest places.
struct Approach {
  double meanLength = 0;
  /// The mean cosine between a way and the face at its start, and at its end: 1 where a cover along it would
  /// fold back onto the face, and −1 where it would continue it.
  double ownFold = 0, otherFold = 0;
  /// The furthest that a way leads out of the other's plane.
  double rise = 0;

  Approach(const Rim& own, Host& other) {
    const size_t stride = divideUp(own.size(), kSamples), count = divideUp(own.size(), stride);
    for (size_t i = 0; i < own.size(); i += stride) {
      const Vec3d from = (own.edges[i].start + own.edges[i].end) / 2.0;
      const RimEdge& nearest = other.nearestTo(from);
      const Vec3d way = closestOnSegment(from, nearest.start, nearest.end) - from;
      meanLength += length(way) / count;
      ownFold += dot(normalized(way), normalized(own.edges[i].onward())) / count;
      otherFold -= dot(normalized(way), normalized(nearest.onward())) / count;
      rise = max(rise, std::fabs(dot(way, normalized(other.rim.normal))));
    }
  }
};

/// Their covers would face opposite ways, to within 45°.
bool areOpposed(const Rim& a, const Rim& b) { return dot(normalized(a.normal), normalized(b.normal)) < -0.7; }

bool isIsland(Host& around, const Rim& other) {
  const Rim& host = around.rim;
  if (host.box.squaredDistanceTo(other.box.centre()) > squaredLength(host.box.size()) / 4 ||
      !areOpposed(host, other))
    return false;
  for (size_t i = 0; i < other.size(); i += divideUp(other.size(), kSamples)) {
    if (!around.surrounds((other.edges[i].start + other.edges[i].end) / 2.0)) return false;
  }
  const double size = host.box.diagonal();
  const Approach approach(other, around);
  if (host.isFlat() && approach.rise < 1e-3 * size) return true;
  // As between the two ends of a funnel.
  if (max(approach.ownFold, approach.otherFold) > 0.9) return false;
  // An island of a smooth surface, which both loops' faces point along, rises with it. Otherwise it must lie
  // level with the host, as nearly as that is level itself: an unrelated part may end anywhere inside a hole.
  const bool continues = max(approach.ownFold, approach.otherFold) < -0.4;
  const double slack = (0.005 + min(2 * host.unevenness, 0.05)) * size;
  return continues || approach.rise <= slack + 0.1 * approach.meanLength;
}

/// The area of a band between them, as a share of that of a cover on each. Infinite where none belongs.
double bandShare(Host& first, Host& second) {
  const Rim &a = first.rim, &b = second.rim;
  const double reach = min(a.box.diagonal(), b.box.diagonal()) / 4;
  const bool alike = length(a.box.low - b.box.low) < reach && length(a.box.high - b.box.high) < reach;
  if (!alike || !areOpposed(a, b)) return kInfinity;
  const Approach there(a, second), back(b, first);
  // The two ends of a short tube face each other too, but along the tube.
  if (max(there.ownFold, back.ownFold) > 0.3) return kInfinity;
  const double band = (there.meanLength * a.perimeter + back.meanLength * b.perimeter) / 2;
  return band / (length(a.normal) + length(b.normal));
}

void joinIslands(const Job& job, std::span<Rim* const> largestFirst, const Rim* firstLoner) {
  std::vector<Host> hosts;
  for (Rim* rim : largestFirst) {
    job.throwIfCancelled();
    size_t smallest = hosts.size();
    while (smallest > 0 && !isIsland(hosts[smallest - 1], *rim)) --smallest;
    if (smallest > 0) {
      hosts[smallest - 1].islands.push_back(rim);
    } else if (rim < firstLoner && hosts.size() < kMostHosts) {
      hosts.emplace_back(*rim);
    }
  }
  for (Host& host : hosts) bridge(job, host.rim, host.islands);
}

void joinAcrossGaps(const Job& job, std::span<Rim* const> rims, const Rim* firstLoner) {
  /// For two round ends, a gap of a quarter of their width. Across a wider one they are two parts.
  constexpr double kMostShare = 0.5;
  const auto isFree = [](const Rim* rim) { return rim->loops == 1 && !rim->edges.empty(); };
  std::vector<std::tuple<double, Rim*, Rim*>> pairs;
  std::vector<Host> hosts;
  for (Rim* rim : rims) hosts.emplace_back(*rim);
  for (Host& first : hosts) {
    job.throwIfCancelled();
    for (Host& second : hosts) {
      Rim *a = &first.rim, *b = &second.rim;
      if (a >= b || a >= firstLoner || !isFree(a) || !isFree(b)) continue;
      if (const double share = bandShare(first, second); share < kMostShare) pairs.emplace_back(share, a, b);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [share, a, b] : pairs) {
    if (!isFree(a) || !isFree(b)) continue;
    a->append(*b);
    b->edges.clear();
  }
}

}  // namespace

void pairRims(const Job& job, std::vector<Rim>& rims, std::vector<Rim>& loners) {
  const size_t wanted = rims.size();
  std::ranges::move(loners, std::back_inserter(rims));
  std::vector<Rim*> largestFirst;
  for (Rim& rim : rims) largestFirst.push_back(&rim);
  std::ranges::stable_sort(largestFirst, std::greater{},
                           [](const Rim* rim) { return squaredLength(rim->normal); });
  joinIslands(job, largestFirst, rims.data() + wanted);
  joinAcrossGaps(job, std::span(largestFirst).first(min(rims.size(), kMostHosts)), rims.data() + wanted);
  std::move(rims.begin() + wanted, rims.end(), loners.begin());
  rims.erase(rims.begin() + wanted, rims.end());
  for (std::vector<Rim>* list : {&rims, &loners})
    std::erase_if(*list, [](const Rim& rim) { return rim.edges.empty(); });
}

}  // namespace meshlens
