#pragma once

#include "core/triangle.hpp"
#include "core/value.hpp"

namespace meshlens {

/// A Highlight, as extension/protocol/operations/inspect.ts has it, filled in the file's coordinates.
class Highlight {
 public:
  static constexpr size_t kUsualLimit = 20'000;

  /// Takes `shown` of `total` elements.
  Highlight(size_t total, size_t limit) : total_(total), shown_(min(total, limit)) {}

  size_t shown() const { return shown_; }
  /// Which of the elements the i-th that is shown is.
  ML_SHARED static size_t sample(size_t i, size_t shown, size_t total) { return uint64_t{i} * total / shown; }
  size_t sample(size_t i) const { return sample(i, shown_, total_); }

  void addPoint(Vec3d point) { points_.push_back(point); }
  void addLine(Vec3d from, Vec3d to) { lines_.insert(lines_.end(), {from, to}); }
  void addTriangle(const Triangle3d& t) { triangles_.insert(triangles_.end(), {t.a, t.b, t.c}); }

  Value toValue() const {
    const std::vector<Vec3d>& any = !triangles_.empty() ? triangles_ : !lines_.empty() ? lines_ : points_;
    const Vec3d origin = any.empty() ? Vec3d{0, 0, 0} : any[0];
    const auto relative = [&](const std::vector<Vec3d>& points) {
      const Array<Vec3f> values(points.size());
      std::ranges::transform(points, values.begin(),
                             [&](Vec3d point) { return (point - origin).as<float>(); });
      return values;
    };
    return record({{"origin", origin},
                   {"triangles", relative(triangles_)},
                   {"lines", relative(lines_)},
                   {"points", relative(points_)},
                   {"complete", shown_ == total_}});
  }

 private:
  size_t total_, shown_;
  std::vector<Vec3d> triangles_, lines_, points_;
};

}  // namespace meshlens
