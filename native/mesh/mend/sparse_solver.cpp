// Cholesky's factorisation as L D Lᵀ, a row at a time (Liu, "The role of elimination trees in sparse
// factorization", 1990), in the order of a nested dissection (George 1973). A cover's triangles grow away
// from its rim, so a cut across it is short, and the work is close to linear.
#include "mesh/mend/sparse_solver.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/box.hpp"

namespace meshlens {
namespace {

/// Puts two halves of the rows first, and then the rows that alone connect them.
class Dissector {
 public:
  Dissector(const SparseMatrix& matrix, std::span<const Vec3d> places)
      : matrix_(matrix), places_(places), marks_(matrix.size(), kNone) {}

  void arrange(std::span<Index> rows) {
    /// So few are nearly all connected, whatever their order.
    constexpr size_t kFew = 8;
    // Sorted, so that the order does not depend on the library's way of finding a median.
    if (rows.size() <= kFew) return void(std::ranges::sort(rows));
    Box3d box = Box3d::empty();
    for (const Index row : rows) box = box.merged(Box3d::around(places_[row]));
    const int axis = largestAxis(box.size());
    const size_t half = rows.size() / 2;
    std::ranges::nth_element(rows, rows.begin() + half, {},
                             [&](Index row) { return std::pair(places_[row][axis], row); });
    const Index mark = cuts_++;
    for (const Index row : rows.first(half)) marks_[row] = mark;
    const auto between = std::ranges::partition(rows.subspan(half), [&](Index row) {
      return std::ranges::none_of(matrix_[row],
                                  [&](const auto& entry) { return marks_[entry.column] == mark; });
    });
    std::ranges::sort(between);
    arrange(rows.first(half));
    arrange(rows.subspan(half, rows.size() - half - between.size()));
  }

 private:
  const SparseMatrix& matrix_;
  std::span<const Vec3d> places_;
  std::vector<Index> marks_;
  Index cuts_ = 0;
};

/// Of the matrix with its rows and columns in a given order.
class Factors {
 public:
  Factors(const Job& job, const SparseMatrix& matrix, std::span<const Index> order)
      : job_(job),
        matrix_(matrix),
        order_(order),
        rank_(order.size()),
        parents_(order.size(), kNone),
        starts_(order.size() + 1, 0),
        diagonal_(order.size()) {
    for (Index k = 0; k < order.size(); ++k) rank_[order[k]] = k;
    planColumns();
  }

  /// False where a pivot is not positive.
  bool compute() {
    const size_t count = order_.size();
    std::vector<size_t> ends(starts_.begin(), starts_.end() - 1);
    std::vector<double> row(count, 0);
    std::vector<Index> seenIn(count, kNone), reached;
    for (Index k = 0; k < count; ++k) {
      job_.throwIfCancelled();
      // The row's columns are the paths up the tree from its entries. Each comes after its parent here.
      reached.clear();
      seenIn[k] = k;
      for (const auto [column, value] : matrix_[order_[k]]) {
        if (rank_[column] > k) continue;
        row[rank_[column]] = value;
        const size_t known = reached.size();
        for (Index j = rank_[column]; seenIn[j] != k; j = parents_[j]) seenIn[j] = k, reached.push_back(j);
        std::reverse(reached.begin() + known, reached.end());
      }
      double pivot = std::exchange(row[k], 0);
      for (size_t i = reached.size(); i-- > 0;) {
        const Index j = reached[i];
        const double value = std::exchange(row[j], 0), factor = value / diagonal_[j];
        for (size_t at = starts_[j]; at < ends[j]; ++at) row[rows_[at]] -= values_[at] * value;
        pivot -= factor * value;
        rows_[ends[j]] = k;
        values_[ends[j]++] = factor;
      }
      if (!(pivot > 0 && std::isfinite(pivot))) return false;
      diagonal_[k] = pivot;
    }
    return true;
  }

  std::vector<Vec3d> solve(std::span<const Vec3d> right) const {
    std::vector<Vec3d> x, result(right.size());
    for (const Index row : order_) x.push_back(right[row]);
    for (size_t j = 0; j < x.size(); ++j) {
      for (size_t at = starts_[j]; at < starts_[j + 1]; ++at) x[rows_[at]] -= x[j] * values_[at];
    }
    for (size_t j = x.size(); j-- > 0;) {
      x[j] = x[j] / diagonal_[j];
      for (size_t at = starts_[j]; at < starts_[j + 1]; ++at) x[j] -= x[rows_[at]] * values_[at];
      result[order_[j]] = x[j];
    }
    return result;
  }

 private:
  /// Finds the elimination tree, and makes room for each column of L.
  void planColumns() {
    std::vector<Index> seenIn(order_.size(), kNone);
    for (Index k = 0; k < order_.size(); ++k) {
      job_.throwIfCancelled();
      for (const auto& entry : matrix_[order_[k]]) {
        for (Index j = rank_[entry.column]; j < k && seenIn[j] != k; j = parents_[j]) {
          if (parents_[j] == kNone) parents_[j] = k;
          seenIn[j] = k;
          ++starts_[j + 1];
        }
      }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.resize(starts_.back());
    values_.resize(starts_.back());
  }

  const Job& job_;
  const SparseMatrix& matrix_;
  std::span<const Index> order_;
  std::vector<Index> rank_, parents_;
  /// L below its diagonal, column by column.
  std::vector<size_t> starts_;
  std::vector<Index> rows_;
  std::vector<double> values_, diagonal_;
};

}  // namespace

std::optional<std::vector<Vec3d>> solve(const Job& job, const SparseMatrix& matrix,
                                        std::span<const Vec3d> places, std::span<const Vec3d> right) {
  std::vector<Index> order(matrix.size());
  std::iota(order.begin(), order.end(), 0);
  Dissector(matrix, places).arrange(order);
  Factors factors(job, matrix, order);
  if (!factors.compute()) return {};
  return factors.solve(right);
}

}  // namespace meshlens
