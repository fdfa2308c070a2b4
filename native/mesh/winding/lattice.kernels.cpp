#include "mesh/winding/lattice.hpp"

#include "mesh/winding/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The centres of `cells` cells from `low` to `high`, as (value − origin) × scale.
struct Spacing {
  double low, high;
  uint64_t cells;
  double origin = 0, scale = 1;

  ML_SHARED float at(size_t i) const {
    const double centre = low + (high - low) * ((i + 0.5) / cells);
    return snapped(clamp<double>((centre - origin) * scale, -kFarthestQuery, kFarthestQuery));
  }

  Axis axisOver(const Buffer<float>& coordinates) const {
    const float span = at(cells - 1) - at(0);
    Axis axis{coordinates, at(0), span > 0 ? (cells - 1) / span : 0, 0};
    for (size_t i = 0; i < cells; ++i) axis.slack = max(axis.slack, std::fabs(axis.placeOf(at(i)) - i));
    axis.slack *= 1 + 0x1p-20f;
    return axis;
  }
};

Lattice latticeOf(Exec& exec, Spacing x, Spacing y, Spacing z) {
  // One launch for all three, since a GPU does a whole grid in the time of a few uploads.
  const Buffer<float> at = exec.tabulate<float>(x.cells + y.cells + z.cells, [=] ML_DEVICE(size_t i) {
    return i < x.cells ? x.at(i) : i < x.cells + y.cells ? y.at(i - x.cells) : z.at(i - x.cells - y.cells);
  });
  return {x.axisOver(at.slice(0, x.cells)), y.axisOver(at.slice(x.cells, y.cells)),
          z.axisOver(at.slice(x.cells + y.cells, z.cells))};
}

}  // namespace

Lattice Lattice::grid(Exec& exec, const Frame& frame, Box3d bounds, Vec3<uint64_t> size) {
  const auto along = [&](int k) {
    return Spacing{bounds.low[k], bounds.high[k], size[k], frame.origin[k], frame.scale};
  };
  return latticeOf(exec, along(0), along(1), along(2));
}

Lattice Lattice::plane(Exec& exec, const Frame& frame, Vec3d corner, Vec3d u, Vec3d v, size_t width,
                       size_t height) {
  const Vec3d z = normalized(u), x = normalized(cross(v, u)), y = cross(z, x);
  const Vec3d start = (corner - frame.origin) * frame.scale;
  const auto along = [&](Vec3d direction, double span, size_t cells) {
    return Spacing{dot(start, direction), dot(start, direction) + span * frame.scale, cells};
  };
  return latticeOf(exec, along(x, 0, 1), along(y, length(v), height), along(z, length(u), width))
      .turnedBy({x.as<float>(), y.as<float>(), z.as<float>()});
}

}  // namespace meshlens::ML_BACKEND
