#include "ops/simplify/atlas.hpp"

#include <bit>

namespace meshlens::ML_BACKEND {

std::optional<Atlas> Atlas::of(Exec& exec, const Surface& surface, double texels) {
  const size_t count = surface.triangles.size(), cells = divideUp(count, 2);
  const double leastTexels = 1.0 * cells * kLeastSide * kLeastSide;
  if (leastTexels > kMostSize * kMostSize) return std::nullopt;
  // About as many texels as the original had, and enough that not every cell need be the smallest.
  Index size = 64;
  while (size < kMostSize && (2.0 * size * size < texels || size * size < 4 * leastTexels)) size *= 2;

  // The corner opposite the longest side takes the right angle, and the longer leg sets the size.
  Buffer<uint32_t> keys(count);
  Buffer<Index> order(count);
  exec.forEach(count, [=] ML_DEVICE(size_t t) {
    const auto [a, b, c] = surface.corners(t);
    const Vec3f opposite{length(c - b), length(a - c), length(b - a)};
    const int corner = largestAxis(opposite);
    keys[t] = ~orderedBits(max(opposite[nextCorner(corner)], opposite[previousCorner(corner)]));
    order[t] = 3 * t + corner;
  });
  exec.sortPairs(keys, order);
  const Array<uint32_t> legs = exec.download(keys);

  const Array<Index> starts(cells + 1, 0);
  const auto fitsAt = [&](double texelsPerUnit) {
    for (size_t cell = 0; cell < cells; ++cell) {
      const double wanted = fromOrderedBits(~legs[2 * cell]) * texelsPerUnit;
      const Index side = std::bit_floor(static_cast<Index>(clamp<double>(wanted, kLeastSide, size)));
      starts[cell + 1] = starts[cell] + side * side;
      if (starts[cell + 1] > size * size) return false;
    }
    return true;
  };
  // The highest density that fits, by bisection of its logarithm. One percent of it cannot be seen.
  double fitting = 1, tooDense = 0x1p40;
  while (tooDense > 1.01 * fitting) {
    const double middle = std::sqrt(fitting * tooDense);
    (fitsAt(middle) ? fitting : tooDense) = middle;
  }
  fitsAt(fitting);
  return Atlas{size, exec.upload(starts), exec.tabulate<Index>(2 * cells, [=] ML_DEVICE(size_t half) {
                 return half < count ? order[half] : kNone;
               })};
}

}  // namespace meshlens::ML_BACKEND
