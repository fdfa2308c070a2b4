// The lights of webview/scene/lighting.ts, number for number. A test in VS Code holds the two together.
#pragma once

#include "mesh/ramp.hpp"

namespace meshlens {

ML_SHARED inline Vec3f times(Vec3f a, Vec3f b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
ML_SHARED inline Vec3f blend(Vec3f a, Vec3f b, float share) { return a + (b - a) * share; }
ML_SHARED inline Vec3f grey(float level) { return {level, level, level}; }

/// From 0 to 1 on each channel.
ML_SHARED inline Vec3f raised(Vec3f color, float power) {
  const Vec3f within = lowest(highest(color, grey(0)), grey(1));
  return {std::pow(within.x, power), std::pow(within.y, power), std::pow(within.z, power)};
}

/// The colour is sRGB, and so is the result. The normal is in view space and faces the eye.
ML_SHARED inline Vec3f lit(Vec3f color, Vec3f normal, Vec3f toEye, float roughness, float metallic) {
  const Vec3f key = normalized(Vec3f{-0.48f, 0.66f, 0.58f}), fill = normalized(Vec3f{0.78f, -0.12f, 0.42f});
  const Vec3f albedo = raised(color, 2.2f);
  const float facing = clamp(dot(normal, toEye), 0.0f, 1.0f), gloss = 1 - roughness;
  const Vec3f light = blend({0.075f, 0.07f, 0.07f}, {0.17f, 0.18f, 0.2f}, 0.5f + 0.5f * normal.y) +
                      Vec3f{0.72f, 0.69f, 0.65f} * max(dot(normal, key), 0.0f) +
                      Vec3f{0.17f, 0.19f, 0.23f} * max(dot(normal, fill), 0.0f) + grey(0.2f * facing);
  const float highlight = std::pow(max(dot(normal, normalized(key + toEye)), 0.0f), 12 + 110 * gloss * gloss);
  const Vec3f shine = blend(grey(0.02f + 0.26f * gloss), albedo * 0.5f, metallic) * highlight;
  const float rim = 0.05f * (1 - facing) * (1 - facing) * (1 - facing);
  return raised(times(albedo, light) + shine + grey(rim), 1 / 2.2f);
}

/// A colour that has been multiplied by its alpha, as it must be for blending and averaging.
struct Light {
  Vec3f rgb{0, 0, 0};
  float alpha = 0;

  ML_SHARED static Light of(Color color) { return {color.rgb * color.alpha, color.alpha}; }
  ML_SHARED Light over(Light behind) const {
    return {rgb + behind.rgb * (1 - alpha), alpha + behind.alpha * (1 - alpha)};
  }
  ML_SHARED float differenceFrom(Light other) const {
    return max(largestComponent(absolute(rgb - other.rgb)), std::fabs(alpha - other.alpha));
  }
};

}  // namespace meshlens
