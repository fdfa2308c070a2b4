#pragma once

#include <array>
#include <string>

#include "core/array.hpp"

namespace meshlens {

/// An image as its file encodes it. Only the webview decodes it.
struct Texture {
  std::string name;
  std::string mimeType;
  Array<uint8_t> bytes;
};

struct Material {
  std::string name;
  /// sRGB and alpha, from 0 to 1. It multiplies the texture.
  std::array<float, 4> color{1, 1, 1, 1};
  float metallic = 0;
  float roughness = 1;
  /// An index into the mesh's textures, or kNone.
  Index colorTexture = kNone;
};

}  // namespace meshlens
