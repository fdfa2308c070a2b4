// What a surface looks like where a ray meets it, as in webview/scene/surface-shader.ts.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/image.hpp"
#include "mesh/reduce/barycentric.hpp"
#include "mesh/reduce/elements.hpp"
#include "ops/render/camera.hpp"
#include "ops/render/lighting.hpp"

namespace meshlens::ML_BACKEND {

/// Where a surface's colours come from.
enum class Coloring { file, plain, normals, thickness };

/// A Material, as kernels can hold it.
struct Finish {
  Color color;
  Vec3f emissive{0, 0, 0};
  float roughness = 0.45f, metallic = 0, alphaCutoff = 0;
  AlphaMode alphaMode = AlphaMode::opaque;
  bool unlit = false;
  Image colorMap{}, emissiveMap{}, normalMap{};
};

ML_DEVICE inline Color colorOf(Texel texel) {
  return {Vec3<Texel>{texel & 255, texel >> 8 & 255, texel >> 16 & 255}.as<float>() / 255.0f,
          (texel >> 24) / 255.0f};
}

struct Shading {
  Camera camera;
  Bvh bvh;
  Coloring coloring;
  /// Without values where the mesh has none, or they are not shown.
  Column normals, colors, uvs;
  /// For each corner. Empty where triangles are too small for their facets to show.
  Buffer<Vec3f> smoothNormals;
  /// One for each material, and last that of faces with none.
  Buffer<Finish> finishes;
  Buffer<Index> faceMaterials;
  Elements elements;
  /// Back faces are striped with it, unless its alpha is zero.
  Color back;
  /// The picture's pixels for each of the panel's.
  float pixelRatio;

  /// `mapped` is the colour of a map's value there.
  ML_DEVICE Light at(Index leaf, PixelPoint pixel, Sight sight, float depth, Vec3f mapped) const {
    const Index corner = 3 * bvh.triangleOf[leaf];
    const Triangle3f face = bvh.leaves[leaf];
    const Vec3f weights = barycentric(face, sight.at(depth)), facet = normalized(face.areaVector());
    const Index material = faceMaterials.empty() ? kNone : faceMaterials[elements.at(Domain::face, corner)];
    const Finish& finish = finishes[material == kNone ? finishes.size() - 1 : material];
    const bool isFront = dot(facet, sight.direction) <= 0;
    const Vec3f outward = normalAt(corner, weights, facet),
                toEye = normalized(camera.turned(-sight.direction));
    Vec3f normal = isFront ? outward : -outward, glow = finish.emissive;

    Color color = finish.color;
    const auto tint = [&](Color by) { color = {times(color.rgb, by.rgb), color.alpha * by.alpha}; };
    if (!colors.values.empty()) {
      const auto channel = [&](int k) { return dot(weights, acrossCorners(colors, corner, k)); };
      tint({{channel(0), channel(1), channel(2)}, channel(3)});
    }
    if (!uvs.values.empty()) {
      const Vec3f us = acrossCorners(uvs, corner, 0), vs = acrossCorners(uvs, corner, 1);
      const float u = dot(weights, us), v = dot(weights, vs);
      tint(colorOf(finish.colorMap.at(u, v)));
      glow = times(glow, colorOf(finish.emissiveMap.at(u, v)).rgb);
      if (finish.normalMap.width > 0)
        normal = bumped(normal, face, us, vs, colorOf(finish.normalMap.at(u, v)).rgb);
    }
    if (finish.alphaMode == AlphaMode::mask && color.alpha < finish.alphaCutoff) return {};
    if (finish.alphaMode != AlphaMode::blend) color.alpha = 1;
    if (coloring == Coloring::normals) color.rgb = grey(0.5f) + outward * 0.5f;
    if (coloring == Coloring::thickness) color.rgb = mapped;

    normal = camera.turned(normal);
    if (!isFront && back.alpha > 0) {
      const float along = (pixel.x + camera.height - pixel.y) / (9 * pixelRatio);
      color.rgb = back.rgb * (along - std::floor(along) < 0.7f ? 1 : 0.78f);
      normal = normalized(normal + toEye);
    }
    Vec3f shade = finish.unlit ? color.rgb : lit(color.rgb, normal, toEye, finish.roughness, finish.metallic);
    shade = grey(1) - times(grey(1) - shade, grey(1) - lowest(glow, grey(1)));
    return Light::of({softened(shade, color.rgb, coloring), clamp(color.alpha, 0.0f, 1.0f)});
  }

  /// Softer shading keeps a colour close to the legend's.
  ML_DEVICE static Vec3f softened(Vec3f shade, Vec3f color, Coloring coloring) {
    return blend(shade, color,
                 coloring == Coloring::normals     ? 0.7f
                 : coloring == Coloring::thickness ? 0.3f
                                                   : 0);
  }

  ML_DEVICE static Vec3f acrossCorners(const Column& column, Index corner, int k) {
    return {column.at(corner)[k], column.at(corner + 1)[k], column.at(corner + 2)[k]};
  }

  /// The file's own where it is usable, since its author chose which edges look sharp.
  ML_DEVICE Vec3f normalAt(Index first, Vec3f weights, Vec3f facet) const {
    Vec3f sum{0, 0, 0};
    for (int k = 0; k < 3; ++k) {
      Vec3f normal = smoothNormals.empty() ? facet : smoothNormals[first + k];
      if (!normals.values.empty()) {
        const float* stored = normals.at(first + k);
        const Vec3f own = normalized(Vec3f{stored[0], stored[1], stored[2]});
        if (dot(own, normal) > 0.5f) normal = own;
      }
      sum += normal * weights[k];
    }
    return squaredLength(sum) > 0 ? normalized(sum) : facet;
  }

  /// Schüler 2013: the tangents are the directions in which u and v grow.
  ML_DEVICE static Vec3f bumped(Vec3f normal, const Triangle3f& face, Vec3f us, Vec3f vs, Vec3f texel) {
    const float size = (dot(face.areaVector(), normal) < 0 ? -1 : 1) / length(face.b - face.a);
    const Vec3f across = cross(face.c - face.a, normal) * size, along = cross(normal, face.b - face.a) * size;
    const Vec3f u = across * (us.y - us.x) + along * (us.z - us.x),
                v = across * (vs.y - vs.x) + along * (vs.z - vs.x);
    const float scale = 1 / std::sqrt(max(max(dot(u, u), dot(v, v)), 1e-36f));
    const Vec3f tilt = texel * 2.0f - grey(1);
    return normalized((u * tilt.x + v * tilt.y) * scale + normal * tilt.z);
  }
};

/// Before the ground and the background are put behind it.
struct Foreground {
  Buffer<Light> pixels;
  /// The z in view space of the surface at each pixel's centre, or −∞. Empty for a point cloud.
  Buffer<float> depths;
};

// `params` are those of `renderPixels`.

Foreground drawSurface(Exec& exec, const Mesh& mesh, const Camera& camera, const Value& params);
Foreground drawPoints(Exec& exec, const Mesh& mesh, const Camera& camera, const Value& params);

inline Coloring coloringOf(const Value& params) {
  return params["coloring"].choice<Coloring>({"file", "plain", "normals", "thickness"});
}

}  // namespace meshlens::ML_BACKEND
