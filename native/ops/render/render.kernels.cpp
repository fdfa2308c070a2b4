// The pixels of a picture. extension/engine/render chooses its colours, and adds the lines and the legend.
#include "mesh/bulk.hpp"
#include "mesh/field/thickness.hpp"
#include "ops/render/shading.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The least radius at which the vertices take up `fill` of the picture, as Projection.fitted finds it.
float fittedRadius(Exec& exec, const Mesh& mesh, const Camera& camera, Frame frame, float diagonal,
                   float fill) {
  const Source& source = derive<Source>(exec, mesh);
  // Vertices that no face uses are not in the picture.
  const Buffer<Vec3f> points = mesh.faceCount() > 0 ? derive<Surface>(exec, mesh).points : Buffer<Vec3f>();
  const float halfWidth = fill * camera.width / 2 / camera.pixelsPerUnit(),
              halfHeight = fill * camera.stage / 2 / camera.pixelsPerUnit();
  const size_t count = points.empty() ? source.vertexCount() : points.size();
  const float radius = exec.reduce(count, 0.0f, Max{}, [=] ML_DEVICE(size_t i) -> float {
    const Vec3f view =
        camera.turned((points.empty() ? frame.toLocal(source.position(i)) : points[i]) - camera.target);
    return max(max(std::fabs(view.x) / halfWidth, std::fabs(view.y) / halfHeight), diagonal / 50) +
           (camera.orthographic ? 0 : view.z / camera.eye);
  });
  return radius > 0 ? radius : 1;
}

Camera cameraOf(Exec& exec, const Mesh& mesh, const Value& params) {
  const Value given = params["camera"];
  const Box3d bounds = boundsOf(exec.job, mesh);
  const Frame frame = frameOf(exec.job, mesh);
  const auto vector = [&](const char* name) { return given[name].vector().as<float>(); };
  Camera camera{frame.toLocal(given["target"].vector()),
                vector("right"),
                vector("up"),
                vector("back"),
                1,
                static_cast<float>(given["eyeDistance"].number()),
                given["orthographic"].flag(),
                static_cast<int>(params["width"].count()),
                static_cast<int>(params["height"].count()),
                static_cast<float>(given["stage"].number())};
  const float diagonal = frame.toLocalLength(bounds.diagonal());
  // Nearer than a few of a float's steps, every ray would be the same.
  camera.radius = given.has("radius")
                      ? clamp(frame.toLocalLength(given["radius"].number()), 1e-5, 1e3 * max(diagonal, 1.0f))
                      : fittedRadius(exec, mesh, camera, frame, diagonal, given["fill"].number());
  if (camera.orthographic) camera.eye = 1 + (diagonal + length(camera.target)) / camera.radius;
  return camera;
}

/// The grid of webview/scene/ground.ts. It lies under the mesh and is not seen from below, so it is behind
/// all else.
struct Ground {
  /// Below zero where there is none.
  int up = -1;
  Vec3f centre{}, crossing{};
  float spacing = 0, reach = 0, ink = 0, lineWidth = 0;

  static Ground of(const Value& params, Frame frame) {
    const Value given = params["ground"];
    if (given.isNull()) return {};
    const auto local = [&](const char* name) {
      return static_cast<float>(frame.toLocalLength(given[name].number()));
    };
    return {static_cast<int>(given["up"].count()),
            frame.toLocal(given["centre"].vector()),
            frame.toLocal(given["crossing"].vector()),
            local("spacing"),
            local("reach"),
            static_cast<float>(given["ink"].number()),
            static_cast<float>(params["pixelRatio"].number())};
  }

  ML_DEVICE Vec3f under(Sight sight) const {
    return sight.at((centre[up] - sight.origin[up]) / sight.direction[up]);
  }

