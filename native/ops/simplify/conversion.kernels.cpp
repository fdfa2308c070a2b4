#include "ops/simplify/conversion.hpp"

#include "core/bits.hpp"
#include "core/small_sort.hpp"
#include "exec/threads.hpp"
#include "mesh/ordered_surface.hpp"
#include "ops/simplify/elements.hpp"

namespace meshlens::ML_BACKEND {
namespace {

bool is(const Attribute& attribute, std::string_view name, int width) {
  return attribute.name == name && attribute.width == width;
}

/// Whether the normals only restate each face's own.
bool isFaceted(Exec& exec, const Mesh& mesh, const Attribute& normals) {
  if (normals.domain == Domain::face) return true;
  const Column column = Column::of(exec, mesh, normals);
  return 0 == exec.countIf(mesh.triangleCount(), [=] ML_DEVICE(size_t t) {
    bool differs = false;
    for (int k = 0; k < 6; ++k) differs |= column.at(3 * t + 1 + k / 3)[k % 3] != column.at(3 * t)[k % 3];
    return differs;
  });
}

/// Whether the average vertex is in more than three UV islands.
bool isScattered(Exec& exec, const Mesh& mesh, const Attribute& uvs) {
  if (uvs.domain == Domain::face) return false;
  const Column column = Column::of(exec, mesh, uvs);
  const Groups corners = derive<VertexCorners>(exec, mesh);
  const uint64_t islands = exec.reduce(corners.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t point) {
    const Groups::Members mine = corners[point];
    Index count = 0;
    for (Index i = 0; i < min<Index>(mine.size(), 16); ++i) {
      const float* uv = column.at(mine[i]);
      Index first = 0;
      while (first < i && (column.at(mine[first])[0] != uv[0] || column.at(mine[first])[1] != uv[1])) ++first;
      count += first == i;
    }
    return count;
  });
  return islands > 3 * uint64_t{corners.size()};
}

/// How an attribute reaches the result.
enum class Route {
  /// Blended along with each collapse.
  blended,
  /// From the nearest original: whole numbers are labels, and a face stays the face it was.
  nearest,
  /// From the new faces.
  recomputed,
};

struct Layout {
  struct Entry {
    Route route;
    /// Where its values start among a wedge's, or −1.
    int channel = -1;
  };
  /// One for each attribute.
  std::vector<Entry> entries;
  int width = 0, uvEnd = 0, colourEnd = 0;
  bool hasScatteredUvs = false;

