#include "mesh/edit/changes.hpp"

#include "mesh/highlight.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {
namespace {

template <class Predicate>
std::vector<Index> trianglesWhere(const Job& job, const Mesh& mesh, const Predicate& facePasses) {
  const Triangulation& cut = triangulationOf(job, mesh);
  std::vector<Index> triangles;
  for (Index t = 0; t < cut.size(); ++t) {
    if (facePasses(cut.face(t))) triangles.push_back(t);
  }
  return triangles;
}

}  // namespace

Changes Changes::of(const Job& job, const Mesh& original, const Revision& revision) {
  const Array<Revision::Lineage>& lineage = revision.lineage;
  if (lineage.empty()) return {};
  std::vector<bool> survives(original.faceCount());
  for (const Revision::Lineage from : lineage) {
    if (from.face != kNone) survives[from.face] = true;
  }
  const Mesh& mesh = *revision.mesh;
  const auto isAdded = [&](Index face) { return lineage[face].face == kNone; };
  return {trianglesWhere(job, mesh, isAdded),
          trianglesWhere(job, mesh, [&](Index face) { return lineage[face].flipped && !isAdded(face); }),
          trianglesWhere(job, mesh, [&](Index face) { return lineage[face].cut && !isAdded(face); }),
          trianglesWhere(job, original, [&](Index face) { return !survives[face]; })};
}

Value highlightOf(const Job& job, const Mesh& mesh, const std::vector<Index>& triangles) {
  const Triangulation& cut = triangulationOf(job, mesh);
  Highlight drawn(triangles.size(), 5 * Highlight::kUsualLimit);
  for (size_t i = 0; i < drawn.shown(); ++i) {
    const Triangle v = cut.vertices[triangles[drawn.sample(i)]];
    drawn.addTriangle({mesh.positions[v.x], mesh.positions[v.y], mesh.positions[v.z]});
  }
  return drawn.toValue();
}

}  // namespace meshlens