  ML_DEVICE Light at(const Camera& camera, PixelPoint pixel) const {
    const Sight sight = camera.through(pixel);
    if (up < 0 || !(sight.direction[up] < 0 && sight.origin[up] > centre[up])) return {};
    const Vec3f point = under(sight);
    const float out = clamp((length(point - centre) / reach - 0.3f) / 0.7f, 0.0f, 1.0f);
    if (!(out < 1)) return {};
    const Vec3f change = absolute(under(camera.through({pixel.x + 1, pixel.y})) - point) +
                         absolute(under(camera.through({pixel.x, pixel.y + 1})) - point);
    float pixels = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const float cells = (point[axis] - crossing[axis]) / spacing;
      if (axis != up)
        pixels = min(pixels, std::fabs(cells - std::rint(cells)) * spacing / change[axis] / lineWidth);
    }
    return Light::of({grey(ink), 0.16f * (1 - pixels) * (1 - out * out * (3 - 2 * out))});
  }
};

Value renderPixels(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  exec.job.progress("Drawing", 0);
  const Frame frame = frameOf(exec.job, mesh);
  const Camera camera = cameraOf(exec, mesh, params);
  const Foreground drawn = (mesh.faceCount() > 0 ? drawSurface : drawPoints)(exec, mesh, camera, params);
  const Ground ground = Ground::of(params, frame);
  const Light background = Light::of(Color::of(params["background"]));
  const Buffer<Texel> texels = exec.tabulate<Texel>(drawn.pixels.size(), [=] ML_DEVICE(size_t i) {
    const Index pixel = i;
    Light light = drawn.pixels[i];
    if (light.alpha < 1)
      light = light.over(ground.at(camera, {pixel % camera.width + 0.5f, pixel / camera.width + 0.5f}))
                  .over(background);
    const Vec3f rgb = light.rgb / max(light.alpha, 1e-6f);
    const auto byte = [](float level) { return static_cast<Texel>(clamp(level, 0.0f, 1.0f) * 255 + 0.5f); };
    return byte(rgb.x) | byte(rgb.y) << 8 | byte(rgb.z) << 16 | byte(light.alpha) << 24;
  });
  return record({{"data", exec.download(texels).as<uint8_t>()},
                 {"depths", exec.download(drawn.depths)},
                 {"radius", frame.toWorldLength(camera.radius)}});
}

/// For a legend: the least and the most, and values that each stand for an equal share of the area.
Value thicknessSpread(Exec& exec, const Value& params) {
  constexpr size_t kQuantiles = 20'000;
  const Thickness& thickness = derive<Thickness>(exec, *params["mesh"].mesh());
  const Array<float> quantiles(thickness.distribution.empty() ? 0 : kQuantiles);
  for (size_t i = 0; i < quantiles.size(); ++i)
    quantiles[i] = thickness.distribution.quantile((i + 0.5) / kQuantiles);
  const std::vector<SiteReading>& ends = thickness.survey.extremes;
  return record({{"range", ends.empty() ? Value() : Value(Value::List{ends[0].value, ends[1].value})},
                 {"quantiles", quantiles},
                 {"missing", thickness.distribution.missing()}});
}

/// Each texture as its file encodes it, or null for one that pictures do not show.
Value shownTextures(Exec&, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  constexpr const char* kWraps[] = {"repeat", "clamp", "mirror"};
  Value::List textures(mesh.attribute("uv") ? mesh.textures.size() : 0);
  for (const Material& material : mesh.materials) {
    for (const Index index : {material.colorTexture, material.emissiveTexture, material.normalTexture}) {
      if (index >= textures.size()) continue;
      const Texture& texture = mesh.textures[index];
      textures[index] = record({{"name", texture.name},
                                {"mimeType", texture.mimeType},
                                {"bytes", texture.bytes},
                                {"wrapU", kWraps[static_cast<int>(texture.wrapU)]},
                                {"wrapV", kWraps[static_cast<int>(texture.wrapV)]},
                                {"nearest", texture.nearest}});
    }
  }
  return record({{"textures", textures}});
}

const Operation renderPixelsOperation("renderPixels", renderPixels);
const Operation thicknessSpreadOperation("thicknessSpread", thicknessSpread);
const Operation shownTexturesOperation("shownTextures", shownTextures);

}  // namespace
}  // namespace meshlens::ML_BACKEND
