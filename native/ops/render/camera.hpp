// The panel's camera (webview/scene/projection.ts), in a mesh's frame. View space has the target at its
// origin, z toward the eye, and the radius as its unit.
#pragma once

#include "mesh/frame.hpp"

namespace meshlens {

/// In pixels from the picture's top left corner.
struct PixelPoint {
  float x, y;
};

/// The ray through a point of the picture. Its direction is one unit of view space deep.
struct Sight {
  Vec3f origin, direction;

  ML_SHARED Vec3f at(float depth) const { return origin + direction * depth; }
};

struct Camera {
  Vec3f target, right, up, back;
  float radius;
  /// The z at which rays start.
  float eye;
  bool orthographic;
  int width, height;
  /// The height of the part of the picture that the target is in the middle of. The rest is the legend's.
  float stage;

  ML_SHARED float pixelsPerUnit() const { return min<float>(width, stage) / 2; }
  /// What is nearer to the eye is not drawn.
  ML_SHARED float nearest() const { return orthographic ? 0 : eye / 30; }
  ML_SHARED Vec3f turned(Vec3f vector) const {
    return {dot(vector, right), dot(vector, up), dot(vector, back)};
  }
  ML_SHARED Vec3f toView(Vec3f point) const { return turned(point - target) / radius; }

  ML_SHARED PixelPoint project(Vec3f view) const {
    const float scale = pixelsPerUnit() * (orthographic ? 1 : eye / (eye - view.z));
    return {width / 2.0f + view.x * scale, stage / 2 - view.y * scale};
  }

  ML_SHARED Sight through(PixelPoint pixel) const {
    const Vec3f aside = (right * (pixel.x - width / 2.0f) + up * (stage / 2 - pixel.y)) / pixelsPerUnit();
    if (orthographic) return {target + (back * eye + aside) * radius, -back * radius};
    return {target + back * (eye * radius), (aside / eye - back) * radius};
  }
};

}  // namespace meshlens
