#include "mesh/mend/rims.hpp"

#include <algorithm>
#include <unordered_map>

namespace meshlens {
namespace {

/// The angle of the gap between two edges at the point where one ends and the other starts.
double gapBetween(const RimEdge& arriving, const RimEdge& leaving) {
  const Vec3d normal = normalized(arriving.faceNormal() + leaving.faceNormal());
  const Vec3d out = leaving.end - leaving.start, back = arriving.start - arriving.end;
  const double angle = std::atan2(dot(cross(out, back), normal), dot(out, back));
  return angle < 0 ? angle + 2 * kPi : angle;
}

}  // namespace

Rim::Rim(std::vector<RimEdge> loop) : edges(std::move(loop)), firstLoop(edges.size()) {
  for (Index i = 0; i < size(); ++i) {
    normal += areaVector(edges[0].start, edges[i].start, edges[i].end) / 2.0;
    box = box.merged(Box3d::around(edges[i].start));
    perimeter += length(edges[i].end - edges[i].start);
    next.push_back((i + 1) % size());
    outline.push_back(i);
  }
  measureUnevenness(0);
}

void Rim::append(const Rim& other) {
  const size_t first = size();
  for (const Index following : other.next) next.push_back(first + following);
  edges.insert(edges.end(), other.edges.begin(), other.edges.end());
  ++loops;
  measureUnevenness(first);
}

void Rim::measureUnevenness(size_t firstEdge) {
  if (normal == Vec3d{0, 0, 0}) unevenness = 1;
  for (size_t i = firstEdge; i < size(); ++i) {
    const double height = dot(edges[i].start - edges[0].start, normalized(normal)) / box.diagonal();
    lowest_ = min(lowest_, height), highest_ = max(highest_, height);
  }
  unevenness = max(unevenness, (highest_ - lowest_) / 2);
}

Vec2<double> Rim::flattened(Vec3d point) const {
  const int axis = largestAxis(absolute(normal));
  // Dropping an axis is exact and suits a flat rim; a bent one must be pressed into its plane first.
  if (!isFlat()) point -= normalized(normal) * dot(point, normalized(normal));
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

}  // namespace meshlens
