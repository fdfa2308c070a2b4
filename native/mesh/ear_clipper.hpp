// Ear clipping (Meisters 1975), shortest diagonal first, with the corners that can spoil an ear in a k-d
// tree.
#pragma once

#include <compare>
#include <queue>
#include <span>
#include <vector>

#include "core/job.hpp"
#include "core/vec.hpp"

namespace meshlens {

struct Point2 {
  double x, y;
  bool operator==(const Point2&) const = default;
};

/// Keeps its memory from one polygon to the next.
class EarClipper {
 public:
  /// Cuts a counter-clockwise outline into exactly n − 2 triangles of its corners. They tile it if it does
  /// not cross itself; it may touch itself.
  void cut(const Job& job, std::span<const Point2> outline, Triangle* triangles);

 private:
  /// In the order of preference. The last two are needed only by an outline that crosses itself.
  enum class Grade { repeated, ear, sliver, convex, any };

  struct Candidate {
    Grade grade;
    double diagonal;
    Index corner, version;
    auto operator<=>(const Candidate&) const = default;
  };
  struct Corner {
    Index previous, next, version;
    bool clipped;
  };
  struct Node {
    Point2 low, high;
  };
  struct Ear {
    Point2 a, b, c;
    /// How far past the diagonal a corner still spoils the ear, as twice an area.
    double slack;
  };

  bool isStrictlyConvex() const;
  double sineAt(Index corner) const;
  bool endsSlit(Index corner);
  void propose(Index corner);
  bool deserves(Index corner, Grade grade);
  void buildTree(size_t node, size_t begin, size_t end);
  bool isSpoiled(const Ear& ear, size_t node, size_t begin, size_t end);
  bool spoils(const Ear& ear, Index corner) const;

  std::span<const Point2> points_;
  std::vector<Corner> corners_;
  std::vector<Index> reflex_;
  std::vector<Node> nodes_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;
  int64_t visitsLeft_ = 0;
};

}  // namespace meshlens
