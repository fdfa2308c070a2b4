#include "mesh/mend/cover.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/ear_clipper.hpp"

namespace meshlens {
namespace {

/// The search for the best triangles takes the cube of this.
constexpr size_t kLongestSearched = 160;

/// Cuts a rim into triangles of its own points, with little area and few folds.
class Spanner {
 public:
  Spanner(const Job& job, const Rim& rim, const Chords& chords, Cover& cover)
      : job_(job), rim_(rim), chords_(chords), cover_(cover) {}

  /// `loop` holds some of the rim's points, in order.
  void span(std::vector<Index> loop) {
    while (loop.size() > kLongestSearched) {
      const auto [first, last] = narrowestPlace(loop);
      span({loop.begin() + first, loop.begin() + last + 1});
      loop.erase(loop.begin() + first + 1, loop.begin() + last);
    }
    search(loop);
  }

 private:
  /// The best triangles between two points of the loop, and the one on the edge between them.
  struct Piece {
    double cost = kInfinity;
    Vec3d normal{0, 0, 0};
    Index apex = 0;
  };

  bool isChord(Index a, Index b) const { return chords_.has(rim_.edges[a].from, rim_.edges[b].from); }

  /// Of a sample of the diagonals that leave at least a quarter on each side, the shortest for its arc.
  std::pair<size_t, size_t> narrowestPlace(const std::vector<Index>& loop) const {
    const size_t count = loop.size(), stride = divideUp(count, 256);
    std::pair<size_t, size_t> best{0, count / 2};
    double least = kInfinity;
    for (size_t i = 0; i < count; i += stride) {
      for (size_t j = i + count / 4; j < min(count, i + count * 3 / 4); j += stride) {
        const double ratio =
            length(cover_.points[loop[i]] - cover_.points[loop[j]]) / min(j - i, count - j + i);
        if (ratio < least && !isChord(loop[i], loop[j])) least = ratio, best = {i, j};
      }
    }
    return best;
  }

  /// Barequet and Sharir's dynamic programme, with a price on folds.
  void search(const std::vector<Index>& loop) {
    const size_t count = loop.size();
    const auto at = [&](size_t i) { return cover_.points[loop[i]]; };
    const auto outerNormal = [&](size_t from, size_t to) {
      const bool onRim = (loop[from] + 1) % rim_.size() == loop[to];
      return onRim ? rim_.edges[loop[from]].faceNormal() : Vec3d{0, 0, 0};
    };
    const double size = rim_.box.diagonal(), forbidden = 1e6 * size * size;
    const auto foldCost = [&](Vec3d normal, Vec3d other, Vec3d edge) {
      const double bend = other == Vec3d{0, 0, 0} ? 0 : 1 - dot(normal, other);
      return bend * bend * length(edge) * size / 4;
    };
    std::vector<Piece> pieces(count * count);
    for (size_t i = 0; i + 1 < count; ++i) pieces[i * count + i + 1] = {0, outerNormal(i, i + 1)};
    for (size_t gap = 2; gap < count; ++gap) {
      job_.throwIfCancelled();
      for (size_t i = 0, j = gap; j < count; ++i, ++j) {
        Piece& best = pieces[i * count + j];
        const bool closes = gap == count - 1;
        const Vec3d base = at(j) - at(i), outer = closes ? outerNormal(j, i) : Vec3d{0, 0, 0};
        for (size_t k = i + 1; k < j; ++k) {
          const Piece &left = pieces[i * count + k], &right = pieces[k * count + j];
          if (left.cost + right.cost >= best.cost) continue;
          const Vec3d u = at(k) - at(i), v = at(j) - at(k), area = cross(u, v), normal = normalized(area);
          const double sides = squaredLength(u) + squaredLength(v) + squaredLength(base);
          const double cost = left.cost + right.cost + length(area) + 0.05 * sides +
                              (length(area) < 1e-6 * sides ? forbidden : 0) +
                              foldCost(normal, left.normal, u) + foldCost(normal, right.normal, v) +
                              foldCost(normal, outer, base);
          if (cost < best.cost) best = {cost, normal, static_cast<Index>(k)};
        }
        if (!closes && isChord(loop[i], loop[j])) best.cost += forbidden;
      }
    }
    for (std::vector<Vec2<size_t>> pending{{0, count - 1}}; !pending.empty();) {
      const auto [i, j] = pending.back();
      pending.pop_back();
      if (j - i < 2) continue;
      const size_t k = pieces[i * count + j].apex;
      cover_.triangles.push_back({loop[i], loop[k], loop[j]});
      pending.insert(pending.end(), {{i, k}, {k, j}});
    }
  }

