// Draws a surface by rays. Each pixel gets one through its centre, and those at an edge or in fine detail get
// several more.
#include "mesh/bvh/subset.hpp"
#include "mesh/fans.hpp"
#include "mesh/field/thickness.hpp"
#include "mesh/ray.hpp"
#include "mesh/winding/winding.hpp"
#include "ops/render/shading.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Neighbours that differ by more on some channel are sampled finely. A smaller step shows no stairs.
constexpr float kContrast = 0.07f;
/// A picture of fewer pixels is sampled finely all over, since a thin part could slip between their centres.
constexpr int kSmallPicture = 200 * 200;
/// Facets of a smaller area, in pixels, look as smooth as blended normals would.
constexpr float kVisibleFacet = 3;
/// Of the surface. Less than this in visible facets is not worth finding the whole mesh's creases for.
constexpr double kVisibleShare = 0.02;
/// Of glass or foliage behind each other.
constexpr int kMostLayers = 16;
/// A material that claims to be invisible is nearly always an exporter's mistake.
constexpr float kLeastOpacity = 0.25f;
/// Bounds a launch's time.
constexpr uint64_t kMostSamples = 1 << 19;
constexpr uint64_t kBytesPerSample = 96;

struct SmoothNormals {
  Buffer<Vec3f> atCorners;

  static SmoothNormals build(Exec& exec, const Mesh& mesh) {
    const Surface& surface = derive<Surface>(exec, mesh);
    const Groups& cornersAt = derive<VertexCorners>(exec, mesh);
    const Fans fans = Fans::of(exec, surface.points, surface.triangles, derive<Edges>(exec, mesh));
    const Buffer<Vec3f> normals = exec.zeroed<Vec3f>(3 * surface.triangles.size());
    const Buffer<uint8_t> done = exec.zeroed<uint8_t>(normals.size());
    exec.forEach(cornersAt.size(), [=] ML_DEVICE(size_t point) {
      for (const Index seed : cornersAt[point]) {
        if (done[seed]) continue;
        const Index first = fans.start(seed);
        Vec3f sum{0, 0, 0};
        fans.walk(first, [&](Index corner) { sum += fans.weightedNormal(corner); });
        fans.walk(first, [&](Index corner) { normals[corner] = normalized(sum), done[corner] = 1; });
      }
    });
    return {normals};
  }
};

bool facetsShow(Exec& exec, const Bvh& bvh, const Camera& camera) {
  const float pixel = camera.radius / camera.pixelsPerUnit(), least = kVisibleFacet * pixel * pixel;
  const Vec3d areas = exec.reduce(bvh.leaves.size(), Vec3d{0, 0, 0}, Sum{}, [=] ML_DEVICE(size_t leaf) {
    const float area = bvh.leaves[leaf].area();
    return Vec3d{area, area > least ? area : 0, 0};
  });
  return areas.y > kVisibleShare * areas.x;
}

Finish finishOf(const Material& material, const Images& images) {
  Finish finish;
  finish.color.rgb = {material.color[0], material.color[1], material.color[2]};
  finish.color.alpha = max(material.color[3], kLeastOpacity);
  finish.roughness = material.roughness, finish.metallic = material.metallic;
  finish.alphaMode = material.alphaMode, finish.alphaCutoff = material.alphaCutoff;
  finish.unlit = material.unlit;
  finish.colorMap = images[material.colorTexture];
  finish.emissiveMap = images[material.emissiveTexture];
  finish.normalMap = images[material.normalTexture];
  // The factor is meant to scale its map, and alone would light up the whole surface.
  if (material.emissiveTexture == kNone || finish.emissiveMap.width > 0)
    finish.emissive = {material.emissive[0], material.emissive[1], material.emissive[2]};
  return finish;
}

