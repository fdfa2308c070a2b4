#include "mesh/pick_rows.hpp"
#include "mesh/reduce/channels.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/elements.hpp"
#include "mesh/reduce/folding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Whether two of the file's vertices at one place differ in a value that the result keeps on vertices.
bool needsSplitVertices(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  if (surface.points.size() == mesh.vertexCount()) return false;
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    const Attribute& attribute = mesh.attributes[i];
    if (attribute.domain != Domain::vertex ||
        derive<Channels>(exec, mesh).entries[i].route == Route::recomputed)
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
  const bool isNormal = is(attribute, "normal", 3), tangent = isTangent(attribute);
  return exec.download(exec.tabulate<float>(sites.count * width, [=] ML_DEVICE(size_t i) {
    const float* values = wedges.valuesOf(wedges.at(sites.corner(i / width))) + channel;
    if (tangent) return tangentComponent(values, i % 4);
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

Mesh meshOf(Exec& exec, const Draft& last, const Mesh& original) {
  // Programs that do not weld would blend the normals of two sides that share their vertices to nothing.
  const bool hadCopies = derive<Surface>(exec, original).points.size() < original.vertexCount();
  const Draft draft = inFileOrder(exec, unfolded(exec, last, hadCopies));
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
    mesh.faceParts = pickRows(exec.job, original.faceParts, 1, faces);
    mesh.faceMaterials = pickRows(exec.job, original.faceMaterials, 1, faces);
  }
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    Attribute& attribute = mesh.attributes[i];
    const Channels::Entry entry = derive<Channels>(exec, original).entries[i];
    if (entry.route == Route::nearest) {
      const Array<Index> rows = nearestElements(exec, wedges, original, sitesOn(attribute.domain));
      attribute.values = pickRows(exec.job, attribute.values, attribute.width, rows);
      attribute.exact = pickRows(exec.job, attribute.exact, attribute.width, rows);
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
