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
      const bool onRim = rim_.next[loop[from]] == loop[to];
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
  for (const Index i : rim.outline) {
    const Vec2<double> point = rim.flattened(cover.points[i]);
    outline.push_back({point.x, point.y});
  }
  cover.triangles.resize(outline.size() - 2);
  EarClipper().cut(job, outline, cover.triangles.data());
  for (Triangle& t : cover.triangles) t = {rim.outline[t.x], rim.outline[t.y], rim.outline[t.z]};
  std::erase_if(cover.triangles, repeatsVertex);
}

/// Zips two loops together, by the shorter diagonal at each step.
void spanAsBand(const Rim& rim, Cover& cover) {
  const auto gap = [&](Index a, Index b) { return squaredLength(cover.points[a] - cover.points[b]); };
  const Index first = rim.firstLoop, last = rim.size() - 1;
  Index a = 0, b = first;
  for (Index other = first; other <= last; ++other) b = gap(a, other) < gap(a, b) ? other : b;
  for (size_t leftOfA = first, leftOfB = rim.size() - first; leftOfA + leftOfB > 0;) {
    const Index nextA = rim.next[a], beforeB = b == first ? last : b - 1;
    if (leftOfB == 0 || (leftOfA > 0 && gap(nextA, b) <= gap(a, beforeB))) {
      cover.triangles.push_back({a, nextA, b});
      a = nextA, --leftOfA;
    } else {
      cover.triangles.push_back({beforeB, b, a});
      b = beforeB, --leftOfB;
    }
  }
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
      return a < count && b < count && rim.next[a] != b && chords.has(rim.edges[a].from, rim.edges[b].from);
    };
    return repeats(t.x, t.y) || repeats(t.y, t.z) || repeats(t.z, t.x);
  });
}

enum class Span { inPlane, searched, band, fromMiddle };
enum class Finish { none, film, plate };

struct Recipe {
  Span span;
  Finish finish;
};

/// A thin plate leaves the rim as its faces arrive. That mends a hole in a smooth surface, but on a base that
/// was cut off it raises a dome: where the rim is nearly flat, or its faces stand steeply on its plane.
bool suitsPlate(const Rim& rim) {
  /// The noise of a scanner stays below this, and the ragged rim of a hole in a curved surface is above it.
  constexpr double kNearlyFlat = 0.005;
  /// The cosine of 60°.
  constexpr double kSteep = 0.5;
  double slope = 0;
  for (const RimEdge& edge : std::span(rim.edges).first(rim.firstLoop))
    slope += dot(edge.faceNormal(), normalized(rim.normal)) * length(edge.end - edge.start) / rim.perimeter;
  return rim.unevenness > kNearlyFlat && slope > kSteep && !rim.isGap();
}

/// From the best-looking to the plainest.
std::vector<Recipe> recipesFor(const Rim& rim, Fill fill) {
  using enum Span;
  using enum Finish;
  const bool smooth = fill == Fill::smooth || (fill == Fill::automatic && suitsPlate(rim));
  // A rim of so few edges is a modeller's, who wants no new vertices.
  const bool plain = !smooth && (rim.isFlat() || rim.size() <= 32);
  const Finish best = smooth ? plate : plain ? none : film, other = best == film ? none : film;
  if (rim.isGap()) return {{band, smooth ? plate : none}, {band, film}};
  if (rim.loops == 2) return {{inPlane, best}, {band, best}, {inPlane, other}, {band, none}};
  if (rim.loops > 2) return {{inPlane, best}, {inPlane, other}, {inPlane, none}};
  const Span first = rim.size() <= kLongestSearched && !rim.isFlat() ? searched : inPlane;
  const Span second = first == searched ? inPlane : searched;
  if (smooth) {
    return {{first, plate},  {second, plate},     {first, film},     {searched, none},
            {inPlane, none}, {fromMiddle, plate}, {fromMiddle, none}};
  }
  // Where all that is flat crosses something, a bulge may not.
  const Finish bulge = fill == Fill::flat ? film : plate;
  return {{first, best},  {second, best},      {first, other},    {second, other},
          {first, bulge}, {fromMiddle, bulge}, {fromMiddle, none}};
}

}  // namespace

std::optional<Cover> coverFor(const Job& job, const Rim& rim, const Chords& chords, Fill fill, int attempt) {
  const std::vector<Recipe> recipes = recipesFor(rim, fill);
  if (attempt >= std::ssize(recipes)) return {};
  const Recipe recipe = recipes[attempt];
  Cover cover;
  for (const RimEdge& edge : rim.edges) cover.points.push_back(edge.start);
  if (recipe.span == Span::inPlane) spanInPlane(job, rim, cover);
  if (recipe.span == Span::fromMiddle) spanFromMiddle(cover);
  if (recipe.span == Span::band) spanAsBand(rim, cover);
  if (recipe.span == Span::searched) Spanner(job, rim, chords, cover).span(rim.outline);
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