  const Job& job_;
  const Rim& rim_;
  const Chords& chords_;
  Cover& cover_;
};

void spanInPlane(const Job& job, const Rim& rim, Cover& cover) {
  std::vector<Point2> outline;
  for (const Vec3d point : cover.points) outline.push_back({rim.flattened(point).x, rim.flattened(point).y});
  cover.triangles.resize(rim.size() - 2);
  EarClipper().cut(job, outline, cover.triangles.data());
}

/// It repeats no edge, whatever the rim.
void spanFromMiddle(Cover& cover) {
  const Index count = cover.points.size();
  cover.points.push_back(std::accumulate(cover.points.begin(), cover.points.end(), Vec3d{0, 0, 0}) /
                         double(count));
  cover.parents.push_back({0, count / 2});
  for (Index i = 0; i < count; ++i) cover.triangles.push_back({i, (i + 1) % count, count});
}

bool repeatsChord(const Rim& rim, const Chords& chords, const Cover& cover) {
  const Index count = rim.size();
  return std::ranges::any_of(cover.triangles, [&](Triangle t) {
    const auto repeats = [&](Index a, Index b) {
      return a < count && b < count && (a + 1) % count != b &&
             chords.has(rim.edges[a].from, rim.edges[b].from);
    };
    return repeats(t.x, t.y) || repeats(t.y, t.z) || repeats(t.z, t.x);
  });
}

enum class Span { inPlane, searched, fromMiddle };
enum class Finish { none, film, plate };

struct Recipe {
  Span span;
  Finish finish;
};

Recipe recipeFor(const Rim& rim, int attempt) {
  using enum Span;
  using enum Finish;
  const Span first = rim.size() <= kLongestSearched ? searched : inPlane;
  const Recipe flat[kCoverAttempts] = {{inPlane, none},   {searched, none},  {inPlane, film},
                                       {inPlane, plate},  {searched, plate}, {fromMiddle, plate},
                                       {fromMiddle, none}};
  const Recipe bent[kCoverAttempts] = {{first, plate},    {first == searched ? inPlane : searched, plate},
                                       {first, film},     {searched, none},
                                       {inPlane, none},   {fromMiddle, plate},
                                       {fromMiddle, none}};
  return (rim.flat ? flat : bent)[attempt];
}

}  // namespace

std::optional<Cover> coverFor(const Job& job, const Rim& rim, const Chords& chords, int attempt) {
  if (rim.hasIslands && attempt > 0) return {};
  const Recipe recipe = recipeFor(rim, attempt);
  Cover cover;
  for (const RimEdge& edge : rim.edges) cover.points.push_back(edge.start);
  if (recipe.span == Span::inPlane) spanInPlane(job, rim, cover);
  if (recipe.span == Span::fromMiddle) spanFromMiddle(cover);
  if (recipe.span == Span::searched) {
    std::vector<Index> loop(rim.size());
    std::iota(loop.begin(), loop.end(), 0);
    Spanner(job, rim, chords, cover).span(std::move(loop));
  }
  if (recipe.finish != Finish::none) {
    refine(job, rim, chords, cover);
    fair(job, rim, cover, false);
    refine(job, rim, chords, cover);
    fair(job, rim, cover, recipe.finish == Finish::plate);
  }
  if (repeatsChord(rim, chords, cover)) return {};
  return cover;
}

}  // namespace meshlens
