#include "mesh/reduce/backs.hpp"

#include <array>
#include <map>
#include <span>

namespace meshlens {
namespace {

/// The cosine of the most that a quad may be folded. Beyond that, its two sides are a real tetrahedron.
constexpr float kFlatQuad = 0.7f;

/// A polygon's vertices from the lowest on, which names it and the way that it turns.
template <size_t N>
std::array<Index, N> cycleOf(std::array<Index, N> vertices) {
  std::ranges::rotate(vertices, std::ranges::min_element(vertices));
  return vertices;
}

class Pairing {
 public:
  Pairing(const Job& job, const Array<Vec3f>& points, const Array<Triangle>& triangles)
      : job_(job),
        points_(points),
        triangles_(triangles),
        twin_(triangles.size(), kNone),
        otherHalf_(triangles.size(), kNone),
        side_(triangles.size(), Side::unknown) {
    for (Index half = 0; half < 3 * triangles.size(); ++half) halves_.emplace_back(edgeOf(half), half);
    std::ranges::sort(halves_);
  }

  void pairTriangles() {
    std::multimap<std::array<Index, 3>, Index> waiting;
    for (Index t = 0; t < triangles_.size(); ++t) {
      job_.throwIfCancelled();
      const auto [a, b, c] = triangles_[t];
      const auto found = waiting.lower_bound(cycleOf<3>({c, b, a}));
      if (found == waiting.end() || found->first != cycleOf<3>({c, b, a})) {
        waiting.emplace(cycleOf<3>({a, b, c}), t);
        continue;
      }
      pair(t, found->second);
      waiting.erase(found);
    }
  }

  void pairQuads() {
    std::map<std::array<Index, 4>, std::array<Index, 2>> waiting;
    for (Index half = 0; half < 3 * triangles_.size(); ++half) {
      job_.throwIfCancelled();
      const auto diagonal = along(half);
      const Index other = diagonal.back().second, t = half / 3, u = other / 3;
      if (diagonal.size() != 2 || other == half || from(half) == from(other) || isPaired(t) || isPaired(u) ||
          dot(normalOf(t), normalOf(u)) < kFlatQuad)
        continue;
      const Index a = from(half), b = apex(other), c = from(other), d = apex(half);
      const auto found = waiting.find(cycleOf<4>({d, c, b, a}));
      if (found == waiting.end() || isPaired(found->second[0]) || isPaired(found->second[1])) {
        waiting[cycleOf<4>({a, b, c, d})] = {t, u};
        continue;
      }
      const auto [v, w] = found->second;
      pair(t, v), pair(u, w);
      otherHalf_[t] = u, otherHalf_[u] = t, otherHalf_[v] = w, otherHalf_[w] = v;
    }
  }

  /// One-sided faces go first, since they have no choice.
  void chooseFronts() {
    for (const bool paired : {false, true}) {
      for (Index seed = 0; seed < triangles_.size(); ++seed) {
        if (isPaired(seed) == paired && side_[seed] == Side::unknown) spreadFrom(seed);
      }
    }
  }

  Array<Back> backs() const {
    std::vector<Back> found;
    for (Index t = 0; t < triangles_.size(); ++t) {
      if (!isPaired(t) || side_[t] != Side::front) continue;
      Back back{t, twin_[t], {}};
      for (int k = 0; k < 3; ++k) {
        const Index corner = cornerAt(back.triangle, triangles_[t][k]);
        back.corners[k] = corner != kNone ? corner : cornerAt(otherHalf_[back.triangle], triangles_[t][k]);
      }
      found.push_back(back);
    }
    return Array<Back>::adopt(std::move(found));
  }

 private:
  enum class Side : uint8_t { unknown, front, back };
  /// An edge, and a half-edge on it.
  using Half = std::pair<uint64_t, Index>;

  Index from(Index half) const { return triangles_[half / 3][half % 3]; }
  Index to(Index half) const { return triangles_[half / 3][nextCorner(half % 3)]; }
  Index apex(Index half) const { return triangles_[half / 3][previousCorner(half % 3)]; }
  uint64_t edgeOf(Index half) const {
    return uint64_t{min(from(half), to(half))} << 32 | max(from(half), to(half));
  }
  std::span<const Half> along(Index half) const {
    const auto [first, last] = std::ranges::equal_range(halves_, edgeOf(half), {}, &Half::first);
    return {first, last};
  }
  Index cornerAt(Index t, Index vertex) const {
    for (Index corner = 3 * t; corner < 3 * t + 3; ++corner) {
      if (from(corner) == vertex) return corner;
    }
    return kNone;
  }
  Vec3f normalOf(Index t) const {
    const auto [a, b, c] = triangles_[t];
    return normalized(areaVector(points_[a], points_[b], points_[c]));
  }
  bool isPaired(Index t) const { return twin_[t] != kNone; }
  void pair(Index t, Index u) { twin_[t] = u, twin_[u] = t; }

  void spreadFrom(Index seed) {
    std::vector<Index> pending;
    const auto makeFront = [&](Index first) {
      for (const Index t : {first, otherHalf_[first]}) {
        if (t == kNone) continue;
        side_[t] = Side::front;
        if (isPaired(t)) side_[twin_[t]] = Side::back;
        pending.push_back(t);
      }
    };
    for (makeFront(seed); !pending.empty();) {
      job_.throwIfCancelled();
      const Index t = pending.back();
      pending.pop_back();
      for (Index half = 3 * t; half < 3 * t + 3; ++half) {
        const auto edge = along(half);
        // More are several sheets, which meet there and stay locked.
        if (edge.size() > 4) continue;
        for (const auto& [key, other] : edge) {
          if (from(other) != from(half) && side_[other / 3] == Side::unknown) makeFront(other / 3);
        }
      }
    }
  }

  const Job& job_;
  const Array<Vec3f>& points_;
  const Array<Triangle>& triangles_;
  std::vector<Half> halves_;
  /// For each triangle, the one behind it, and the rest of its quad where the diagonals differ.
  std::vector<Index> twin_, otherHalf_;
  std::vector<Side> side_;
};

}  // namespace

Array<Back> findBacks(const Job& job, const Array<Vec3f>& points, const Array<Triangle>& triangles) {
  Pairing pairing(job, points, triangles);
  pairing.pairTriangles();
  pairing.pairQuads();
  pairing.chooseFronts();
  return pairing.backs();
}

}  // namespace meshlens
