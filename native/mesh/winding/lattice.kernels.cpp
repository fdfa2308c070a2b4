#include "mesh/winding/lattice.hpp"

#include "mesh/winding/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Writes the coordinates into `at`, and returns the Axis that still lacks them.
Axis spaceOut(const Array<float>& at, double low, double high, double origin, double scale) {
  const size_t cells = at.size();
  for (size_t i = 0; i < cells; ++i) {
    const double centre = low + (high - low) * ((i + 0.5) / cells);
    at[i] = snapped(clamp<double>((centre - origin) * scale, -kFarthestQuery, kFarthestQuery));
  }
  const float span = at[cells - 1] - at[0];
  Axis axis{{}, at[0], span > 0 ? (cells - 1) / span : 0, 0};
  for (size_t i = 0; i < cells; ++i) axis.slack = max(axis.slack, std::fabs(axis.placeOf(at[i]) - i));
  axis.slack *= 1 + 0x1p-20f;
  return axis;
}

}  // namespace

Axis Axis::of(Exec& exec, double low, double high, size_t cells, double origin, double scale) {
  const Array<float> at(cells);
  Axis axis = spaceOut(at, low, high, origin, scale);
  axis.at = exec.upload(at);
  return axis;
}

Lattice Lattice::grid(Exec& exec, const Frame& frame, Box3d bounds, Vec3<uint64_t> size) {
  // One upload for all three, since each takes a thirtieth of a GPU's time for a whole grid.
  const Array<float> at(size.x + size.y + size.z);
  const Vec3<uint64_t> starts{0, size.x, size.x + size.y};
  Axis axes[3];
  for (int k = 0; k < 3; ++k)
    axes[k] =
        spaceOut(at.slice(starts[k], size[k]), bounds.low[k], bounds.high[k], frame.origin[k], frame.scale);
  const Buffer<float> uploaded = exec.upload(at);
  for (int k = 0; k < 3; ++k) axes[k].at = uploaded.slice(starts[k], size[k]);
  return {axes[0], axes[1], axes[2]};
}

Lattice Lattice::plane(Exec& exec, const Frame& frame, Vec3d corner, Vec3d u, Vec3d v, size_t width,
                       size_t height) {
  const Vec3d z = normalized(u), x = normalized(cross(v, u)), y = cross(z, x);
  const Vec3d start = (corner - frame.origin) * frame.scale;
  const auto axis = [&](Vec3d direction, double span, size_t cells) {
    return Axis::of(exec, dot(start, direction), dot(start, direction) + span * frame.scale, cells);
  };
  return {axis(x, 0, 1), axis(y, length(v), height), axis(z, length(u), width),
          Rotation{x.as<float>(), y.as<float>(), z.as<float>()}, true};
}

}  // namespace meshlens::ML_BACKEND