/// Filled field by field, since nvcc crashes on one initialiser for all of it.
Shading shadingOf(Exec& exec, const Mesh& mesh, const Camera& camera, const Images& images,
                  const Value& params) {
  Shading shading{};
  shading.camera = camera;
  shading.bvh = treeWithoutCopies(exec, mesh);
  shading.coloring = coloringOf(params);
  shading.pixelRatio = params["pixelRatio"].number();
  if (params.has("back")) shading.back = Color::of(params["back"]);
  if (facetsShow(exec, shading.bvh, camera))
    shading.smoothNormals = derive<SmoothNormals>(exec, mesh).atCorners;
  const Attribute* normals = mesh.attribute("normal");
  if (normals && normals->domain != Domain::face && shading.coloring != Coloring::normals)
    shading.normals = Column::of(exec, mesh, *normals);

  std::vector<Finish> finishes;
  if (shading.coloring == Coloring::file) {
    if (const Attribute* colors = mesh.attribute("color")) shading.colors = Column::of(exec, mesh, *colors);
    if (const Attribute* uvs = mesh.attribute("uv")) shading.uvs = Column::of(exec, mesh, *uvs);
    for (const Material& material : mesh.materials) finishes.push_back(finishOf(material, images));
    shading.elements = derive<Elements>(exec, mesh);
    shading.faceMaterials = exec.upload(mesh.faceMaterials);
  }
  Finish bare;
  bare.color = Color::of(params["clay"]);
  if (!shading.colors.values.empty()) bare.color.rgb = grey(1);
  finishes.push_back(bare);
  shading.finishes = exec.upload(Array<Finish>::adopt(std::move(finishes)));
  return shading;
}

/// A rectangle across an axis. What lies on the eye's side of its plane is cut away.
struct Section {
  /// Below zero where there is none.
  int axis = -1;
  Box3f rectangle{};

  /// How deep the ray meets the plane: infinite if it never does, and below zero without a section.
  ML_DEVICE float depthAlong(Sight sight) const {
    if (axis < 0) return -1;
    const float depth = (rectangle.low[axis] - sight.origin[axis]) / sight.direction[axis];
    return depth > 0 ? depth : float{kInfinity};
  }
  ML_DEVICE Vec3f pointOn(Sight sight) const {
    Vec3f point = sight.at(depthAlong(sight));
    point[axis] = rectangle.low[axis];
    return point;
  }
};

/// Triangles that are drawn over the surface, and faintly where it hides them.
struct Mark {
  Bvh bvh;
  Vec3f color;
};

std::vector<Mark> marksOf(Exec& exec, const Surface& surface, const Value& list) {
  std::vector<Mark> marks;
  for (const Value& mark : list.items()) {
    const Buffer<Vec3f> given = exec.upload(mark["triangles"].array<Vec3f>());
    if (given.empty()) continue;
    const Vec3d origin = mark["origin"].vector();
    const Frame frame = surface.frame;
    const Buffer<Vec3f> points = exec.tabulate<Vec3f>(
        given.size(), [=] ML_DEVICE(size_t i) { return frame.toLocal(origin + given[i].as<double>()); });
    const Buffer<Triangle> triangles = exec.tabulate<Triangle>(given.size() / 3, [=] ML_DEVICE(size_t t) {
      const Index first = 3 * t;
      return Triangle{first, first + 1, first + 2};
    });
    marks.push_back({Bvh::of(exec, points, triangles, surface.box), Color::of(mark["color"]).rgb});
  }
  return marks;
}

struct Scene {
  const Mesh& mesh;
  Shading shading;
  Section section;
  std::vector<Mark> marks;
  /// For the thickness, or the section's winding numbers.
  Ramp ramp;
};

template <class T>
Buffer<Color> colorsOf(Exec& exec, const Ramp& ramp, const Array<T>& values) {
  return exec.upload(colorAttribute(values, Domain::vertex, ramp).values.template as<Color>());
}

/// The colour of the thickness at each hit.
Buffer<Vec3f> thicknessAt(Exec& exec, const Scene& scene, const Buffer<PixelPoint>& samples,
                          const Buffer<Ray::Hit>& hits) {
  const Bvh bvh = scene.shading.bvh;
  const Camera camera = scene.shading.camera;
  const Buffer<Index> met =
      exec.select(hits.size(), [=] ML_DEVICE(size_t i) { return hits[i].leaf != kNone; });
  const Buffer<Site> sites = exec.tabulate<Site>(met.size(), [=] ML_DEVICE(size_t k) {
    const Ray::Hit hit = hits[met[k]];
    return Site{bvh.leaves[hit.leaf].closestTo(camera.through(samples[met[k]]).at(hit.distance)),
                bvh.triangleOf[hit.leaf]};
  });
  const Buffer<Color> colors =
      colorsOf(exec, scene.ramp, thicknessField(exec, scene.mesh)(exec.download(sites)));
  const Buffer<Vec3f> all = exec.zeroed<Vec3f>(hits.size());
  exec.forEach(met.size(), [=] ML_DEVICE(size_t k) { all[met[k]] = colors[k].rgb; });
  return all;
}

