#include "mesh/mend/rims.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace meshlens {
namespace {

/// Of a rim's size, how far its points may be from its plane.
constexpr double kFlatness = 1e-3;
/// Only this many of the largest rims are searched for islands.
constexpr size_t kMostHosts = 1024;

/// The angle of the gap between two edges at the point where one ends and the other starts.
double gapBetween(const RimEdge& arriving, const RimEdge& leaving) {
  const Vec3d normal = normalized(arriving.faceNormal() + leaving.faceNormal());
  const Vec3d out = leaving.end - leaving.start, back = arriving.start - arriving.end;
  const double angle = std::atan2(dot(cross(out, back), normal), dot(out, back));
  return angle < 0 ? angle + 2 * kPi : angle;
}

bool encloses(const Rim& host, const Rim& other) {
  const double slack = kFlatness * host.box.diagonal();
  const Vec3d normal = normalized(host.normal), point = other.edges[0].start;
  const auto inPlane = [&](const RimEdge& edge) {
    return std::fabs(dot(edge.start - host.edges[0].start, normal)) <= slack;
  };
  if (host.box.squaredDistanceTo(point) > slack * slack || !std::ranges::all_of(other.edges, inPlane))
    return false;
  const auto holds = [&](const RimEdge& own) {
    const Vec2<double> p = host.flattened(own.start);
    bool inside = false;
    for (const RimEdge& edge : host.edges) {
      const Vec2<double> a = host.flattened(edge.start), b = host.flattened(edge.end);
      if ((a.y > p.y) != (b.y > p.y)) inside ^= (exactTurn(a, b, p) > 0) == (b.y > a.y);
    }
    return inside;
  };
  for (size_t i = 0; i < other.size(); i += divideUp(other.size(), 16)) {
    if (!holds(other.edges[i])) return false;
  }
  return true;
}

/// Whether a bridge from the start of the host's edge `at` to `target` stays inside the host.
bool sees(const Rim& host, size_t at, Vec2<double> target) {
  const Vec2<double> here = host.flattened(host.edges[at].start), next = host.flattened(host.edges[at].end);
  const Vec2<double> last = host.flattened(host.edges[(at + host.size() - 1) % host.size()].start);
  const bool leftOfLast = exactTurn(last, here, target) > 0, leftOfNext = exactTurn(here, next, target) > 0;
  if (exactTurn(last, here, next) > 0 ? !(leftOfLast && leftOfNext) : !(leftOfLast || leftOfNext))
    return false;
  return std::ranges::none_of(host.edges, [&](const RimEdge& edge) {
    if (edge.from == host.edges[at].from || edge.to == host.edges[at].from) return false;
    const Vec2<double> a = host.flattened(edge.start), b = host.flattened(edge.end);
    return exactTurn(here, target, a) != exactTurn(here, target, b) &&
           exactTurn(a, b, here) != exactTurn(a, b, target);
  });
}

/// Eberly, "Triangulation by ear clipping", 2002: from right to left, so that no bridge crosses an island.
void bridge(const Job& job, Rim& host, std::vector<Rim>& islands) {
  const auto xOf = [&](const RimEdge& edge) { return host.flattened(edge.start).x; };
  for (Rim& island : islands)
    std::ranges::rotate(island.edges, std::ranges::max_element(island.edges, {}, xOf));
  std::ranges::stable_sort(islands, std::greater{}, [&](const Rim& island) { return xOf(island.edges[0]); });
  for (Rim& island : islands) {
    const RimEdge tip = island.edges[0];
    std::vector<std::pair<double, size_t>> nearest;
    for (size_t i = 0; i < host.size(); ++i) {
      if (xOf(host.edges[i]) > xOf(tip))
        nearest.emplace_back(squaredLength(host.edges[i].start - tip.start), i);
    }
    std::ranges::sort(nearest);
    const auto found = std::ranges::find_if(nearest, [&](const auto& candidate) {
      job.throwIfCancelled();
      return sees(host, candidate.second, host.flattened(tip.start));
    });
    if (found == nearest.end()) continue;
    RimEdge out = host.edges[found->second], back = tip;
    out.to = tip.from, out.end = tip.start;
    back.to = out.from, back.end = out.start;
    island.edges.insert(island.edges.begin(), out);
    island.edges.push_back(back);
    host.edges.insert(host.edges.begin() + found->second, island.edges.begin(), island.edges.end());
    host.hasIslands = true;
  }
}

}  // namespace

