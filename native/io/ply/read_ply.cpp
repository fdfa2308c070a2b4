#include "io/cloud.hpp"
#include "io/ply/packed_splats.hpp"
#include "io/ply/ply_attributes.hpp"
#include "io/readers.hpp"
#include "io/rows.hpp"

namespace meshlens::io {
namespace {

/// Gives the elements "vertex", "face" and "tristrips" their meaning, in whatever order they come.
class MeshBuilder {
 public:
  /// `vertices` is for a header that has another name for them.
  MeshBuilder(Job& job, const PlyHeader& header, const PlyElement* vertices = nullptr)
      : job_(job), header_(header), vertexElement_(vertices) {
    for (const PlyElement& element : header.elements) {
      if (!vertexElement_ && isKeyword(element.name, "vertex")) vertexElement_ = &element;
      if (!faceElement_ && element.count > 0 && isKeyword(element.name, "face")) faceElement_ = &element;
    }
    if (!vertexElement_) refuse("the header declares no \"vertex\" element");
    checkCount(vertexElement_->count, "vertices");
    if (faceElement_) checkCount(faceElement_->count, "faces");
    if (PackedSplats::areIn(*vertexElement_)) splats_.emplace();
  }

  void add(PlyTable table) {
    if (splats_ && splats_->take(table)) return;
    if (table.element == vertexElement_) {
      addVertices(table);
    } else if (table.element == faceElement_) {
      addFaces(table);
    } else if (isKeyword(table.element->name, "tristrips")) {
      addStrips(table);
    } else {
      job_.warn("Left out " + counted(table.element->count, quoted(table.element->name) + " element") + ".");
    }
  }

  Reading finish() {
    if (splats_) {
      PlyTable unpacked = splats_->unpack(job_);
      addVertices(unpacked);
    }
    if (!stripCorners_.empty()) appendStrips();
    // In a mesh, a vertex that is not finite is a fault.
    if (!strayPoints_.empty() && (!mesh_.corners.empty() || !dropStrayPoints(job_, mesh_)))
      refuse(strayPoints_);
    if (!mesh_.attribute("uv") || header_.textureFiles.empty()) return {std::move(mesh_), {}, {}};
    for (const std::string& file : header_.textureFiles) mesh_.materials.emplace_back().name = file;
    if (mesh_.faceMaterials.empty()) mesh_.faceMaterials = Array<Index>(mesh_.faceCount(), 0);
    return {std::move(mesh_), {}, header_.textureFiles};
  }

 private:
  void addVertices(PlyTable& table) {
    std::vector axes{takeScalar(table, {"x"}), takeScalar(table, {"y"}), takeScalar(table, {"z"})};
    if (!axes[0] || !axes[1]) refuse("the header gives the vertices no \"x\" and \"y\" properties");
    const bool narrow = std::ranges::all_of(axes, [](const auto& axis) {
      return !axis || axis->property->type == PlyType::float32 || sizeOf(axis->property->type) < 4;
    });
    if (narrow) {
      mesh_.positions.single = checked(table, interleave<float>(job_, axes)).as<Vec3f>();
    } else {
      mesh_.positions.wide = checked(table, interleave<double>(job_, axes)).as<Vec3d>();
    }
    axes.clear();
    addAttributes(job_, table, Domain::vertex, mesh_);
  }

  template <class T>
  Array<T> checked(const PlyTable& table, Array<T> coordinates) {
    const size_t bad =
        findFirst(job_, coordinates.size(), [&](size_t i) { return !isCoordinate(coordinates[i]); });
    if (bad < coordinates.size())
      strayPoints_ = table.place(bad / 3) + ": " + badCoordinate(coordinates[bad]);
    return coordinates;
  }

  static PlyColumn takeIndexList(PlyTable& table) {
    if (const auto list =
            takeList(table, {"vertex_indices", "vertex_index", "vertex_ids", "vertices", "indices"}))
      return *list;
    refuse("the header gives the " + table.element->plural() + " no list \"vertex_indices\"");
  }

  /// With `restarts`, −1 becomes kNone.
  Array<Index> indicesOf(const PlyTable& table, const PlyColumn& list, bool restarts) const {
    const uint64_t count = vertexElement_->count;
    checkCount(list.size(), "corners");
    return list.visitValues([&]<class T>(const Array<T>& values) {
      const auto isRestart = [&](T value) { return restarts && value == static_cast<T>(-1); };
      const size_t bad = findFirst(job_, values.size(), [&](size_t i) {
        if constexpr (std::is_integral_v<T>) {
          return static_cast<uint64_t>(values[i]) >= count && !isRestart(values[i]);
        } else {
          return !(values[i] >= 0 && static_cast<double>(values[i]) < count &&
                   values[i] == std::floor(values[i])) &&
                 !isRestart(values[i]);
        }
      });
      if (bad < values.size()) {
        const double index = values[bad];
        const bool whole = std::fabs(index) < 0x1p63 && index == std::floor(index);
        refuse(table.place(list.rowOf(bad)) + ": " +
               (whole ? badIndex("vertex", static_cast<int64_t>(index), count) + ", counted from 0"
                      : "a vertex's index is not a whole number in range"));
      }
      if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(Index)) {
        return values.template as<Index>();
      } else {
        const Array<Index> indices(values.size());
        parallelBlocks(job_, values.size(), kLightBlock, [&](size_t begin, size_t end) {
          for (size_t i = begin; i < end; ++i)
            indices[i] = isRestart(values[i]) ? kNone : static_cast<Index>(values[i]);
        });
        return indices;
      }
    });
  }

