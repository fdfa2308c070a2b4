// Jacobson, Tosun, Sorkine and Zorin, "Mixed finite elements for variational surface modeling", 2010: the rim
// gives the plate its place and its slope.
#include <algorithm>

#include "mesh/mend/cover.hpp"

namespace meshlens {
namespace {

using Field = std::vector<Vec3d>;

/// The cotangent Laplacian, with each point's share of the area.
struct Laplacian {
  struct Spring {
    Index a, b;
    double weight;
  };
  std::vector<Spring> springs;
  std::vector<double> areas;

  explicit Laplacian(const Cover& cover) : areas(cover.points.size(), 1e-300) {
    std::vector<Spring> halves;
    for (const Triangle t : cover.triangles) {
      for (int k = 0; k < 3; ++k) {
        const Index a = t[nextCorner(k)], b = t[previousCorner(k)];
        const Vec3d u = cover.points[a] - cover.points[t[k]], v = cover.points[b] - cover.points[t[k]];
        const double twiceArea = max(length(cross(u, v)), 0.01 * length(u) * length(v) + 1e-300);
        halves.push_back({min(a, b), max(a, b), dot(u, v) / twiceArea / 2});
        areas[t[k]] += twiceArea / 6;
      }
    }
    std::ranges::sort(halves, {}, [](const Spring& spring) { return std::pair(spring.a, spring.b); });
    for (const Spring& half : halves) {
      if (springs.empty() || springs.back().a != half.a || springs.back().b != half.b)
        springs.push_back({half.a, half.b, 0});
      springs.back().weight += half.weight;
    }
    // Springs that only pull keep a film from folding.
    for (Spring& spring : springs) spring.weight = max(spring.weight, 1e-3);
  }

  /// Positive semi-definite.
  Field operator()(const Field& x) const {
    Field result(x.size(), {0, 0, 0});
    for (const auto [a, b, weight] : springs) {
      const Vec3d stretch = (x[a] - x[b]) * weight;
      result[a] += stretch, result[b] -= stretch;
    }
    return result;
  }

  Field perArea(Field x) const {
    for (size_t i = 0; i < x.size(); ++i) x[i] = x[i] / areas[i];
    return x;
  }

  /// Of this matrix, or with `squared` of the plate's.
  std::vector<double> diagonal(bool squared) const {
    std::vector<double> own(areas.size(), 0), others(areas.size(), 0);
    for (const auto [a, b, weight] : springs) {
      own[a] += weight, own[b] += weight;
      others[a] += weight * weight / areas[b], others[b] += weight * weight / areas[a];
    }
    for (size_t i = 0; squared && i < own.size(); ++i) own[i] = own[i] * own[i] / areas[i] + others[i];
    return own;
  }
};

/// Conjugate gradients with Jacobi's preconditioner: takes `gradient` to zero by moving the points from
/// `first` on. `matrix` gives the gradient's change for a move.
template <class Matrix>
void minimise(const Job& job, Field& x, size_t first, Field gradient, const Matrix& matrix,
              const std::vector<double>& diagonal) {
  constexpr int kMostSteps = 1500;
  Field direction(x.size(), {0, 0, 0});
  double initial = 0, previous = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    job.throwIfCancelled();
    double residual = 0, curvature = 0;
    for (size_t i = first; i < x.size(); ++i) residual += squaredLength(gradient[i]) / diagonal[i];
    if (step == 0) initial = previous = residual;
    if (!(residual > 1e-10 * initial)) return;
    for (size_t i = first; i < x.size(); ++i)
      direction[i] = direction[i] * (residual / previous) - gradient[i] / diagonal[i];
    const Field change = matrix(direction);
    for (size_t i = first; i < x.size(); ++i) curvature += dot(direction[i], change[i]);
    if (!(curvature > 0) || !std::isfinite(residual / curvature)) return;
    for (size_t i = first; i < x.size(); ++i) {
      x[i] += direction[i] * (residual / curvature);
      gradient[i] += change[i] * (residual / curvature);
    }
    previous = residual;
  }
}

}  // namespace

void fair(const Job& job, const Rim& rim, Cover& cover, bool smooth) {
  const size_t count = rim.size();
  if (cover.points.size() == count) return;
  const Laplacian laplacian(cover);
  Field bend = laplacian(cover.points);
  if (!smooth) return minimise(job, cover.points, count, bend, laplacian, laplacian.diagonal(false));

  for (size_t i = 0; i < count; ++i) {
    const Vec3d onward = rim.edges[i].onward() / 2.0;
    bend[i] -= onward, bend[rim.next[i]] -= onward;
  }
  const auto plate = [&](const Field& x) { return laplacian(laplacian.perArea(laplacian(x))); };
  minimise(job, cover.points, count, laplacian(laplacian.perArea(bend)), plate, laplacian.diagonal(true));
}

}  // namespace meshlens