  static Layout build(Exec& exec, const Mesh& mesh) {
    Layout layout;
    for (const Attribute& attribute : mesh.attributes) {
      if (is(attribute, "uv", 2)) layout.hasScatteredUvs = isScattered(exec, mesh, attribute);
      const bool normal = is(attribute, "normal", 3);
      const bool continuous = normal || is(attribute, "uv", 2) || is(attribute, "color", 4) ||
                              attribute.stored == ScalarType::float32 ||
                              attribute.stored == ScalarType::float64;
      layout.entries.push_back({normal && isFaceted(exec, mesh, attribute)       ? Route::recomputed
                                : continuous && attribute.domain != Domain::face ? Route::blended
                                                                                 : Route::nearest});
    }
    const auto allot = [&](const auto& wanted) {
      for (size_t i = 0; i < mesh.attributes.size(); ++i) {
        if (layout.entries[i].channel >= 0 || !wanted(i)) continue;
        layout.entries[i].channel = layout.width;
        layout.width += mesh.attributes[i].width;
      }
      return layout.width;
    };
    // Colours on faces have channels too, so that the lines between them count as seams.
    layout.uvEnd =
        allot([&](size_t i) { return is(mesh.attributes[i], "uv", 2) && !layout.hasScatteredUvs; });
    layout.colourEnd = allot([&](size_t i) { return is(mesh.attributes[i], "color", 4); });
    allot([&](size_t i) { return layout.entries[i].route == Route::blended; });
    return layout;
  }
};

/// For each corner of the Surface, a hash of its values in `columns`.
Buffer<uint64_t> hashCorners(Exec& exec, size_t cornerCount, const std::vector<Column>& columns) {
  const Buffer<uint64_t> hashes = exec.zeroed<uint64_t>(cornerCount);
  for (const Column& column : columns) {
    exec.forEach(cornerCount, [=] ML_DEVICE(size_t corner) {
      uint64_t hash = hashes[corner];
      // Adding zero turns −0 into 0.
      for (int k = 0; k < column.width; ++k)
        hash = mix(hash + 1 + bitCast<uint32_t>(column.at(corner)[k] + 0.0f));
      hashes[corner] = hash;
    });
  }
  return hashes;
}

/// Numbers the wedges vertex by vertex, and fills in `triangles` and `sourceCorner`.
void findWedges(Exec& exec, const Surface& surface, const Buffer<uint64_t>& hashes, Wedges& wedges) {
  const Groups corners = VertexCorners::of(exec, surface.triangles, surface.points.size());
  const Buffer<Index> firstWedge = exec.offsets(corners.size(), [=] ML_DEVICE(size_t point) {
    Index* mine = corners.members.data() + corners.starts[point];
    const Index size = corners[point].size();
    sortInPlace(mine, size,
                [&](Index a, Index b) { return hashes[a] != hashes[b] ? hashes[a] < hashes[b] : a < b; });
    Index count = 0;
    for (Index i = 0; i < size; ++i) count += i == 0 || hashes[mine[i]] != hashes[mine[i - 1]];
    return count;
  });
  const Buffer<Index> wedgeOf(hashes.size()), sourceCorner(exec.last(firstWedge));
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t point) {
    const Groups::Members mine = corners[point];
    Index next = firstWedge[point];
    for (Index i = 0; i < mine.size(); ++i) {
      if (i == 0 || hashes[mine[i]] != hashes[mine[i - 1]]) sourceCorner[next++] = mine[i];
      wedgeOf[mine[i]] = next - 1;
    }
  });
  wedges.triangles = exec.gather(wedgeOf.as<Triangle>(), wedges.sourceTriangle);
  wedges.sourceCorner = sourceCorner;
}

Buffer<uint64_t> regionsOf(Exec& exec, const Mesh& mesh) {
  if (mesh.faceParts.empty() && mesh.faceMaterials.empty()) return {};
  const Elements& elements = derive<Elements>(exec, mesh);
  const Buffer<Index> parts = exec.upload(mesh.faceParts), materials = exec.upload(mesh.faceMaterials);
  return exec.tabulate<uint64_t>(mesh.triangleCount(), [=] ML_DEVICE(size_t t) {
    const size_t face = elements.at(Domain::face, 3 * t);
    return uint64_t{parts.empty() ? 0 : parts[face]} << 32 | (materials.empty() ? 0 : materials[face]);
  });
}

Wedges wedgesOf(Exec& exec, const Mesh& mesh, const Buffer<Index>& sourceTriangle) {
  const Layout& layout = derive<Layout>(exec, mesh);
  const auto isRecomputed = [](const Layout::Entry& entry) { return entry.route == Route::recomputed; };
  Wedges wedges{{},           sourceTriangle, regionsOf(exec, mesh), {},
                layout.width, layout.uvEnd,   layout.colourEnd,      {}};
  if (wedges.regions.empty() && std::ranges::all_of(layout.entries, isRecomputed)) return {};

  std::vector<Column> columns;
  std::vector<int> channels;
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    const Layout::Entry entry = layout.entries[i];
    if (entry.channel < 0 && (isRecomputed(entry) || mesh.attributes[i].domain == Domain::face)) continue;
    columns.push_back(Column::of(exec, mesh, mesh.attributes[i]));
    channels.push_back(entry.channel);
  }
  findWedges(exec, derive<Surface>(exec, mesh), hashCorners(exec, 3 * mesh.triangleCount(), columns), wedges);
  wedges.values = Buffer<float>(wedges.sourceCorner.size() * layout.width);
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column column = columns[i];
    const int channel = channels[i];
    exec.forEach(channel < 0 ? 0 : wedges.sourceCorner.size(), [=] ML_DEVICE(size_t wedge) {
      for (int k = 0; k < column.width; ++k)
        wedges.valuesOf(wedge)[channel + k] = column.at(wedges.sourceCorner[wedge])[k];
    });
  }
  return wedges;
}

