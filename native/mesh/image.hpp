// Decoded textures on a back end.
#pragma once

#include "exec/exec.hpp"
#include "mesh/material.hpp"

namespace meshlens::ML_BACKEND {

/// Red, green, blue and alpha, from the low byte up.
using Texel = uint32_t;
inline constexpr Texel kWhite = 0xffffffffu;

/// Rows run from the top down. Without a width, it is white.
struct Image {
  const Texel* texels = nullptr;
  int width = 0, height = 0;
  Wrap wrapU, wrapV;
  bool nearest;

  ML_DEVICE static int wrapped(int at, int size, Wrap wrap) {
    if (wrap == Wrap::clamp) return clamp(at, 0, size - 1);
    const int period = wrap == Wrap::mirror ? 2 * size : size, within = (at % period + period) % period;
    return within < size ? within : period - 1 - within;
  }

  ML_DEVICE Texel at(float u, float v) const {
    const float x = u * width - 0.5f, y = (1 - v) * height - 0.5f;
    if (width == 0 || !(std::fabs(x) + std::fabs(y) < 1e9f)) return kWhite;
    const int left = std::floor(x), top = std::floor(y);
    const float across = nearest ? std::rint(x - left) : x - left,
                down = nearest ? std::rint(y - top) : y - top;
    float sums[4] = {0.5f, 0.5f, 0.5f, 0.5f};
    for (int k = 0; k < 4; ++k) {
      const Texel texel =
          texels[wrapped(top + k / 2, height, wrapV) * width + wrapped(left + k % 2, width, wrapU)];
      const float weight = (k % 2 ? across : 1 - across) * (k / 2 ? down : 1 - down);
      for (int channel = 0; channel < 4; ++channel) sums[channel] += weight * (texel >> 8 * channel & 255);
    }
    return Texel(sums[0]) | Texel(sums[1]) << 8 | Texel(sums[2]) << 16 | Texel(sums[3]) << 24;
  }
};

/// Owns the texels that its Images point to.
struct Images {
  std::vector<Buffer<Texel>> uploads;
  std::vector<Image> all;

  /// From a list of extension/engine/images.ts's DecodedTexture, or nulls.
  static Images of(Exec& exec, const Value& list) {
    Images images;
    for (const Value& image : list.items()) {
      Image& added = images.all.emplace_back();
      if (image.isNull()) continue;
      const auto wrap = [&](const char* name) {
        return image[name].choice<Wrap>({"repeat", "clamp", "mirror"});
      };
      images.uploads.push_back(exec.upload(image["data"].array<uint8_t>().as<Texel>()));
      added = {images.uploads.back().data(),
               static_cast<int>(image["width"].count()),
               static_cast<int>(image["height"].count()),
               wrap("wrapU"),
               wrap("wrapV"),
               image["nearest"].flag()};
    }
    return images;
  }

  /// Without a width where there is none.
  Image operator[](Index index) const { return index < all.size() ? all[index] : Image{}; }
};

}  // namespace meshlens::ML_BACKEND