void drawSection(Exec& exec, const Scene& scene, const Buffer<PixelPoint>& samples,
                 const Buffer<Light>& lights) {
  const Section section = scene.section;
  const Camera camera = scene.shading.camera;
  const Buffer<Index> met = exec.select(samples.size(), [=] ML_DEVICE(size_t i) {
    const Sight sight = camera.through(samples[i]);
    return section.depthAlong(sight) < kInfinity &&
           section.rectangle.overlaps(Box3f::around(section.pointOn(sight)));
  });
  if (met.empty()) return;
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(met.size(), [=] ML_DEVICE(size_t k) {
    return snapped(section.pointOn(camera.through(samples[met[k]])));
  });
  const WindingMethod method = WindingMethod::choose(exec, scene.mesh, camera.width * camera.height);
  const Buffer<Color> colors =
      colorsOf(exec, scene.ramp, exec.download(windingAtPoints(exec, scene.mesh, method, points)));
  exec.forEach(met.size(),
               [=] ML_DEVICE(size_t k) { lights[met[k]] = Light::of(colors[k]).over(lights[met[k]]); });
}

/// As in webview/drawables/marks.ts. A later mark is lifted further, and so wins where two lie on each other.
void drawMarks(Exec& exec, const Scene& scene, const Buffer<PixelPoint>& samples,
               const Buffer<Ray::Hit>& hits, const Buffer<Light>& lights) {
  const Camera camera = scene.shading.camera;
  for (size_t m = 0; m < scene.marks.size(); ++m) {
    const Mark mark = scene.marks[m];
    const float lift = 0.003f * (1 + static_cast<float>(m) / scene.marks.size());
    exec.forEach(samples.size(), [=] ML_DEVICE(size_t i) {
      if (hits[i].leaf == kNone) return;
      const Sight sight = camera.through(samples[i]);
      const Ray::Hit hit = Ray(sight.origin, sight.direction).cast(mark.bvh, camera.nearest(), kInfinity);
      if (hit.leaf == kNone) return;
      const Vec3f toEye = normalized(camera.turned(-sight.direction));
      const Vec3f normal = normalized(camera.turned(mark.bvh.leaves[hit.leaf].areaVector()));
      const Vec3f shade = lit(mark.color, dot(normal, toEye) < 0 ? -normal : normal, toEye, 0.7f, 0);
      const float opacity = hit.distance - lift <= hits[i].distance ? 1 : 0.2f;
      lights[i] = Light::of({blend(shade, mark.color, 0.4f), opacity}).over(lights[i]);
    });
  }
}

struct Traced {
  Buffer<Light> lights;
  Buffer<Ray::Hit> hits;
};

Traced trace(Exec& exec, const Scene& scene, const Buffer<PixelPoint>& samples) {
  const Shading shading = scene.shading;
  const Section section = scene.section;
  const Buffer<Ray::Hit> hits = exec.tabulate<Ray::Hit>(samples.size(), [=] ML_DEVICE(size_t i) {
    const Sight sight = shading.camera.through(samples[i]);
    const float from = max(shading.camera.nearest(), section.depthAlong(sight));
    return Ray(sight.origin, sight.direction).cast(shading.bvh, from, kInfinity);
  });
  const Buffer<Vec3f> mapped =
      shading.coloring == Coloring::thickness ? thicknessAt(exec, scene, samples, hits) : Buffer<Vec3f>();
  const Buffer<Light> lights = exec.tabulate<Light>(samples.size(), [=] ML_DEVICE(size_t i) {
    Light light;
    Ray::Hit hit = hits[i];
    for (int layer = 0; hit.leaf != kNone && layer < kMostLayers; ++layer) {
      const Sight sight = shading.camera.through(samples[i]);
      light = light.over(
          shading.at(hit.leaf, samples[i], sight, hit.distance, mapped.empty() ? grey(0) : mapped[i]));
      if (light.alpha > 0.998f) break;
      hit = Ray(sight.origin, sight.direction).cast(shading.bvh, hit.distance * (1 + 1e-6f), kInfinity);
    }
    return light;
  });
  if (section.axis >= 0) drawSection(exec, scene, samples, lights);
  drawMarks(exec, scene, samples, hits, lights);
  return {lights, hits};
}

