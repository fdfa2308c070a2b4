#include "mesh/ear_clipper.hpp"

#include <algorithm>
#include <utility>

namespace meshlens {
namespace {

/// A corner that turns by less lies on a straight side, up to the rounding of its file.
constexpr double kStraight = 1e-6;
constexpr size_t kLeafSize = 8, kLargestFan = 32;
/// Real outlines need about a hundred. Past this the search is given up, which keeps the time near-linear.
constexpr int64_t kVisitsPerCorner = 4000;

double turn(Point2 a, Point2 b, Point2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }
double squaredDistance(Point2 a, Point2 b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

/// The most that any point of the box turns left of the line from a to b.
double furthestLeft(Point2 a, Point2 b, Point2 low, Point2 high) {
  return turn(a, b, {b.y > a.y ? low.x : high.x, b.x > a.x ? high.y : low.y});
}

/// A fan's boxes all overlap, which makes searches among its triangles quadratic. So a large outline loses
/// every other corner, again and again.
void cutConvex(size_t count, Triangle* triangles) {
  if (count <= kLargestFan) {
    for (Index i = 2; i < count; ++i) *triangles++ = {0, i - 1, i};
    return;
  }
  for (Index step = 1; 2 * size_t{step} < count; step *= 2) {
    for (size_t i = step; i < count; i += 2 * step) {
      const Index corner = i;
      *triangles++ = {corner - step, corner, i + step < count ? corner + step : 0};
    }
  }
}

}  // namespace

void EarClipper::cut(const Job& job, std::span<const Point2> outline, Triangle* triangles) {
  const auto count = static_cast<Index>(outline.size());
  points_ = outline;
  corners_.resize(count);
  for (Index i = 0; i < count; ++i)
    corners_[i] = {i ? i - 1 : count - 1, i + 1 < count ? i + 1 : 0, 0, false};
  if (isStrictlyConvex()) return cutConvex(count, triangles);

  reflex_.clear();
  candidates_ = {};
  visitsLeft_ = kVisitsPerCorner * count;
  for (Index i = 0; i < count; ++i) {
    if (sineAt(i) <= kStraight) reflex_.push_back(i);
    propose(i);
  }
  buildTree(1, 0, reflex_.size());

  for (Index left = count; left > 2;) {
    Candidate candidate = candidates_.top();
    candidates_.pop();
    Corner& corner = corners_[candidate.corner];
    if (corner.clipped || corner.version != candidate.version) continue;
    if (!deserves(candidate.corner, candidate.grade)) {
      candidate.grade = static_cast<Grade>(static_cast<int>(candidate.grade) + 1);
      candidates_.push(candidate);
      continue;
    }
    *triangles++ = {corner.previous, candidate.corner, corner.next};
    corner.clipped = true;
    corners_[corner.previous].next = corner.next;
    corners_[corner.next].previous = corner.previous;
    propose(corner.previous);
    propose(corner.next);
    if (--left % 4096 == 0) job.throwIfCancelled();
  }
}

bool EarClipper::isStrictlyConvex() const {
  for (Index i = 0; i < points_.size(); ++i) {
    if (sineAt(i) <= kStraight) return false;
    // An outline with a loop in it also turns left everywhere.
    if (i >= 2 && turn(points_[0], points_[i - 1], points_[i]) <= 0) return false;
  }
  return true;
}

double EarClipper::sineAt(Index corner) const {
  const Point2 a = points_[corners_[corner].previous], b = points_[corner],
               c = points_[corners_[corner].next];
  const double lengths = std::sqrt(squaredDistance(a, b)) * std::sqrt(squaredDistance(b, c));
  return lengths > 0 ? turn(a, b, c) / lengths : 0;
}

/// Of a corner whose neighbours coincide: whether it lies inside the outline, and is not the tip of a spike.
bool EarClipper::endsSlit(Index corner) {
  // Follows both sides for as long as they run together.
  Index previous = corners_[corner].previous, next = corners_[corner].next;
  Point2 tip = points_[corner];
  for (; points_[corners_[previous].previous] == points_[corners_[next].next]; next = corners_[next].next) {
    if (--visitsLeft_ < 0 || previous == next || corners_[next].next == previous) return false;
    tip = points_[std::exchange(previous, corners_[previous].previous)];
  }
  const Point2 before = points_[corners_[previous].previous], foot = points_[previous],
               after = points_[corners_[next].next];
  const bool leftOfFirst = turn(before, foot, tip) > 0, leftOfSecond = turn(foot, after, tip) > 0;
  return turn(before, foot, after) > 0 ? leftOfFirst && leftOfSecond : leftOfFirst || leftOfSecond;
}

void EarClipper::propose(Index corner) {
  const Point2 a = points_[corners_[corner].previous], b = points_[corner],
               c = points_[corners_[corner].next];
  const Grade grade = a == b || b == c || (c == a && !endsSlit(corner)) ? Grade::repeated : Grade::ear;
  candidates_.push({grade, squaredDistance(a, c), corner, ++corners_[corner].version});
}

bool EarClipper::deserves(Index corner, Grade grade) {
  if (grade == Grade::repeated || grade == Grade::any) return true;
  const double sine = sineAt(corner);
  if (sine < 0 || (grade == Grade::ear && sine <= kStraight)) return false;
  if (grade == Grade::convex || sine == 0 || visitsLeft_ < 0) return true;
  const Point2 a = points_[corners_[corner].previous], c = points_[corners_[corner].next];
  const double slack = grade == Grade::ear ? kStraight * squaredDistance(a, c) : 0;
  return !isSpoiled({a, points_[corner], c, slack}, 1, 0, reflex_.size());
}

void EarClipper::buildTree(size_t node, size_t begin, size_t end) {
  Point2 low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};
  for (size_t i = begin; i < end; ++i) {
    const Point2 point = points_[reflex_[i]];
    low = {min(low.x, point.x), min(low.y, point.y)};
    high = {max(high.x, point.x), max(high.y, point.y)};
  }
  if (nodes_.size() <= node) nodes_.resize(2 * node);
  nodes_[node] = {low, high};
  if (end - begin <= kLeafSize) return;