  void addFaces(PlyTable& table) {
    const PlyColumn list = takeIndexList(table);
    mesh_.corners = indicesOf(table, list, false);
    if (!list.starts.empty()) {
      mesh_.faceStarts = list.starts;
    } else if (list.length != 3) {
      setFaceSizes(mesh_, Array<Index>(table.element->count, list.length));
    }
    if (const auto uvs = takeList(table, {"texcoord"}); uvs && uvs->size() > 0) addCornerUvs(*uvs);
    if (const auto numbers = header_.textureFiles.empty() ? std::nullopt : takeScalar(table, {"texnumber"})) {
      const Array<double> values = interleave<double>(job_, {numbers});
      mesh_.faceMaterials = Array<Index>(values.size());
      std::ranges::transform(values, mesh_.faceMaterials.begin(), [&](double number) {
        return number >= 0 && number < header_.textureFiles.size() ? static_cast<Index>(number) : kNone;
      });
    }
    addAttributes(job_, table, Domain::face, mesh_);
  }

  /// MeshLab's custom. A face without a texture may have an empty list.
  void addCornerUvs(const PlyColumn& list) {
    const Array<float> given = interleave<float>(job_, {list}), uvs(2 * mesh_.corners.size());
    parallelBlocks(job_, mesh_.faceCount(), kLightBlock, [&](size_t begin, size_t end) {
      for (size_t face = begin; face < end; ++face) {
        const size_t first = 2 * size_t{mesh_.faceStart(face)},
                     count = 2 * size_t{mesh_.faceStart(face + 1)} - first;
        const size_t start = list.start(face), held = list.start(face + 1) - start;
        for (size_t k = 0; k < count; ++k) uvs[first + k] = k < held ? given[start + k] : 0;
      }
    });
    mesh_.setAttribute({"uv", Domain::corner, 2, uvs, ScalarType::float32, {}});
  }

  /// Every second triangle of a strip is turned over. One that repeats a vertex only joins two strips.
  void addStrips(PlyTable& table) {
    const PlyColumn list = takeIndexList(table);
    const Array<Index> indices = indicesOf(table, list, true);
    for (uint64_t row = 0; row < table.element->count; ++row) {
      for (size_t at = list.start(row), run = 0; at < list.start(row + 1); ++at) {
        if (at % kLightBlock == 0) job_.throwIfCancelled();
        run = indices[at] == kNone ? 0 : run + 1;
        if (run < 3) continue;
        const Triangle triangle{indices[at - 1 - run % 2], indices[at - 2 + run % 2], indices[at]};
        if (!repeatsVertex(triangle))
          stripCorners_.insert(stripCorners_.end(), {triangle.x, triangle.y, triangle.z});
      }
    }
  }

  void appendStrips() {
    const Array<Index> sizes(mesh_.faceCount() + stripCorners_.size() / 3, 3);
    for (size_t face = 0; face < mesh_.faceCount(); ++face)
      sizes[face] = mesh_.faceStart(face + 1) - mesh_.faceStart(face);
    stripCorners_.insert(stripCorners_.begin(), mesh_.corners.begin(), mesh_.corners.end());
    mesh_.corners = Array<Index>::adopt(std::move(stripCorners_));
    setFaceSizes(mesh_, sizes);
    mesh_.faceMaterials = {};
    if (std::erase_if(mesh_.attributes,
                      [](const Attribute& attribute) { return attribute.domain != Domain::vertex; })) {
      job_.warn("Left out the faces' properties, which the triangle strips do not have.");
    }
  }

  Job& job_;
  const PlyHeader& header_;
  const PlyElement* vertexElement_;
  const PlyElement* faceElement_ = nullptr;
  std::optional<PackedSplats> splats_;
  Mesh mesh_;
  std::vector<Index> stripCorners_;
  /// The place and cause of the first coordinate that is not finite.
  std::string strayPoints_;
};

}  // namespace

Reading cloudOfTable(Job& job, const PlyHeader& header, PlyTable table) {
  MeshBuilder builder(job, header, table.element);
  builder.add(std::move(table));
  return builder.finish();
}

Reading readPly(Job& job, const Source& source) {
  const PlyHeader header = readPlyHeader(job, source);
  const size_t earlierWarnings = job.warnings.size();
  const auto build = [&](const auto& readTables, const auto& body) {
    job.warnings.resize(earlierWarnings);
    MeshBuilder builder(job, header);
    readTables(job, body, header, [&](PlyTable table) { builder.add(std::move(table)); });
    return builder.finish();
  };
  if (header.encoding != PlyHeader::Encoding::text) return build(readBinaryTables, source);
  const Text text(job, source);
  return readRowsOrReflow([&] { return build(readTextTables, text); },
                          [&] { return reflowTables(text, header); });
}

}  // namespace meshlens::io
