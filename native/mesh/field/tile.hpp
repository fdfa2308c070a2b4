// One tile, and the coordinates that it lies in. tiles.hpp defines the terms.
#pragma once

#include <array>

#include "core/triangle.hpp"

namespace meshlens {

/// u and v.
using TilePoint = std::array<float, 2>;

/// A triangle, as its two halves. Half 0 has its tip at the corner after the apex.
struct Halves {
  int apex;
  /// How far along the longest side the altitude stands, from 0 to 1.
  double foot;
  Vec3d tips[2], footPoint, altitude;

  /// The triangle must have some area.
  static Halves of(const Triangle3d& p) {
    const int apex =
        largestAxis(Vec3d{squaredLength(p.c - p.b), squaredLength(p.a - p.c), squaredLength(p.b - p.a)});
    const Vec3d from = p[nextCorner(apex)], to = p[previousCorner(apex)];
    const double foot = dot(p[apex] - from, to - from) / squaredLength(to - from);
    const Vec3d footPoint = from + (to - from) * foot;
    return {apex, foot, {from, to}, footPoint, p[apex] - footPoint};
  }

  Vec3d pointAt(int half, TilePoint at) const {
    return tips[half] + (footPoint - tips[half] + altitude * at[1]) * at[0];
  }
  double lengthOf(int half) const { return length(footPoint - tips[half]); }

  std::pair<int, TilePoint> locate(Vec3d point) const {
    const double along = dot(point - tips[0], tips[1] - tips[0]) / squaredLength(tips[1] - tips[0]);
    const int half = along >= foot;
    const auto share = [](double part, double whole) -> float {
      return whole > 0 ? clamp(part / whole, 0.0, 1.0) : 1;
    };
    const float u = half == 0 ? share(along, foot) : share(1 - along, 1 - foot);
    return {half, {u, share(dot(point - footPoint, altitude), u * squaredLength(altitude))}};
  }
};

/// Judges values against each other by their own size, as a limit may be set anywhere in the range.
struct Mismatch {
  /// Added to that size, so that values near zero need not agree ever more closely.
  float floor;

  /// From 0 for equal to about 1 for unrelated, which a value and NaN are.
  float operator()(float a, float b) const {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) != std::isnan(b);
    return std::fabs(a - b) / (max(std::fabs(a), std::fabs(b)) + floor);
  }
};

struct Tile {
  TilePoint low, high;
  /// Three rows of constant v, each along u.
  std::array<float, 9> values;

  /// The index of a value, by its places along an axis and across it.
  static int slot(int axis, int along, int across) {
    return axis == 0 ? along + 3 * across : across + 3 * along;
  }

  float middle(int axis) const { return (low[axis] + high[axis]) / 2; }
  TilePoint pointOf(int slot) const {
    return {low[0] + (high[0] - low[0]) * (slot % 3) / 2, low[1] + (high[1] - low[1]) * (slot / 3) / 2};
  }

  /// How far its values are from straight lines along an axis.
  float bend(int axis, Mismatch mismatch) const {
    float worst = 0;
    for (int row = 0; row < 3; ++row) {
      const float first = values[slot(axis, 0, row)], mid = values[slot(axis, 1, row)],
                  last = values[slot(axis, 2, row)];
      const bool endsDiffer = std::isnan(first) != std::isnan(last);
      worst = max(worst, endsDiffer ? 1 : mismatch(mid, (first + last) / 2));
    }
    return worst;
  }

  /// The four values around a point, and what they give there.
  struct Around {
    std::array<float, 4> values;
    float blend;
  };

  Around around(TilePoint at) const {
    const float x = 2 * (at[0] - low[0]) / (high[0] - low[0]), y = 2 * (at[1] - low[1]) / (high[1] - low[1]);
    const int column = x >= 1, row = y >= 1;
    const float* four = &values[column + 3 * row];
    const float s = x - column, t = y - row;
    return {{four[0], four[1], four[3], four[4]},
            (four[0] * (1 - s) + four[1] * s) * (1 - t) + (four[3] * (1 - s) + four[4] * s) * t};
  }

  /// Its lower or upper half along an axis, whose middle values are still to be read.
  Tile halved(int axis, int upper) const {
    Tile half = *this;
    (upper ? half.low : half.high)[axis] = middle(axis);
    for (int row = 0; row < 3; ++row) {
      half.values[slot(axis, 0, row)] = values[slot(axis, upper, row)];
      half.values[slot(axis, 2, row)] = values[slot(axis, upper + 1, row)];
    }
    return half;
  }
};

}  // namespace meshlens
