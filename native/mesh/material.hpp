#pragma once

#include <array>
#include <string>

#include "core/array.hpp"

namespace meshlens {

enum class Wrap { repeat, clamp, mirror };

/// An image as its file encodes it. Only the webview decodes it.
struct Texture {
  std::string name;
  std::string mimeType;
  Array<uint8_t> bytes;
  Wrap wrapU = Wrap::repeat;
  Wrap wrapV = Wrap::repeat;
  /// Magnified without blending, as palettes and pixel art need.
  bool nearest = false;
};

/// What a material does with alpha: nothing, cut out below `alphaCutoff`, or blend.
enum class AlphaMode { opaque, mask, blend };

/// glTF's metallic-roughness model, which holds what the other formats have.
struct Material {
  std::string name;
  /// sRGB and alpha, from 0 to 1. It multiplies the texture.
  std::array<float, 4> color{1, 1, 1, 1};
  float metallic = 0;
  float roughness = 1;
  /// sRGB.
  std::array<float, 3> emissive{0, 0, 0};
  AlphaMode alphaMode = AlphaMode::opaque;
  float alphaCutoff = 0.5f;
  bool doubleSided = false;
  bool unlit = false;

  /// Indices into the mesh's textures, or kNone. All are placed by the "uv" attribute.
  Index colorTexture = kNone;
  Index normalTexture = kNone;
  Index metallicRoughnessTexture = kNone;
  Index occlusionTexture = kNone;
  Index emissiveTexture = kNone;
};

}  // namespace meshlens