Rim::Rim(std::vector<RimEdge> loop) : edges(std::move(loop)) {
  const Vec3d origin = edges[0].start;
  for (const RimEdge& edge : edges) {
    normal += areaVector(origin, edge.start, edge.end) / 2.0;
    box = box.merged(Box3d::around(edge.start));
  }
  const double slack = kFlatness / 2 * box.diagonal() * length(normal);
  for (const RimEdge& edge : edges) flat &= std::fabs(dot(edge.start - origin, normal)) < slack;
}

Vec2<double> Rim::flattened(Vec3d point) const {
  const int axis = largestAxis(absolute(normal));
  // Dropping an axis is exact and suits a flat rim; a bent one must be pressed into its plane first.
  if (!flat) point -= normalized(normal) * dot(point, normalized(normal));
  const Vec2<double> seen = seenAlong(axis, point);
  return normal[axis] < 0 ? Vec2<double>{seen.y, seen.x} : seen;
}

std::vector<Rim> traceRims(const Job& job, std::span<const RimEdge> edges) {
  std::unordered_map<Index, std::vector<Index>> leaving;
  for (Index i = 0; i < edges.size(); ++i) {
    job.throwIfCancelled();
    leaving[edges[i].from].push_back(i);
  }
  std::vector<Rim> rims;
  std::vector<RimEdge> path;
  std::unordered_map<Index, size_t> placeOnPath;
  for (const RimEdge& seed : edges) {
    for (Index point = seed.from; !leaving[point].empty();) {
      job.throwIfCancelled();
      // Where holes touch, stay in the same one. A hub of very many is not worth a search of them all.
      std::vector<Index>& choices = leaving[point];
      const auto gap = [&](Index i) { return path.empty() ? 0 : gapBetween(path.back(), edges[i]); };
      const auto first = choices.end() - min<size_t>(choices.size(), 16);
      std::iter_swap(std::ranges::min_element(first, choices.end(), {}, gap), choices.end() - 1);
      placeOnPath[point] = path.size();
      path.push_back(edges[choices.back()]);
      choices.pop_back();
      point = path.back().to;
      if (!placeOnPath.contains(point)) continue;
      const auto loop = path.begin() + placeOnPath[point];
      rims.emplace_back(std::vector(loop, path.end()));
      path.erase(loop, path.end());
      for (const RimEdge& edge : rims.back().edges) placeOnPath.erase(edge.from);
    }
    for (const RimEdge& edge : path) placeOnPath.erase(edge.from);
    path.clear();
  }
  return rims;
}

std::vector<Rim> withIslandsJoined(const Job& job, std::vector<Rim> rims, std::vector<Rim> loners) {
  const size_t wanted = rims.size();
  std::ranges::move(loners, std::back_inserter(rims));
  std::vector<Index> largestFirst(rims.size());
  std::iota(largestFirst.begin(), largestFirst.end(), 0);
  std::erase_if(largestFirst, [&](Index i) { return !rims[i].flat; });
  std::ranges::stable_sort(largestFirst, std::greater{},
                           [&](Index i) { return squaredLength(rims[i].normal); });

  std::vector<Index> hosts;
  std::vector<std::vector<Rim>> islands;
  for (const Index i : largestFirst) {
    job.throwIfCancelled();
    size_t smallest = hosts.size();
    const auto holdsIt = [&](const Rim& host) {
      return dot(host.normal, rims[i].normal) < 0 && encloses(host, rims[i]);
    };
    while (smallest > 0 && !holdsIt(rims[hosts[smallest - 1]])) --smallest;
    if (smallest > 0) {
      islands[smallest - 1].push_back(std::move(rims[i]));
    } else if (i < wanted && hosts.size() < kMostHosts) {
      hosts.push_back(i);
      islands.emplace_back();
    }
  }
  for (size_t i = 0; i < hosts.size(); ++i) bridge(job, rims[hosts[i]], islands[i]);
  rims.erase(rims.begin() + wanted, rims.end());
  std::erase_if(rims, [](const Rim& rim) { return rim.edges.empty(); });
  return rims;
}

}  // namespace meshlens
