#include "io/cells/cell_mesh.hpp"

#include <numeric>

#include "io/assembly.hpp"
#include "io/cells/cell_faces.hpp"

namespace meshlens::io {
namespace {

/// Renumbers `indices` to count only the items that they name, and returns those items in order.
Array<Index> keepUsed(std::span<Index> indices, size_t count) {
  const Array<Index> numbers(count, kNone);
  for (const Index index : indices) numbers[index] = 0;
  std::vector<Index> used;
  for (Index item = 0; item < count; ++item) {
    if (numbers[item] == kNone) continue;
    numbers[item] = used.size();
    used.push_back(item);
  }
  for (Index& index : indices) index = numbers[index];
  return Array<Index>::adopt(std::move(used));
}

void addCellParts(const CellMesh& cells, const CellFaces& faces, Mesh& mesh) {
  if (cells.parts.empty()) return;
  const Index ungrouped = cells.parts.size();
  mesh.faceParts = Array<Index>(faces.cells.size());
  for (size_t face = 0; face < faces.cells.size(); ++face) {
    const Index own = cells.cellParts[faces.cells[face]];
    mesh.faceParts[face] = min(own == kNone ? cells.cellParts[faces.fallbacks[face]] : own, ungrouped);
  }
  for (const Index part : keepUsed(mesh.faceParts, ungrouped + 1)) {
    if (part < ungrouped || !mesh.parts.empty())
      mesh.parts.push_back(part < ungrouped ? cells.parts[part] : "In no group");
  }
}

}  // namespace

Reading surfaceOf(Job& job, const CellMesh& cells) {
  const size_t count = cells.cellCount();
  const bool hasVolumes =
      findFirst(job, count, [&](size_t cell) { return cells.shapeOf(cell).isVolume(); }) < count;
  CellSkin skin;
  if (hasVolumes) {
    skin = findSkin(job, cells);
    turnOutward(job, cells, skin.sides);
  }
  CellFaces faces = facesOfCells(job, cells, skin);

  Reading reading;
  Mesh& mesh = reading.mesh;
  mesh.corners = Array<Index>::adopt(std::move(faces.corners));
  setFaceSizes(mesh, Array<Index>::adopt(faces.sizes));
  // A file of surfaces keeps its numbering. With volumes, or nodes that no face goes through, most points
  // would be left over.
  const bool leavesPoints = hasVolumes || std::ranges::any_of(cells.types, [&](uint8_t type) {
                              return (*cells.shapes)[type].straightened;
                            });
  Array<Index> pointRows;
  if (leavesPoints && !mesh.corners.empty()) {
    pointRows = keepUsed(mesh.corners, cells.points.size());
    mesh.positions = {gather(job, cells.points.single, pointRows), gather(job, cells.points.wide, pointRows)};
  } else {
    pointRows = Array<Index>(cells.points.size());
    std::iota(pointRows.begin(), pointRows.end(), 0);
    mesh.positions = cells.points;
  }
  if (hasVolumes) {
    const uint64_t volumes =
        std::ranges::count_if(cells.types, [&](uint8_t type) { return (*cells.shapes)[type].isVolume(); });
    job.warn("This is the surface of " + counted(volumes, "volume cell") + ". What lies inside is left out.");
  }
  addCellParts(cells, faces, mesh);
  addFields(job, cells, faces, pointRows, reading);
  return reading;
}

}  // namespace meshlens::io