/// Whether two of the file's vertices at one place differ in a value that the result keeps on vertices.
bool needsSplitVertices(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  if (surface.points.size() == mesh.vertexCount()) return false;
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    const Attribute& attribute = mesh.attributes[i];
    if (attribute.domain != Domain::vertex ||
        derive<Layout>(exec, mesh).entries[i].route == Route::recomputed)
      continue;
    const Buffer<uint32_t> bits = exec.upload(attribute.values).as<uint32_t>();
    const size_t width = attribute.width;
    const auto differs = [=] ML_DEVICE(size_t value) {
      const Index point = surface.weldedVertex[value / width];
      return point != kNone && bits[value] != bits[surface.fileVertex[point] * width + value % width];
    };
    if (exec.countIf(bits.size(), differs) > 0) return true;
  }
  return false;
}

/// For each vertex that `triangles` uses, its first corner. Renumbers `triangles` to match.
Buffer<Index> keepUsedVertices(Exec& exec, Buffer<Triangle>& triangles, size_t vertexCount) {
  const Buffer<Index> corners = triangles.as<Index>(), first = exec.filled(vertexCount, kNone);
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t corner) { fetchMin(first[corners[corner]], corner); });
  const Buffer<Index> used = exec.select(vertexCount, [=] ML_DEVICE(size_t v) { return first[v] != kNone; });
  const Buffer<Index> place =
      exec.offsets(vertexCount, [=] ML_DEVICE(size_t v) { return first[v] != kNone; });
  triangles = exec.gather(place, corners).as<Triangle>();
  return exec.gather(first, used);
}

template <class T>
Array<Vec3<T>> positionsAt(Exec& exec, const Draft& draft, const Mesh& original,
                           const Buffer<Index>& corners) {
  const Surface& surface = derive<Surface>(exec, original);
  const Source& source = derive<Source>(exec, original);
  return exec.download(exec.tabulate<Vec3<T>>(corners.size(), [=] ML_DEVICE(size_t i) {
    const Index vertex = vertexAt(draft.triangles, corners[i]), point = draft.sourcePoint[vertex];
    const bool stayed = draft.points[vertex] == surface.points[point];
    const Vec3d position =
        stayed ? source.position(surface.fileVertex[point]) : surface.frame.toWorld(draft.points[vertex]);
    return position.template as<T>();
  }));
}

/// Rows of `width` values, picked on the host.
template <class T>
Array<T> rowsOf(const Job& job, const Array<T>& values, size_t width, const Array<Index>& rows) {
  if (values.empty()) return {};
  const Array<T> picked(rows.size() * width);
  parallelBlocks(job, rows.size(), 1 << 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) std::copy_n(&values[rows[i] * width], width, &picked[i * width]);
  });
  return picked;
}

/// The result's elements in one domain, each as a corner of the draft.
struct Sites {
  Domain domain;
  size_t count;
  Buffer<Index> vertexCorners;

  ML_DEVICE Index corner(size_t i) const {
    return domain == Domain::vertex ? vertexCorners[i] : domain == Domain::face ? 3 * i : i;
  }
};

Array<Index> nearestElements(Exec& exec, const Wedges& wedges, const Mesh& original, const Sites& sites) {
  const Elements& elements = derive<Elements>(exec, original);
  return exec.download(exec.tabulate<Index>(sites.count, [=] ML_DEVICE(size_t i) {
    const bool isFace = sites.domain == Domain::face;
    return elements.at(sites.domain, isFace ? 3 * wedges.sourceTriangle[i]
                                            : wedges.sourceCorner[wedges.at(sites.corner(i))]);
  }));
}

Array<float> blendedValues(Exec& exec, const Wedges& wedges, const Sites& sites, int channel,
                           const Attribute& attribute) {
  const size_t width = attribute.width;
  const bool isNormal = is(attribute, "normal", 3);
  return exec.download(exec.tabulate<float>(sites.count * width, [=] ML_DEVICE(size_t i) {
    const float* values = wedges.valuesOf(wedges.at(sites.corner(i / width))) + channel;
    return isNormal ? normalized(Vec3f{values[0], values[1], values[2]})[i % 3] : values[i % width];
  }));
}

