#include "mesh/mend/add_cover.hpp"

namespace meshlens {
namespace {

/// Whether a seam of the texture reaches the rim. Coordinates blended across one would smear the whole image.
bool crossesSeam(const Job& job, const Mesh& mesh, const Rim& rim) {
  const Attribute* uv = mesh.attribute("uv");
  if (!uv) return false;
  const auto at = [&](Index corner) {
    return uv->values.slice(size_t{rowAt(job, mesh, uv->domain, corner)} * uv->width, uv->width);
  };
  for (size_t i = 0; i < rim.size(); ++i) {
    if (!std::ranges::equal(at(rim.edges[i].half), at(rim.edges[rim.next[i]].corner))) return true;
  }
  return false;
}

}  // namespace

std::vector<Vec3d> placesOf(const Job& job, const Mesh& mesh, Frame frame, const Rim& rim,
                            const Cover& cover) {
  std::vector<Vec3d> places;
  for (const RimEdge& edge : rim.edges)
    places.push_back(mesh.positions[rowAt(job, mesh, Domain::vertex, edge.corner)]);
  for (size_t i = rim.size(); i < cover.points.size(); ++i) {
    const Vec3d place = cover.points[i] / frame.scale + frame.origin;
    places.push_back(mesh.positions.wide.empty() ? place.as<float>().as<double>() : place);
  }
  return places;
}

void addCover(const Job& job, const Mesh& mesh, Frame frame, const Rim& rim, const Cover& cover,
              Editor& editor) {
  const std::vector<Vec3d> places = placesOf(job, mesh, frame, rim, cover);
  const Index donor = rim.edges[0].corner;
  const bool oneUv = rim.loops > 1 || crossesSeam(job, mesh, rim);
  std::vector<Index> points, values;
  for (const RimEdge& edge : rim.edges) {
    points.push_back(edge.from);
    const Index own = edge.corner;
    values.push_back(oneUv ? editor.addBlend({.of = {own, own, own}, .uvFrom = donor}) : own);
  }
  for (const auto [a, b] : cover.parents) {
    points.push_back(editor.addPoint(places[points.size()]));
    values.push_back(editor.blend(values[a], values[b], 0.5f));
  }
  for (const auto [a, b, c] : cover.triangles)
    editor.add({points[a], points[b], points[c]}, {values[a], values[b], values[c]}, donor / 3);
}

}  // namespace meshlens
