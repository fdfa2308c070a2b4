#include "mesh/distance/sampling.hpp"

#include "core/bits.hpp"

namespace meshlens::ML_BACKEND {

Buffer<Vec3f> samplesOn(Exec& exec, const Surface& surface, size_t count) {
  const size_t triangles = surface.triangles.size();
  const float largest =
      exec.reduce(triangles, 0.0f, Max{}, [=] ML_DEVICE(size_t t) { return surface.corners(t).area(); });
  // Whole numbers, whose sums do not depend on their order.
  const Buffer<uint64_t> areaBefore = exec.offsets<uint64_t>(triangles, [=] ML_DEVICE(size_t t) {
    return largest > 0 ? surface.corners(t).area() / largest * 0x1p31f : 0x1p31f;
  });

  return exec.tabulate<Vec3f>(count, [=] ML_DEVICE(size_t i) {
    const uint64_t stratum = areaBefore[triangles] / count;
    const uint64_t place = i * stratum + mix(i + 1) % stratum;
    const Index t = runHolding(areaBefore, place);
    // The place within the triangle's run picks a strip, and the golden ratio spreads points along it.
    const float depth = std::sqrt(static_cast<float>(place - areaBefore[t]) /
                                  static_cast<float>(areaBefore[t + 1] - areaBefore[t]));
    const float across = static_cast<float>(static_cast<uint32_t>(i) * 0x9e3779b9u) * 0x1p-32f;
    const Triangle3f face = surface.corners(t);
    return face.a + (face.b - face.a + (face.c - face.b) * across) * depth;
  });
}

}  // namespace meshlens::ML_BACKEND
