#include "io/assembly.hpp"

namespace meshlens::io {
namespace {

void dropShortFaces(Job& job, Mesh& mesh) {
  if (mesh.faceStarts.empty()) return;
  const size_t faceCount = mesh.faceCount();
  const auto sizeOf = [&](size_t face) { return mesh.faceStarts[face + 1] - mesh.faceStarts[face]; };
  if (findFirst(job, faceCount, [&](size_t face) { return sizeOf(face) < 3; }) == faceCount) return;

  std::vector<Index> keptFaces, keptCorners, sizes;
  for (size_t face = 0; face < faceCount; ++face) {
    if (face % kLightBlock == 0) job.throwIfCancelled();
    if (sizeOf(face) < 3) continue;
    keptFaces.push_back(face);
    sizes.push_back(sizeOf(face));
    for (Index k = 0; k < sizes.back(); ++k) keptCorners.push_back(mesh.faceStarts[face] + k);
  }
  job.warn("Left out " + counted(faceCount - sizes.size(), "face") + " with fewer than three vertices.");

  const auto faces = Array<Index>::adopt(std::move(keptFaces)),
             corners = Array<Index>::adopt(std::move(keptCorners));
  mesh.corners = gather(job, mesh.corners, corners);
  mesh.faceParts = gather(job, mesh.faceParts, faces);
  mesh.faceMaterials = gather(job, mesh.faceMaterials, faces);
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain == Domain::vertex) continue;
    attribute = gather(job, attribute, attribute.domain == Domain::face ? faces : corners);
  }
  setFaceSizes(mesh, Array<Index>::adopt(std::move(sizes)));
}

void zeroWhatIsNotFinite(const Job& job, const Attribute& attribute) {
  const size_t width = attribute.width;
  parallelBlocks(job, attribute.values.size() / width, kLightBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin * width; i < end * width; ++i) {
      if (!std::isfinite(attribute.values[i])) std::fill_n(&attribute.values[i - i % width], width, 0.0f);
    }
  });
}

}  // namespace

Attribute gather(const Job& job, Attribute attribute, const Array<Index>& rows) {
  attribute.values = gather(job, attribute.values, rows, attribute.width);
  attribute.exact = gather(job, attribute.exact, rows, attribute.width);
  return attribute;
}

Array<Index> startsOf(const Array<Index>& sizes) {
  const Array<Index> starts(sizes.size() + 1);
  uint64_t total = starts[0] = 0;
  for (size_t i = 0; i < sizes.size(); ++i) starts[i + 1] = total += sizes[i];
  checkCount(total, "corners");
  return starts;
}

void setFaceSizes(Mesh& mesh, const Array<Index>& sizes) {
  checkCount(mesh.corners.size(), "corners");
  const bool triangles = std::ranges::all_of(sizes, [](Index size) { return size == 3; });
  mesh.faceStarts = triangles ? Array<Index>() : startsOf(sizes);
}

Array<Index> labelFaces(const std::vector<LabelChange>& changes, size_t faceCount) {
  const Array<Index> labels(faceCount);
  size_t end = faceCount;
  for (auto change = changes.rbegin(); change != changes.rend(); end = change++->face) {
    std::fill(labels.begin() + change->face, labels.begin() + end, change->label);
  }
  std::fill_n(labels.begin(), end, kNone);
  return labels;
}

Attribute colorsOfUnknownScale(const Job& job, Domain domain, Array<float> values) {
  const auto any = [&](size_t firstChannel, size_t lastChannel, const auto& holds) {
    const size_t count = values.size() / 4;
    return findFirst(job, count, [&](size_t color) {
             const float* channels = &values[4 * color];
             return std::any_of(channels + firstChannel, channels + lastChannel, holds);
           }) < count;
  };
  // Lighting and rounding take fractions a little past 1.
  const auto isByte = [](float value) { return value >= 2; };
  const bool byteAlpha = any(3, 4, isByte);
  const bool bytes =
      any(0, 3, isByte) || (byteAlpha && !any(0, 4, [](float value) { return value > 0 && value < 1; }));
  // A writer that leaves alpha at zero throughout does not mean an invisible mesh.
  const bool hasAlpha = any(3, 4, [](float value) { return value > 0; });
  constexpr float kUnpainted = 0.8f;
  parallelBlocks(job, values.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const bool alpha = i % 4 == 3;
      if (std::isnan(values[i]) || (alpha && !hasAlpha)) {
        values[i] = alpha ? 1 : kUnpainted;
      } else {
        values[i] = clamp((alpha ? byteAlpha : bytes) ? values[i] / 255 : values[i], 0.0f, 1.0f);
      }
    }
  });
  return {"color", domain, 4, values, bytes ? ScalarType::uint8 : ScalarType::float32, {}};
}

void finish(Job& job, Mesh& mesh) {
  if (mesh.vertexCount() == 0) refuse("is empty: it holds no vertices");
  dropShortFaces(job, mesh);
  for (const Attribute& attribute : mesh.attributes) {
    if (attribute.name == "normal" || attribute.name == "uv") zeroWhatIsNotFinite(job, attribute);
  }
  std::erase_if(mesh.attributes, [](const Attribute& attribute) {
    if (attribute.name != "normal") return attribute.values.empty();
    return std::ranges::all_of(attribute.values, [](float value) { return value == 0; });
  });
  if (mesh.faceCount() == 0) {
    mesh.parts.clear();
    mesh.materials.clear();
  }
  if (mesh.parts.size() < 2) mesh.faceParts = {};
  if (mesh.materials.empty()) mesh.faceMaterials = {};
}

}  // namespace meshlens::io
