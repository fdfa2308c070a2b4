#include "mesh/mend/shells.hpp"

#include <numeric>
#include <unordered_map>

#include "mesh/findings/topology.hpp"
#include "mesh/host_sets.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A half-edge where sheets end or meet.
struct End {
  Index half, edge, sheet;
  /// 1 or −1, by the way that it runs.
  int way;
  float length;
};

/// By edge.
std::vector<End> endsOf(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const Buffer<Index> sheetOf = derive<Sheets>(exec, mesh).groupOf;
  const Buffer<Index> places = exec.select(edges.members.size(), [=] ML_DEVICE(size_t i) {
    const Groups::Members halves = edges[edges.edgeOf[edges.members[i]]];
    return halves.size() != 2 || !isBalanced(surface.triangles, halves);
  });
  const Array<End> ends = exec.download(exec.tabulate<End>(places.size(), [=] ML_DEVICE(size_t i) {
    const Index half = edges.members[places[i]];
    const Triangle3f face = surface.corners(half / 3);
    return End{half, edges.edgeOf[half], sheetOf[half / 3], ascends(surface.triangles, half) ? 1 : -1,
               length(face[half % 3] - face[nextCorner(half % 3)])};
  }));
  return {ends.begin(), ends.end()};
}

/// Takes out the ends that run an edge opposite ways and have the same `kind`, and returns them in pairs.
template <class Kind>
std::vector<Vec2<Index>> cancel(std::vector<End>& ends, const Kind& kind) {
  const auto keyOf = [&](const End& end) { return std::pair(end.edge, kind(end)); };
  std::ranges::stable_sort(ends, {}, keyOf);
  std::vector<Vec2<Index>> pairs;
  std::vector<End> left;
  for (const End& end : ends) {
    if (left.empty() || keyOf(left.back()) != keyOf(end) || left.back().way == end.way) {
      left.push_back(end);
    } else {
      pairs.push_back({left.back().half, end.half});
      left.pop_back();
    }
  }
  ends = std::move(left);
  return pairs;
}

/// For each sheet, whether the edges that it shares are nearer to balance without it.
std::vector<uint8_t> sparesAmong(std::span<const End> ends, const Array<Exposure>& exposures) {
  struct Tally {
    int ends = 0, surplus = 0;
  };
  std::unordered_map<Index, Tally> tallies;
  std::vector<std::vector<End>> endsOfSheet(exposures.size());
  for (const End& end : ends) {
    ++tallies[end.edge].ends;
    tallies[end.edge].surplus += end.way;
    endsOfSheet[end.sheet].push_back(end);
  }
  // Where either of two could go, it is the less like a skin: that shows one side only, and has no free edge.
  std::vector<std::pair<double, Index>> order;
  for (Index sheet = 0; sheet < exposures.size(); ++sheet) {
    double free = 0, all = 0;
    for (const End& end : endsOfSheet[sheet])
      all += end.length, free += tallies[end.edge].ends == 1 ? end.length : 0;
    if (all > free)
      order.emplace_back(std::fabs(exposures[sheet].front - exposures[sheet].back) - free / all, sheet);
  }
  std::ranges::sort(order);

  std::vector<uint8_t> spare(exposures.size(), 0);
  for (const auto& [likeness, sheet] : order) {
    double gain = 0;
    for (const End& end : endsOfSheet[sheet]) {
      const Tally tally = tallies[end.edge];
      if (tally.ends > 1) gain += end.length * (std::abs(tally.surplus) - std::abs(tally.surplus - end.way));
    }
    if (gain <= 0) continue;
    spare[sheet] = 1;
    for (const End& end : endsOfSheet[sheet]) --tallies[end.edge].ends, tallies[end.edge].surplus -= end.way;
  }
  return spare;
}

}  // namespace

Shells Shells::of(Exec& exec, const Mesh& mesh) {
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  Shells shells{exec.download(sheets.groupOf), std::vector<Index>(sheets.size()),
                exec.download(sheets.extents), exec.download(exposureOf(exec, mesh, sheets.open))};
  std::iota(shells.shellOf.begin(), shells.shellOf.end(), 0);

  std::vector<End> ends = endsOf(exec, mesh);
  cancel(ends, [](const End& end) { return end.sheet; });
  const std::vector<uint8_t> spare = sparesAmong(ends, shells.exposures);
  shells.join(cancel(ends, [&](const End& end) { return spare[end.sheet]; }));

  std::ranges::stable_sort(ends, {}, [&](const End& end) { return shells.shellOf[end.sheet]; });
  shells.openHalves = Array<Index>(ends.size());
  std::ranges::transform(ends, shells.openHalves.begin(), &End::half);
  return shells;
}

void Shells::join(std::span<const Vec2<Index>> halves) {
  HostSets sets(shellOf.size());
  for (const auto [a, b] : halves) sets.unite(at(a), at(b));
  for (Index& shell : shellOf) shell = sets.find(shell);
}

}  // namespace meshlens::ML_BACKEND