/// So that the faces of each part and material stay together.
Draft inFileOrder(Exec& exec, Draft draft) {
  if (draft.wedges.regions.empty()) return draft;
  Buffer<Index> order = exec.tabulate<Index>(draft.triangles.size(), [] ML_DEVICE(size_t t) { return t; });
  draft.wedges.sourceTriangle = exec.copy(draft.wedges.sourceTriangle);
  exec.sortPairs(draft.wedges.sourceTriangle, order);
  draft.triangles = exec.gather(draft.triangles, order);
  draft.wedges.triangles = exec.gather(draft.wedges.triangles, order);
  return draft;
}

Array<float> normalsOf(Exec& exec, const Draft& draft) {
  const Buffer<Vec3f> normals = exec.tabulate<Vec3f>(
      draft.triangles.size(), [=] ML_DEVICE(size_t t) { return normalized(draft.corners(t).areaVector()); });
  return exec.download(normals).as<float>();
}

}  // namespace

bool hasScatteredUvs(Exec& exec, const Mesh& mesh) { return derive<Layout>(exec, mesh).hasScatteredUvs; }

Draft draftOf(Exec& exec, const Mesh& mesh) {
  const OrderedSurface ordered = OrderedSurface::of(exec, derive<Surface>(exec, mesh));
  return {ordered.points, ordered.triangles, ordered.sourcePoint,
          exec.filled<uint8_t>(ordered.points.size(), kUnexamined),
          wedgesOf(exec, mesh, ordered.sourceTriangle)};
}

Mesh meshOf(Exec& exec, const Draft& last, const Mesh& original) {
  const Draft draft = inFileOrder(exec, last);
  const Wedges& wedges = draft.wedges;
  const bool split = needsSplitVertices(exec, original);
  Buffer<Triangle> triangles = split ? wedges.triangles : draft.triangles;
  const Buffer<Index> vertexCorners =
      keepUsedVertices(exec, triangles, split ? wedges.sourceCorner.size() : draft.points.size());

  Mesh mesh = original;
  mesh.corners = exec.download(triangles).as<Index>();
  mesh.faceStarts = {};
  mesh.positions = {};
  // Far from zero, float32 is too coarse to hold the new places.
  if (original.positions.wide.empty() && derive<Surface>(exec, original).frame.origin == Vec3d{0, 0, 0})
    mesh.positions.single = positionsAt<float>(exec, draft, original, vertexCorners);
  else
    mesh.positions.wide = positionsAt<double>(exec, draft, original, vertexCorners);

  const auto sitesOn = [&](Domain domain) { return Sites{domain, mesh.count(domain), vertexCorners}; };
  if (!wedges.regions.empty()) {
    const Array<Index> faces = nearestElements(exec, wedges, original, sitesOn(Domain::face));
    mesh.faceParts = rowsOf(exec.job, original.faceParts, 1, faces);
    mesh.faceMaterials = rowsOf(exec.job, original.faceMaterials, 1, faces);
  }
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    Attribute& attribute = mesh.attributes[i];
    const Layout::Entry entry = derive<Layout>(exec, original).entries[i];
    if (entry.route == Route::nearest) {
      const Array<Index> rows = nearestElements(exec, wedges, original, sitesOn(attribute.domain));
      attribute.values = rowsOf(exec.job, attribute.values, attribute.width, rows);
      attribute.exact = rowsOf(exec.job, attribute.exact, attribute.width, rows);
      continue;
    }
    attribute.exact = {};
    if (entry.route == Route::recomputed) attribute.domain = Domain::face;
    attribute.values = entry.route == Route::recomputed
                           ? normalsOf(exec, draft)
                           : blendedValues(exec, wedges, sitesOn(attribute.domain), entry.channel, attribute);
  }
  return mesh;
}

}  // namespace meshlens::ML_BACKEND
