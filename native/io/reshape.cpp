#include "io/reshape.hpp"

#include <bit>
#include <numeric>

#include "core/bits.hpp"
#include "io/assembly.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::io {
namespace {

Positions gather(const Job& job, const Positions& positions, const Array<Index>& rows) {
  return {io::gather(job, positions.single, rows), io::gather(job, positions.wide, rows)};
}

/// Each corner's vertex, and then its values of the attributes.
Array<uint32_t> cornerKeys(const Job& job, const Mesh& mesh, const std::vector<Attribute*>& attributes,
                           size_t width) {
  const Array<uint32_t> keys(mesh.corners.size() * width);
  parallelBlocks(job, mesh.corners.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t corner = begin; corner < end; ++corner) {
      uint32_t* key = &keys[corner * width];
      *key++ = mesh.corners[corner];
      for (const Attribute* attribute : attributes) {
        for (int k = 0; k < attribute->width; ++k)
          *key++ = bitCast<uint32_t>(attribute->values[corner * attribute->width + k]);
      }
    }
  });
  return keys;
}

void moveToCorners(const Job& job, const Mesh& mesh, Attribute& attribute) {
  if (attribute.domain == Domain::corner) return;
  attribute = io::gather(job, attribute, rowsAtCorners(job, mesh, attribute.domain));
  attribute.domain = Domain::corner;
}

}  // namespace

Array<Index> rowsAtCorners(const Job& job, const Mesh& mesh, Domain domain) {
  if (domain == Domain::vertex) return mesh.corners;
  const Array<Index> rows(mesh.corners.size());
  parallelBlocks(job, mesh.faceCount(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      for (Index corner = mesh.faceStart(face); corner < mesh.faceStart(face + 1); ++corner) {
        rows[corner] = domain == Domain::face ? face : corner;
      }
    }
  });
  return rows;
}

Distinct findDistinct(const Job& job, const Array<uint32_t>& words, size_t width) {
  const size_t count = words.size() / width;
  const Array<Index> numbers(count), slots(std::bit_ceil(count + count / 2 + 1), kNone);
  std::vector<Index> firsts;
  for (size_t item = 0; item < count; ++item) {
    if (item % kLightBlock == 0) job.throwIfCancelled();
    const uint32_t* row = &words[item * width];
    size_t slot = std::accumulate(row, row + width, uint64_t{1},
                                  [](uint64_t hash, uint32_t word) { return mix(hash + word); });
    for (;; ++slot) {
      Index& holder = slots[slot & (slots.size() - 1)];
      if (holder == kNone) {
        numbers[holder = item] = firsts.size();
        firsts.push_back(item);
      } else if (std::equal(row, row + width, &words[holder * width])) {
        numbers[item] = numbers[holder];
      } else {
        continue;
      }
      break;
    }
  }
  return {numbers, Array<Index>::adopt(std::move(firsts))};
}

Mesh triangulated(const Job& job, Mesh mesh) {
  const Triangulation cut = triangulationOf(job, mesh);
  mesh.derived = {};
  mesh.faceStarts = {};
  if (cut.faces.empty()) return mesh;
  mesh.corners = cut.vertices.as<Index>();
  mesh.faceParts = io::gather(job, mesh.faceParts, cut.faces);
  mesh.faceMaterials = io::gather(job, mesh.faceMaterials, cut.faces);
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain == Domain::vertex) continue;
    attribute =
        io::gather(job, attribute, attribute.domain == Domain::face ? cut.faces : cut.corners.as<Index>());
  }
  return mesh;
}

Mesh withOnVertices(const Job& job, Mesh mesh, const std::vector<std::string>& names) {
  std::vector<Attribute*> moving;
  size_t width = 1;
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain == Domain::vertex || std::ranges::count(names, attribute.name) == 0) continue;
    moveToCorners(job, mesh, attribute);
    moving.push_back(&attribute);
    width += attribute.width;
  }
  if (moving.empty()) return mesh;

  const Distinct variants = findDistinct(job, cornerKeys(job, mesh, moving, width), width);
  std::vector<Index> originals(mesh.vertexCount()), corners(mesh.vertexCount(), kNone);
  std::iota(originals.begin(), originals.end(), 0);
  const Array<Index> vertexOfVariant(variants.firsts.size());
  for (size_t variant = 0; variant < variants.firsts.size(); ++variant) {
    const Index corner = variants.firsts[variant];
    Index& vertex = vertexOfVariant[variant] = mesh.corners[corner];
    if (corners[vertex] != kNone) {
      originals.push_back(vertex);
      vertex = corners.size();
      corners.emplace_back();
    }
    corners[vertex] = corner;
  }
  checkCount(originals.size(), "vertices");

  const auto fromVertices = Array<Index>::adopt(std::move(originals)),
             fromCorners = Array<Index>::adopt(std::move(corners));
  mesh.positions = gather(job, mesh.positions, fromVertices);
  mesh.corners = io::gather(job, vertexOfVariant, variants.numbers);
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain == Domain::vertex) attribute = io::gather(job, attribute, fromVertices);
  }
  for (Attribute* attribute : moving) {
    *attribute = io::gather(job, *attribute, fromCorners);
    attribute->domain = Domain::vertex;
  }
  return mesh;
}

bool moveToVertices(const Job& job, Mesh& mesh, const std::string& name) {
  Mesh moved = withOnVertices(job, mesh, {name});
  const bool fits = moved.vertexCount() == mesh.vertexCount();
  if (fits) {
    mesh = std::move(moved);
  } else {
    std::erase_if(mesh.attributes, [&](const Attribute& attribute) { return attribute.name == name; });
  }
  return fits;
}

Mesh welded(const Job& job, Mesh mesh) {
  const Array<Vec3d> places(mesh.vertexCount());
  // Adding zero turns −0 into 0.
  for (size_t vertex = 0; vertex < places.size(); ++vertex)
    places[vertex] = mesh.positions[vertex] + Vec3d{0, 0, 0};
  const Distinct distinct = findDistinct(job, places.as<uint32_t>(), sizeof(Vec3d) / sizeof(uint32_t));
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain == Domain::vertex) moveToCorners(job, mesh, attribute);
  }
  mesh.positions = gather(job, mesh.positions, distinct.firsts);
  mesh.corners = io::gather(job, distinct.numbers, mesh.corners);
  return mesh;
}

Mesh withMaterialColors(Mesh mesh) {
  using Color = std::array<float, 4>;
  constexpr Color kWhite{1, 1, 1, 1};
  const auto isColored = [&](const Material& material) { return material.color != kWhite; };
  if (mesh.attribute("color") || std::ranges::none_of(mesh.materials, isColored)) return mesh;
  const Array<Color> colors(mesh.faceCount());
  std::ranges::transform(mesh.faceMaterials, colors.begin(), [&](Index material) {
    return material == kNone ? kWhite : mesh.materials[material].color;
  });
  mesh.attributes.push_back({"color", Domain::face, 4, colors.as<float>(), ScalarType::uint8, {}});
  return mesh;
}

const Attribute* attributeOn(const Mesh& mesh, Domain domain, std::string_view name) {
  const Attribute* attribute = mesh.attribute(name);
  return attribute && attribute->domain == domain ? attribute : nullptr;
}

}  // namespace meshlens::io
