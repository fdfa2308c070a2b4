#include "mesh/winding/lattice.hpp"

#include "mesh/winding/ray.hpp"

namespace meshlens::ML_BACKEND {

Axis Axis::of(Exec& exec, double low, double high, size_t cells, double origin, double scale) {
  const Array<float> at(cells);
  for (size_t i = 0; i < cells; ++i) {
    const double centre = low + (high - low) * ((i + 0.5) / cells);
    at[i] = snapped(clamp<double>((centre - origin) * scale, -kFarthestQuery, kFarthestQuery));
  }
  const float span = at[cells - 1] - at[0];
  return {exec.upload(at), at[0], span > 0 ? (cells - 1) / span : 0};
}

Lattice Lattice::grid(Exec& exec, const Frame& frame, Box3d bounds, Vec3<uint64_t> size) {
  const auto axis = [&](int k) {
    return Axis::of(exec, bounds.low[k], bounds.high[k], size[k], frame.origin[k], frame.scale);
  };
  return {axis(0), axis(1), axis(2)};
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
