#include <algorithm>
#include <unordered_map>

#include "mesh/mend/cover.hpp"

namespace meshlens {
namespace {

class Refiner {
 public:
  Refiner(const Job& job, const Rim& rim, const Chords& chords, Cover& cover)
      : job_(job), rim_(rim), chords_(chords), cover_(cover), points_(cover.points) {
    for (const Triangle t : cover.triangles) add(t.x, t.y, t.z);
    const size_t count = rim.size();
    const auto side = [&](size_t i) { return length(rim.edges[i % count].end - rim.edges[i % count].start); };
    double mean = 0;
    for (size_t i = 0; i < count; ++i) mean += side(i) / count;
    for (size_t i = 0; i < count; ++i) spacing_.push_back(max((side(i) + side(i + count - 1)) / 2, mean / 2));
    for (const Vec2<Index> parents : cover.parents) addSpacing(parents.x, parents.y);
  }

  void run() {
    for (bool halved = true; halved;) {
      halved = false;
      makeDelaunay(innerEdges());
      std::vector<Edge> edges = innerEdges();
      std::ranges::stable_sort(edges, std::greater{}, [&](Edge edge) { return lengthOf(edge); });
      for (const auto [a, b] : edges) {
        job_.throwIfCancelled();
        const bool tooLong = lengthOf({a, b}) > 0.75 * (spacing_[a] + spacing_[b]);
        if (!tooLong || !isInner(a, b) || points_.size() > kMostPointsAnEdge * rim_.size()) continue;
        halve(a, b);
        halved = true;
      }
    }
    cover_.triangles.clear();
    for (const auto [key, apex] : apexOf_) {
      const Index a = key >> 32, b = key;
      if (a < b && a < apex) cover_.triangles.push_back({a, b, apex});
    }
    std::ranges::sort(cover_.triangles, {}, [](Triangle t) { return keyOf(t.x, t.y); });
  }

 private:
  using Edge = std::pair<Index, Index>;
  /// An ordinary hole takes fewer than ten.
  static constexpr size_t kMostPointsAnEdge = 32;

  static uint64_t keyOf(Index a, Index b) { return uint64_t{a} << 32 | b; }
  double lengthOf(Edge edge) const { return length(points_[edge.first] - points_[edge.second]); }
  bool isInner(Index a, Index b) const {
    return apexOf_.contains(keyOf(a, b)) && apexOf_.contains(keyOf(b, a));
  }
  void add(Index a, Index b, Index c) {
    apexOf_[keyOf(a, b)] = c;
    apexOf_[keyOf(b, c)] = a;
    apexOf_[keyOf(c, a)] = b;
  }
  /// Returns the apexes on its left and its right.
  Edge remove(Index a, Index b) {
    return {apexOf_.extract(keyOf(a, b)).mapped(), apexOf_.extract(keyOf(b, a)).mapped()};
  }
  /// It grows away from the rim, so that a hole takes points by its outline and not by its area.
  void addSpacing(Index a, Index b) {
    spacing_.push_back((spacing_[a] + spacing_[b]) / 2 + 0.04 * lengthOf({a, b}));
  }

  std::vector<Edge> innerEdges() const {
    std::vector<Edge> edges;
    for (const auto [key, apex] : apexOf_) {
      const Index a = key >> 32, b = key;
      if (a < b && isInner(a, b)) edges.emplace_back(a, b);
    }
    std::ranges::sort(edges);
    return edges;
  }

  void halve(Index a, Index b) {
    const Index middle = points_.size();
    points_.push_back((points_[a] + points_[b]) / 2.0);
    cover_.parents.push_back({a, b});
    addSpacing(a, b);
    const auto [c, d] = remove(a, b);
    add(a, middle, c), add(middle, b, c), add(b, middle, d), add(middle, a, d);
    makeDelaunay({{a, c}, {c, b}, {b, d}, {d, a}});
  }

  /// Lawson's flips. In space they are not sure to end, hence the limit.
  void makeDelaunay(std::vector<Edge> pending) {
    for (size_t flipsLeft = 64 * pending.size(); !pending.empty() && flipsLeft > 0;) {
      job_.throwIfCancelled();
      const auto [a, b] = pending.back();
      pending.pop_back();
      if (!isInner(a, b)) continue;
      const Index c = apexOf_[keyOf(a, b)], d = apexOf_[keyOf(b, a)];
      const auto cosineAt = [&](Index apex) {
        return dot(normalized(points_[a] - points_[apex]), normalized(points_[b] - points_[apex]));
      };
      if (cosineAt(c) + cosineAt(d) > -1e-6 || c == d) continue;
      if (apexOf_.contains(keyOf(c, d)) || apexOf_.contains(keyOf(d, c))) continue;
      if (max(c, d) < rim_.size() && chords_.has(rim_.edges[c].from, rim_.edges[d].from)) continue;
      remove(a, b);
      add(a, d, c), add(d, b, c);
      pending.insert(pending.end(), {{a, c}, {c, b}, {b, d}, {d, a}});
      --flipsLeft;
    }
  }

  const Job& job_;
  const Rim& rim_;
  const Chords& chords_;
  Cover& cover_;
  std::vector<Vec3d>& points_;
  /// For each point, the length that its edges should have.
  std::vector<double> spacing_;
  /// For each half-edge, its triangle's third point.
  std::unordered_map<uint64_t, Index> apexOf_;
};

}  // namespace

void refine(const Job& job, const Rim& rim, const Chords& chords, Cover& cover) {
  Refiner(job, rim, chords, cover).run();
}

}  // namespace meshlens
