#include <algorithm>

#include "core/triangle.hpp"
#include "mesh/mend/rims.hpp"

namespace meshlens {
namespace {

/// Only this many of the largest loops are searched for partners, as each is compared with all the others.
constexpr size_t kMostHosts = 1024;
/// Of a loop's edges, to judge it by.
constexpr size_t kSamples = 16;

/// How one loop lies to another, judged by the ways from some of its edges to the other's nearest places.
struct Approach {
  double meanLength = 0;
  /// The mean cosine between a way and the face at its start, and at its end: 1 where a cover along it would
  /// fold back onto the face, and −1 where it would continue it.
  double ownFold = 0, otherFold = 0;
  /// The furthest that a way leads out of the other's plane.
  double rise = 0;

  Approach(const Rim& own, const Rim& other) {
    const size_t stride = divideUp(own.size(), kSamples), count = divideUp(own.size(), stride);
    for (size_t i = 0; i < own.size(); i += stride) {
      const Vec3d from = (own.edges[i].start + own.edges[i].end) / 2.0;
      const auto wayTo = [&](const RimEdge& edge) {
        return closestOnSegment(from, edge.start, edge.end) - from;
      };
      const RimEdge& nearest = *std::ranges::min_element(
          other.edges, {}, [&](const RimEdge& edge) { return squaredLength(wayTo(edge)); });
      const Vec3d way = wayTo(nearest);
      meanLength += length(way) / count;
      ownFold += dot(normalized(way), normalized(own.edges[i].onward())) / count;
      otherFold -= dot(normalized(way), normalized(nearest.onward())) / count;
      rise = max(rise, std::fabs(dot(way, normalized(other.normal))));
    }
  }
};

/// Their covers would face opposite ways, to within 45°.
bool areOpposed(const Rim& a, const Rim& b) { return dot(normalized(a.normal), normalized(b.normal)) < -0.7; }

/// As seen along the host's normal.
bool surrounds(const Rim& host, const Rim& other) {
  const auto holds = [&](const RimEdge& own) {
    const Vec2<double> p = host.flattened((own.start + own.end) / 2.0);
    bool inside = false;
    for (const RimEdge& edge : host.edges) {
      const Vec2<double> a = host.flattened(edge.start), b = host.flattened(edge.end);
      if ((a.y > p.y) != (b.y > p.y)) inside ^= (exactTurn(a, b, p) > 0) == (b.y > a.y);
    }
    return inside;
  };
  for (size_t i = 0; i < other.size(); i += divideUp(other.size(), kSamples)) {
    if (!holds(other.edges[i])) return false;
  }
  return true;
}

bool isIsland(const Rim& host, const Rim& other) {
  const double size = host.box.diagonal();
  if (!areOpposed(host, other) || host.box.squaredDistanceTo(other.box.centre()) > size * size / 4)
    return false;
  if (!surrounds(host, other)) return false;
  const Approach approach(other, host);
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
double bandShare(const Rim& a, const Rim& b) {
  const double reach = min(a.box.diagonal(), b.box.diagonal()) / 4;
  const bool alike = length(a.box.low - b.box.low) < reach && length(a.box.high - b.box.high) < reach;
  if (!alike || !areOpposed(a, b)) return kInfinity;
  const Approach there(a, b), back(b, a);
  // The two ends of a short tube face each other too, but along the tube.
  if (max(there.ownFold, back.ownFold) > 0.3) return kInfinity;
  const double band = (there.meanLength * a.perimeter + back.meanLength * b.perimeter) / 2;
  return band / (length(a.normal) + length(b.normal));
}

/// Whether a bridge from place `at` of the host's outline to `target` stays inside the host.
bool sees(const Rim& host, size_t at, Vec2<double> target) {
  const size_t count = host.outline.size();
  const auto edgeAt = [&](size_t i) -> const RimEdge& { return host.edges[host.outline[i % count]]; };
  const auto pointAt = [&](size_t i) { return host.flattened(edgeAt(i).start); };
  const Vec2<double> here = pointAt(at), next = pointAt(at + 1), last = pointAt(at + count - 1);
  const bool leftOfLast = exactTurn(last, here, target) > 0, leftOfNext = exactTurn(here, next, target) > 0;
  if (exactTurn(last, here, next) > 0 ? !(leftOfLast && leftOfNext) : !(leftOfLast || leftOfNext))
    return false;
  for (size_t i = 0; i < count; ++i) {
    if (edgeAt(i).from == edgeAt(at).from || edgeAt(i + 1).from == edgeAt(at).from) continue;
    const Vec2<double> a = pointAt(i), b = pointAt(i + 1);
    if (exactTurn(here, target, a) != exactTurn(here, target, b) &&
        exactTurn(a, b, here) != exactTurn(a, b, target))
      return false;
  }
  return true;
}

/// Eberly, "Triangulation by ear clipping", 2002: from right to left, so that no bridge crosses an island.
/// Those that no bridge reaches are left as they are, and the others emptied.
void bridge(const Job& job, Rim& host, std::vector<Rim*>& islands) {
  const auto xOf = [&](const RimEdge& edge) { return host.flattened(edge.start).x; };
  for (Rim* island : islands)
    std::ranges::rotate(island->edges, std::ranges::max_element(island->edges, {}, xOf));
  std::ranges::stable_sort(islands, std::greater{}, [&](const Rim* island) { return xOf(island->edges[0]); });
  for (Rim* island : islands) {
    const RimEdge tip = island->edges[0];
    std::vector<std::pair<double, size_t>> nearest;
    for (size_t i = 0; i < host.outline.size(); ++i) {
      const RimEdge& edge = host.edges[host.outline[i]];
      if (xOf(edge) > xOf(tip)) nearest.emplace_back(squaredLength(edge.start - tip.start), i);
    }
    std::ranges::sort(nearest);
    const auto found = std::ranges::find_if(nearest, [&](const auto& candidate) {
      job.throwIfCancelled();
      return sees(host, candidate.second, host.flattened(tip.start));
    });
    if (found == nearest.end()) continue;
    std::vector<Index> detour{host.outline[found->second]};
    for (size_t i = 0; i <= island->size(); ++i) detour.push_back(host.size() + i % island->size());
    host.outline.insert(host.outline.begin() + found->second, detour.begin(), detour.end());
    host.append(*island);
    island->edges.clear();
  }
}

void joinIslands(const Job& job, std::span<Rim* const> largestFirst, const Rim* firstLoner) {
  std::vector<Rim*> hosts;
  std::vector<std::vector<Rim*>> islands;
  for (Rim* rim : largestFirst) {
    job.throwIfCancelled();
    size_t smallest = hosts.size();
    while (smallest > 0 && !isIsland(*hosts[smallest - 1], *rim)) --smallest;
    if (smallest > 0) {
      islands[smallest - 1].push_back(rim);
    } else if (rim < firstLoner && hosts.size() < kMostHosts) {
      hosts.push_back(rim);
      islands.emplace_back();
    }
  }
  for (size_t i = 0; i < hosts.size(); ++i) bridge(job, *hosts[i], islands[i]);
}

void joinAcrossGaps(const Job& job, std::span<Rim* const> rims, const Rim* firstLoner) {
  /// For two round ends, a gap of a quarter of their width. Across a wider one they are two parts.
  constexpr double kMostShare = 0.5;
  const auto isFree = [](const Rim* rim) { return rim->loops == 1 && !rim->edges.empty(); };
  std::vector<std::tuple<double, Rim*, Rim*>> pairs;
  for (Rim* a : rims) {
    job.throwIfCancelled();
    for (Rim* b : rims) {
      if (a >= b || a >= firstLoner || !isFree(a) || !isFree(b)) continue;
      if (const double share = bandShare(*a, *b); share < kMostShare) pairs.emplace_back(share, a, b);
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
