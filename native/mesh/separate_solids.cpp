#include "mesh/separate_solids.hpp"

#include <algorithm>

#include "mesh/pick_rows.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {

const SeparateSolids& separateSolidsOf(const Job& job, const Mesh& mesh) {
  return mesh.derived.get<SeparateSolids>(Backend::host, [&] {
    SeparateSolids solids;
    if (mesh.faceParts.empty() || mesh.partSolids.size() != mesh.parts.size()) return solids;
    const Triangulation& cut = triangulationOf(job, mesh);
    solids.ofTriangle = Array<Index>(cut.size());
    solids.ofVertex = Array<Index>(mesh.vertexCount(), kNone);
    solids.triangles.resize(std::ranges::max(mesh.partSolids) + 1);
    solids.boxes.assign(solids.size(), Box3d::empty());
    for (Index t = 0; t < cut.size(); ++t) {
      const Index solid = solids.ofTriangle[t] = mesh.partSolids[mesh.faceParts[cut.face(t)]];
      solids.triangles[solid].push_back(t);
      for (int k = 0; k < 3; ++k) {
        solids.ofVertex[cut.vertices[t][k]] = solid;
        solids.boxes[solid] = solids.boxes[solid].merged(Box3d::around(mesh.positions[cut.vertices[t][k]]));
      }
    }
    return solids;
  });
}

MeshRef meshOfTriangles(const Job& job, const Mesh& mesh, std::span<const Index> triangles) {
  const Array<Index> corners = pickRows(job, triangulationOf(job, mesh).vertices, 1, triangles).as<Index>();
  // A solid's vertices lie together in the file, so their range is hardly longer than their number.
  const auto [first, last] = std::ranges::minmax(corners);
  std::vector<Index> places(last - first + 1, kNone), vertices;
  for (Index& corner : corners) {
    Index& place = places[corner - first];
    if (place == kNone) place = vertices.size(), vertices.push_back(corner);
    corner = place;
  }
  return share({.positions = {pickRows(job, mesh.positions.single, 1, vertices),
                              pickRows(job, mesh.positions.wide, 1, vertices)},
                .corners = corners});
}

MeshRef asOneSurface(const MeshRef& mesh) {
  if (mesh->partSolids.empty()) return mesh;
  Mesh joined = *mesh;
  joined.partSolids.clear();
  return share(std::move(joined));
}

}  // namespace meshlens
