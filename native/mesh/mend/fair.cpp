// Jacobson, Tosun, Sorkine and Zorin, "Mixed finite elements for variational surface modeling", 2010: the rim
// gives the plate its place and its slope.
#include <algorithm>
#include <numeric>

#include "mesh/mend/cover.hpp"
#include "mesh/mend/sparse_solver.hpp"

namespace meshlens {
namespace {

using Field = std::vector<Vec3d>;

/// Builds a matrix row by row, from terms that may fall on the same column.
class RowAdder {
 public:
  explicit RowAdder(size_t columns) : placeOf_(columns, SIZE_MAX) {}

  void add(Index column, double value) {
    size_t& place = placeOf_[column];
    if (place == SIZE_MAX || place < matrix.starts.back()) {
      place = matrix.entries.size();
      matrix.entries.push_back({column, 0});
    }
    matrix.entries[place].value += value;
  }
  /// The entries so far, in the order in which their columns first came.
  std::span<SparseMatrix::Entry> row() { return std::span(matrix.entries).subspan(matrix.starts.back()); }
  void endRow() { matrix.starts.push_back(matrix.entries.size()); }

  SparseMatrix matrix;

 private:
  std::vector<size_t> placeOf_;
};

/// The cotangent Laplacian, which is positive semi-definite, with each point's share of the area.
struct Laplacian {
  SparseMatrix matrix;
  std::vector<double> areas;

  explicit Laplacian(const Cover& cover) : areas(cover.points.size(), 1e-300) {
    const size_t count = cover.points.size();
    std::vector<size_t> ends(count + 1, 0);
    for (const Triangle t : cover.triangles) ends[t.x + 1] += 2, ends[t.y + 1] += 2, ends[t.z + 1] += 2;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    // Each triangle's half of the spring along each of its sides, listed at both ends.
    std::vector<SparseMatrix::Entry> halves(ends.back());
    for (const Triangle t : cover.triangles) {
      for (int k = 0; k < 3; ++k) {
        const Index a = t[nextCorner(k)], b = t[previousCorner(k)];
        const Vec3d u = cover.points[a] - cover.points[t[k]], v = cover.points[b] - cover.points[t[k]];
        const double twiceArea = max(length(cross(u, v)), 0.01 * length(u) * length(v) + 1e-300);
        halves[ends[a]++] = {b, -dot(u, v) / twiceArea / 2};
        halves[ends[b]++] = {a, -dot(u, v) / twiceArea / 2};
        areas[t[k]] += twiceArea / 6;
      }
    }
    RowAdder adder(count);
    for (size_t point = 0, at = 0; point < count; ++point) {
      for (; at < ends[point]; ++at) adder.add(halves[at].column, halves[at].value);
      double total = 0;
      // Springs that only pull keep a film from folding.
      for (auto& spring : adder.row()) total -= spring.value = min(spring.value, -1e-3);
      adder.add(point, total);
      adder.endRow();
    }
    matrix = std::move(adder.matrix);
  }

  Field operator()(const Field& x) const {
    Field result(x.size(), {0, 0, 0});
    for (size_t i = 0; i < x.size(); ++i) {
      for (const auto [column, value] : matrix[i]) result[i] += (x[column] - x[i]) * value;
    }
    return result;
  }

  /// Among the points from `first` on: this matrix, or with `squared` the plate's.
  SparseMatrix inner(Index first, bool squared) const {
    RowAdder adder(areas.size() - first);
    for (size_t point = first; point < areas.size(); ++point) {
      for (const auto [near, value] : matrix[point]) {
        if (!squared) {
          if (near >= first) adder.add(near - first, value);
          continue;
        }
        for (const auto [far, onward] : matrix[near]) {
          if (far >= first) adder.add(far - first, value * onward / areas[near]);
        }
      }
      adder.endRow();
    }
    return std::move(adder.matrix);
  }
};

}  // namespace

void fair(const Job& job, const Rim& rim, Cover& cover, bool smooth) {
  const size_t count = rim.size();
  if (cover.points.size() == count) return;
  const Laplacian laplacian(cover);
  Field gradient = laplacian(cover.points);
  if (smooth) {
    for (size_t i = 0; i < count; ++i) {
      const Vec3d onward = rim.edges[i].onward() / 2.0;
      gradient[i] -= onward, gradient[rim.next[i]] -= onward;
    }
    for (size_t i = 0; i < gradient.size(); ++i) gradient[i] = gradient[i] / laplacian.areas[i];
    gradient = laplacian(gradient);
  }
  const std::span inner = std::span(cover.points).subspan(count);
  const auto excess = solve(job, laplacian.inner(count, smooth), inner, std::span(gradient).subspan(count));
  // A cover with no area has no best shape, and stays as it is.
  if (!excess || !std::ranges::all_of(*excess, [](Vec3d move) { return std::isfinite(squaredLength(move)); }))
    return;
  for (size_t i = 0; i < inner.size(); ++i) inner[i] -= (*excess)[i];
}

}  // namespace meshlens
