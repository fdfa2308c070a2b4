#include "core/bits.hpp"
#include "core/small_sort.hpp"
#include "mesh/ordered_surface.hpp"
#include "mesh/reduce/channels.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/elements.hpp"

namespace meshlens::ML_BACKEND {
namespace {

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
  std::vector<Column> labels;
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    if (derive<Channels>(exec, mesh).entries[i].marksRegions)
      labels.push_back(Column::of(exec, mesh, mesh.attributes[i]));
  }
  if (mesh.faceParts.empty() && mesh.faceMaterials.empty() && labels.empty()) return {};
  const Buffer<uint64_t> hashes = hashCorners(exec, labels.empty() ? 0 : 3 * mesh.triangleCount(), labels);
  const Elements& elements = derive<Elements>(exec, mesh);
  const Buffer<Index> parts = exec.upload(mesh.faceParts), materials = exec.upload(mesh.faceMaterials);
  return exec.tabulate<uint64_t>(mesh.triangleCount(), [=] ML_DEVICE(size_t t) {
    const size_t face = elements.at(Domain::face, 3 * t);
    return (uint64_t{parts.empty() ? 0 : parts[face]} << 32 | (materials.empty() ? 0 : materials[face])) ^
           (hashes.empty() ? 0 : hashes[3 * t]);
  });
}

Wedges wedgesOf(Exec& exec, const Mesh& mesh, const Buffer<Index>& sourceTriangle) {
  const Channels& carried = derive<Channels>(exec, mesh);
  const auto isRecomputed = [](const Channels::Entry& entry) { return entry.route == Route::recomputed; };
  Wedges wedges{carried, {}, sourceTriangle, regionsOf(exec, mesh)};
  if (wedges.regions.empty() && std::ranges::all_of(carried.entries, isRecomputed)) return wedges;

  std::vector<Column> columns;
  std::vector<int> channels;
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    const Channels::Entry entry = carried.entries[i];
    if (entry.channel < 0 && (isRecomputed(entry) || mesh.attributes[i].domain == Domain::face)) continue;
    columns.push_back(Column::of(exec, mesh, mesh.attributes[i]));
    channels.push_back(entry.channel);
  }
  findWedges(exec, derive<Surface>(exec, mesh), hashCorners(exec, 3 * mesh.triangleCount(), columns), wedges);
  wedges.values = Buffer<float>(wedges.sourceCorner.size() * carried.width);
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

}  // namespace

Draft draftOf(Exec& exec, const Mesh& mesh) {
  const OrderedSurface ordered = OrderedSurface::of(exec, derive<Surface>(exec, mesh));
  return {ordered.points, ordered.triangles, ordered.sourcePoint,
          exec.filled<uint8_t>(ordered.points.size(), kUnexamined),
          wedgesOf(exec, mesh, ordered.sourceTriangle)};
}

}  // namespace meshlens::ML_BACKEND
