// Paints a simplified mesh's new atlas with what the original shows at the nearest place (Cignoni, Montani,
// Rocchini and Scopigno 1998). extension/engine/simplify.ts decodes and encodes the images.
#include "mesh/distance/distance.hpp"
#include "mesh/image.hpp"
#include "mesh/reduce/barycentric.hpp"
#include "mesh/reduce/elements.hpp"
#include "ops/simplify/atlas.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Each texel is one search of the tree. This many keep a launch short enough to be cancelled.
constexpr uint64_t kMostTexelsInLaunch = 1 << 22;

/// What the original shows.
struct Painting {
  Surface surface;
  Bvh bvh;
  Column uvs;
  Buffer<Index> faceMaterials;
  /// One for each material.
  Buffer<Image> images;

  /// Faces that look the other way count as three times as far, which keeps the two sides of a thin wall
  /// apart.
  ML_DEVICE Texel near(Vec3f point, Vec3f normal, Index& hint) const {
    float least = kInfinity;
    const auto visit = [&](Index leaf) {
      const Triangle3f face = bvh.leaves[leaf];
      const float squared = squaredLength(face.closestTo(point) - point);
      const float cost = dot(face.areaVector(), normal) < 0 ? 9 * squared + 1e-12f : squared;
      if (cost < least) least = cost, hint = leaf;
    };
    if (hint != kNone) visit(hint);
    bvh.search(least, [&](const auto& box) { return box.squaredDistanceTo(point); }, visit);
    const Index corner = 3 * bvh.triangleOf[hint],
                material = faceMaterials[uvs.elements.at(Domain::face, corner)];
    if (material == kNone) return kWhite;
    const Vec3f weights = barycentric(bvh.leaves[hint], bvh.leaves[hint].closestTo(point));
    const float *a = uvs.at(corner), *b = uvs.at(corner + 1), *c = uvs.at(corner + 2);
    return images[material].at(dot(weights, {a[0], b[0], c[0]}), dot(weights, {a[1], b[1], c[1]}));
  }
};

Buffer<Texel> paint(Exec& exec, const Atlas& atlas, const Surface& surface, const Painting& original) {
  const Buffer<Texel> texels = exec.filled(size_t{atlas.size} * atlas.size, kWhite);
  const double scale = original.surface.frame.scale / surface.frame.scale;
  const Vec3f shift = original.surface.frame.toLocal(surface.frame.origin);
  const float stretch = scale;
  const auto paintTexel = [=] ML_DEVICE(size_t i, Index& hint) {
    const Index cell = runHolding(atlas.starts, i), within = i - atlas.starts[cell];
    const bool isUpper = Atlas::evenBits(within) + Atlas::evenBits(within >> 1) >= atlas.sideOf(cell);
    const Index half = 2 * cell + isUpper, corner = atlas.corners[half];
    if (corner == kNone) return;
    const Index x = Atlas::evenBits(i), y = Atlas::evenBits(i >> 1);
    const Atlas::Place place = atlas.placeOf(half);
    const auto pointAt = [&](Index at) {
      return surface.points[vertexAt(surface.triangles, at)] * stretch + shift;
    };
    const Vec3f start = pointAt(corner), alongX = pointAt(nextAround(corner)) - start;
    const Vec3f alongY = pointAt(previousAround(corner)) - start;
    const Vec3f point = start + (alongX * (x + 0.5f - place.x) + alongY * (y + 0.5f - place.y)) / place.leg;
    texels[(atlas.size - 1 - y) * atlas.size + x] = original.near(point, cross(alongX, alongY), hint);
  };
  exec.forEachLaunch("Baking the texture", exec.last(atlas.starts), kMostTexelsInLaunch, [&](Chunk chunk) {
    forEachQuery(exec, chunk.count,
                 [=] ML_DEVICE(size_t i, Index& hint) { paintTexel(chunk.first + i, hint); });
  });
  return texels;
}

Attribute uvsIn(Exec& exec, const Atlas& atlas, size_t cornerCount) {
  const Buffer<float> uvs(2 * cornerCount);
  exec.forEach(cornerCount, [=] ML_DEVICE(size_t i) {
    const Index half = i / 3, k = i % 3, first = atlas.corners[half],
                corner = first - first % 3 + (first + k) % 3;
    const Atlas::Place place = atlas.placeOf(half);
    uvs[2 * corner] = (place.x + (k == 1 ? place.leg : 0)) / atlas.size;
    uvs[2 * corner + 1] = (place.y + (k == 2 ? place.leg : 0)) / atlas.size;
  });
  return {"uv", Domain::corner, 2, exec.download(uvs)};
}

/// `mesh` is all triangles, and `other` has UVs and materials. `imageOf` has an index into `images`, or null,
/// for each material. Returns null when no atlas can hold the triangles.
Value bakeTexture(Exec& exec, const Value& params) {
  const Mesh &mesh = *params["mesh"].mesh(), &original = *params["other"].mesh();
  const Surface& surface = derive<Surface>(exec, mesh);
  const std::optional<Atlas> atlas = Atlas::of(exec, surface, params["texels"].number());
  if (!atlas) return {};

  const Images sources = Images::of(exec, params["images"]);
  std::vector<Image> images;
  for (const Value& index : params["imageOf"].items())
    images.push_back(sources[index.isNull() ? kNone : index.count()]);
  const Painting painting{derive<Surface>(exec, original), derive<Bvh>(exec, original),
                          Column::of(exec, original, *original.attribute("uv")),
                          exec.upload(original.faceMaterials), exec.upload(Array<Image>::adopt(images))};
  Mesh result = mesh;
  result.setAttribute(uvsIn(exec, *atlas, mesh.corners.size()));
  return record({{"mesh", share(std::move(result))},
                 {"size", atlas->size},
                 {"data", exec.download(paint(exec, *atlas, surface, painting)).as<uint8_t>()}});
}

const Operation bakeTextureOperation("bakeTexture", bakeTexture);

}  // namespace
}  // namespace meshlens::ML_BACKEND