  const auto axis = high.x - low.x >= high.y - low.y ? &Point2::x : &Point2::y;
  const size_t middle = (begin + end) / 2;
  std::nth_element(reflex_.begin() + begin, reflex_.begin() + middle, reflex_.begin() + end,
                   [&](Index a, Index b) { return points_[a].*axis < points_[b].*axis; });
  buildTree(2 * node, begin, middle);
  buildTree(2 * node + 1, middle, end);
}

bool EarClipper::isSpoiled(const Ear& ear, size_t node, size_t begin, size_t end) {
  --visitsLeft_;
  const auto& [a, b, c, slack] = ear;
  const auto [low, high] = nodes_[node];
  if (begin == end || high.x < min(a.x, min(b.x, c.x)) || low.x > max(a.x, max(b.x, c.x)) ||
      high.y < min(a.y, min(b.y, c.y)) || low.y > max(a.y, max(b.y, c.y)) ||
      furthestLeft(a, b, low, high) < 0 || furthestLeft(b, c, low, high) < 0 ||
      furthestLeft(c, a, low, high) < -slack) {
    return false;
  }
  if (end - begin <= kLeafSize) {
    return std::any_of(reflex_.begin() + begin, reflex_.begin() + end,
                       [&](Index i) { return spoils(ear, i); });
  }
  const size_t middle = (begin + end) / 2;
  return isSpoiled(ear, 2 * node, begin, middle) || isSpoiled(ear, 2 * node + 1, middle, end);
}

bool EarClipper::spoils(const Ear& ear, Index corner) const {
  if (corners_[corner].clipped) return false;
  const auto& [a, b, c, slack] = ear;
  const Point2 point = points_[corner];
  // Where the outline comes back to a corner of the ear, it matters whether one of its sides leads inside.
  const auto leadsInside = [&](Point2 before, Point2 after) {
    const auto inside = [&](Index other) {
      return turn(before, point, points_[other]) > 0 && turn(point, after, points_[other]) > 0;
    };
    return inside(corners_[corner].previous) || inside(corners_[corner].next);
  };
  if (point == a) return leadsInside(c, b);
  if (point == b) return leadsInside(a, c);
  if (point == c) return leadsInside(b, a);
  return turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= -slack;
}

}  // namespace meshlens
