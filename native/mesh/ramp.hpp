// A colour scale, as `rampOf` in extension/protocol/color-scale.ts samples it. Native code defines no
// colours.
#pragma once

#include "mesh/mesh.hpp"

namespace meshlens {

/// sRGB and alpha, from 0 to 1.
struct Color {
  Vec3f rgb;
  float alpha;

  static Color of(const Value& value) {
    const Value::List channels = value.items();
    const auto at = [&](int k) { return static_cast<float>(channels.at(k).number()); };
    return {{at(0), at(1), at(2)}, at(3)};
  }
};

struct Ramp {
  double low, high;
  Array<Color> colors;
  /// For NaN.
  Color missing;

  static Ramp of(const Value& value) {
    return {value["min"].number(), value["max"].number(), value["colors"].array<float>().as<Color>(),
            Color::of(value["missing"])};
  }

  Color operator()(double value) const {
    if (std::isnan(value)) return missing;
    return colors[clamp((value - low) / (high - low) * colors.size(), 0.0, colors.size() - 1.0)];
  }
};

/// The "color" attribute that shows `values`.
template <class T>
Attribute colorAttribute(const Array<T>& values, Domain domain, const Ramp& ramp) {
  const Array<Color> colors(values.size());
  std::ranges::transform(values, colors.begin(), ramp);
  return {"color", domain, 4, colors.as<float>(), ScalarType::uint8};
}

}  // namespace meshlens
