#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/job.hpp"
#include "core/vec.hpp"

namespace meshlens {

/// Symmetric, with both halves stored, row by row. A column appears at most once in a row.
struct SparseMatrix {
  struct Entry {
    Index column;
    double value;
  };
  std::vector<Entry> entries;
  /// Where each row starts, and then their total.
  std::vector<size_t> starts{0};

  size_t size() const { return starts.size() - 1; }
  std::span<const Entry> operator[](size_t row) const {
    return std::span(entries).subspan(starts[row], starts[row + 1] - starts[row]);
  }
};

/// The x for which matrix × x = right, or nothing where the matrix is not positive definite. `places` has a
/// point for each row, such that rows which share an entry lie near each other.
std::optional<std::vector<Vec3d>> solve(const Job& job, const SparseMatrix& matrix,
                                        std::span<const Vec3d> places, std::span<const Vec3d> right);

}  // namespace meshlens