Buffer<Index> pixelsToRefine(Exec& exec, const Buffer<Light>& pixels, int width, int height) {
  const bool all = width * height < kSmallPicture;
  return exec.select(pixels.size(), [=] ML_DEVICE(size_t i) {
    const int x = i % width, y = i / width;
    const Light own = pixels[i];
    const auto differs = [&](int dx, int dy) {
      return own.differenceFrom(pixels[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)]) >
             kContrast;
    };
    return all || differs(-1, 0) || differs(1, 0) || differs(0, -1) || differs(0, 1);
  });
}

/// Replaces each of the pixels by the mean of `count` samples, 4 or 8. They lie on a lattice with one in each
/// row and each column, so that edges near an axis get every shade.
void refine(Exec& exec, const Scene& scene, const Buffer<Light>& pixels, const Buffer<Index>& chosen,
            int count) {
  const int width = scene.shading.camera.width;
  const ChunkRequest request{
      .items = chosen.size(), .bytesPerItem = count * kBytesPerSample, .mostItems = kMostSamples / count};
  exec.forEachChunk("Smoothing edges", request, [&](Chunk chunk) {
    const Buffer<PixelPoint> samples =
        exec.tabulate<PixelPoint>(chunk.count * count, [=] ML_DEVICE(size_t i) {
          const Index pixel = chosen[chunk.first + i / count], k = i % count;
          const Index row = count == 4 ? (0x2031 >> 4 * k) & 3 : (3 * k + 2) % 8;
          return PixelPoint{pixel % width + (k + 0.5f) / count, pixel / width + (row + 0.5f) / count};
        });
    const Buffer<Light> lights = trace(exec, scene, samples).lights;
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      Light sum;
      for (size_t k = i * count; k < (i + 1) * count; ++k)
        sum = {sum.rgb + lights[k].rgb, sum.alpha + lights[k].alpha};
      pixels[chosen[chunk.first + i]] = {sum.rgb / static_cast<float>(count), sum.alpha / count};
    });
  });
}

}  // namespace

Foreground drawSurface(Exec& exec, const Mesh& mesh, const Camera& camera, const Value& params) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Images images = Images::of(exec, params["images"]);
  Scene scene{
      mesh, shadingOf(exec, mesh, camera, images, params), {}, marksOf(exec, surface, params["marks"])};
  if (params.has("ramp")) scene.ramp = Ramp::of(params["ramp"]);
  if (const Value section = params["section"]; !section.isNull()) {
    const Frame frame = surface.frame;
    scene.section = {static_cast<int>(section["axis"].count()),
                     {frame.toLocal(section["min"].vector()), frame.toLocal(section["max"].vector())}};
  }

  const Buffer<Light> pixels(camera.width * camera.height);
  const Buffer<float> depths(pixels.size());
  const ChunkRequest request{
      .items = pixels.size(), .bytesPerItem = kBytesPerSample, .mostItems = kMostSamples};
  exec.forEachChunk("Drawing", request, [&](Chunk chunk) {
    const Traced traced = trace(exec, scene, exec.tabulate<PixelPoint>(chunk.count, [=] ML_DEVICE(size_t i) {
      const Index pixel = chunk.first + i;
      return PixelPoint{pixel % camera.width + 0.5f, pixel / camera.width + 0.5f};
    }));
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      pixels[chunk.first + i] = traced.lights[i];
      depths[chunk.first + i] = camera.eye - traced.hits[i].distance;
    });
  });
  // A dense mesh has detail everywhere, and no long straight edge on which few shades would show.
  refine(exec, scene, pixels, pixelsToRefine(exec, pixels, camera.width, camera.height),
         scene.shading.smoothNormals.empty() ? 4 : 8);
  return {pixels, depths};
}

}  // namespace meshlens::ML_BACKEND
