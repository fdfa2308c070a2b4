#include <algorithm>
#include <numeric>

#include "mesh/mend/cover.hpp"
#include "mesh/mend/cover_net.hpp"

namespace meshlens {
namespace {

/// An ordinary hole takes fewer than ten.
constexpr size_t kMostPointsAnEdge = 32;

/// For each of the rim's points, the length that its edges should have.
std::vector<double> spacingOn(const Rim& rim) {
  std::vector<double> spacing(rim.size(), 0);
  double mean = 0;
  for (size_t i = 0; i < rim.size(); ++i) {
    const double side = length(rim.edges[i].end - rim.edges[i].start);
    spacing[i] += side / 2, spacing[rim.next[i]] += side / 2;
    mean += side / rim.size();
  }
  for (double& wanted : spacing) wanted = max(wanted, mean / 2);
  return spacing;
}

class Refiner {
 public:
  Refiner(const Job& job, const Rim& rim, const Chords& chords, Cover& cover)
      : job_(job),
        rim_(rim),
        chords_(chords),
        cover_(cover),
        net_(cover.triangles),
        spacing_(spacingOn(rim)) {
    for (const auto [a, b] : cover.parents) addSpacing(a, b);
  }

  void run() {
    for (bool halved = true; halved;) {
      halved = false;
      pending_.resize(net_.edgeCount());
      std::iota(pending_.begin(), pending_.end(), 0);
      makeDelaunay();
      for (const LongEdge& edge : longEdges()) halved |= halve(edge);
    }
    cover_.triangles = net_.triangles();
  }

 private:
  struct LongEdge {
    double length;
    /// The lower first.
    std::pair<Index, Index> ends;
    Index edge;
  };

  std::pair<Index, Index> endsOf(Index edge) const {
    const Index a = net_.startOf(2 * edge), b = net_.startOf(2 * edge + 1);
    return {min(a, b), max(a, b)};
  }

  double distance(Index a, Index b) const { return length(cover_.points[a] - cover_.points[b]); }

  /// It grows away from the rim, so that a hole takes points by its outline and not by its area.
  void addSpacing(Index a, Index b) {
    spacing_.push_back((spacing_[a] + spacing_[b]) / 2 + 0.04 * distance(a, b));
  }

  /// The longest first.
  std::vector<LongEdge> longEdges() const {
    std::vector<LongEdge> edges;
    for (Index edge = 0; edge < net_.edgeCount(); ++edge) {
      const auto [a, b] = endsOf(edge);
      if (!net_.isBorder(edge) && distance(a, b) > 0.75 * (spacing_[a] + spacing_[b]))
        edges.push_back({distance(a, b), {a, b}, edge});
    }
    std::ranges::sort(edges, {}, [](const LongEdge& edge) { return std::pair(-edge.length, edge.ends); });
    return edges;
  }

  /// False where it has been flipped away since it was listed.
  bool halve(const LongEdge& edge) {
    if (endsOf(edge.edge) != edge.ends || cover_.points.size() > kMostPointsAnEdge * rim_.size())
      return false;
    const auto [a, b] = edge.ends;
    net_.listAround(edge.edge, pending_);
    net_.split(edge.edge, cover_.points.size());
    cover_.points.push_back((cover_.points[a] + cover_.points[b]) / 2.0);
    cover_.parents.push_back({a, b});
    addSpacing(a, b);
    makeDelaunay();
    return true;
  }

  /// Whether the two angles opposite the edge come to more than half a turn, and the other diagonal is free.
  bool wantsFlip(Index edge) const {
    if (net_.isBorder(edge)) return false;
    const Vec3d a = cover_.points[net_.startOf(2 * edge)], b = cover_.points[net_.startOf(2 * edge + 1)];
    const Index c = net_.apexOf(2 * edge), d = net_.apexOf(2 * edge + 1);
    const auto cosineAt = [&](Index apex) {
      const Vec3d u = a - cover_.points[apex], v = b - cover_.points[apex];
      return dot(u, v) / std::sqrt(squaredLength(u) * squaredLength(v) + 1e-300);
    };
    if (cosineAt(c) + cosineAt(d) > -1e-6) return false;
    return max(c, d) >= rim_.size() || !chords_.has(rim_.edges[c].from, rim_.edges[d].from);
  }

  /// Lawson's flips, from the pending edges on. In space they are not sure to end, hence the limit.
  void makeDelaunay() {
    job_.throwIfCancelled();
    for (size_t flipsLeft = 64 * pending_.size(); !pending_.empty() && flipsLeft > 0;) {
      const Index edge = pending_.back();
      pending_.pop_back();
      if (!wantsFlip(edge) || !net_.flip(edge)) continue;
      net_.listAround(edge, pending_);
      if (--flipsLeft % 4096 == 0) job_.throwIfCancelled();
    }
    pending_.clear();
  }

  const Job& job_;
  const Rim& rim_;
  const Chords& chords_;
  Cover& cover_;
  CoverNet net_;
  std::vector<double> spacing_;
  std::vector<Index> pending_;
};

}  // namespace

void refine(const Job& job, const Rim& rim, const Chords& chords, Cover& cover) {
  Refiner(job, rim, chords, cover).run();
}

}  // namespace meshlens
