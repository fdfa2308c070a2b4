// Draws a point cloud as the panel does, with a lit disc for each point. Each sample keeps the least of its
// discs' depths and indices, so the picture does not depend on their order.
#include "core/bits.hpp"
#include "mesh/bulk.hpp"
#include "ops/render/shading.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Up to this many pixels, each has 2 × 2 samples.
constexpr int kMostSmoothed = 2048 * 2048;
constexpr uint64_t kEmpty = UINT64_MAX;
/// Bounds a launch's time.
constexpr uint64_t kMostPoints = 1 << 22;

}  // namespace

Foreground drawPoints(Exec& exec, const Mesh& mesh, const Camera& camera, const Value& params) {
  const Source& source = derive<Source>(exec, mesh);
  const Box3d bounds = boundsOf(exec.job, mesh);
  const Frame frame = frameOf(exec.job, mesh);
  const Coloring coloring = coloringOf(params);
  const auto valuesOf = [&](const Attribute* attribute) {
    return attribute ? exec.upload(attribute->values) : Buffer<float>();
  };
  const Buffer<float> normals = valuesOf(mesh.attribute("normal"));
  const Buffer<float> colors = valuesOf(coloring == Coloring::file ? mesh.attribute("color") : nullptr);
  const Vec3f clay = Color::of(params["clay"]).rgb;

  // Wide enough to touch if the points covered a surface evenly, but never under 2 pixels nor a blot of
  // over 10.
  const double ratio = params["pixelRatio"].number();
  const double touching = 1.6 * frame.toLocalLength(largestComponent(bounds.size())) *
                          camera.pixelsPerUnit() / std::sqrt(mesh.vertexCount()) / camera.radius;
  const int fine = camera.width * camera.height <= kMostSmoothed ? 2 : 1;
  const int width = fine * camera.width, height = fine * camera.height;
  const float radius = fine * max(1.0, clamp(touching, 2 * ratio, 10 * ratio)) / 2;

  const Buffer<uint64_t> nearest = exec.filled(width * height, kEmpty);
  exec.forEachLaunch("Drawing", mesh.vertexCount(), kMostPoints, [&](Chunk chunk) {
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      const Index point = chunk.first + i;
      const Vec3f view = camera.toView(frame.toLocal(source.position(point)));
      const PixelPoint centre = camera.project(view);
      const float x = fine * centre.x - 0.5f, y = fine * centre.y - 0.5f;
      const bool isSeen = x > -radius && x < width + radius && y > -radius && y < height + radius;
      if (!isSeen || camera.eye - view.z < camera.nearest()) return;
      const uint64_t key = uint64_t{orderedBits(-view.z)} << 32 | point;
      for (int row = max(0.0f, std::ceil(y - radius)); row <= y + radius && row < height; ++row) {
        for (int column = max(0.0f, std::ceil(x - radius)); column <= x + radius && column < width;
             ++column) {
          if ((column - x) * (column - x) + (row - y) * (row - y) <= radius * radius)
            fetchMin(nearest[row * width + column], key);
        }
      }
    });
  });

  return {exec.tabulate<Light>(camera.width * camera.height, [=] ML_DEVICE(size_t pixel) {
    Light sum;
    const float share = 1.0f / (fine * fine);
    for (int k = 0; k < fine * fine; ++k) {
      const int column = pixel % camera.width * fine + k % fine, row = pixel / camera.width * fine + k / fine;
      if (nearest[row * width + column] == kEmpty) continue;
      const size_t point = static_cast<Index>(nearest[row * width + column]);
      const Vec3f view = camera.toView(frame.toLocal(source.position(point)));
      const PixelPoint centre = camera.project(view);
      const Vec3f toEye = camera.orthographic ? Vec3f{0, 0, 1} : normalized(Vec3f{0, 0, camera.eye} - view);
      Vec3f normal =
          Vec3f{column + 0.5f - fine * centre.x, fine * centre.y - row - 0.5f, 0} * (0.6f / radius);
      normal.z = std::sqrt(1 - squaredLength(normal));
      Vec3f color =
          colors.empty() ? clay : Vec3f{colors[4 * point], colors[4 * point + 1], colors[4 * point + 2]};
      if (!normals.empty()) {
        const Vec3f own =
            normalized(Vec3f{normals[3 * point], normals[3 * point + 1], normals[3 * point + 2]});
        const Vec3f turned = camera.turned(own);
        if (squaredLength(own) > 0) normal = dot(turned, toEye) < 0 ? -turned : turned;
        if (coloring == Coloring::normals) color = grey(0.5f) + own * 0.5f;
      }
      const Vec3f shade = lit(color, normal, toEye, Finish{}.roughness, 0);
      sum = {sum.rgb + Shading::softened(shade, color, coloring) * share, sum.alpha + share};
    }
    return sum;
  })};
}

}  // namespace meshlens::ML_BACKEND
