#include "ops/probe/describe.hpp"

#include "mesh/field/thickness.hpp"
#include "mesh/normals.hpp"
#include "mesh/triangulation.hpp"
#include "ops/maps/maps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr size_t kLongestOutline = 256;

/// Kept, since the user clicks again and again.
struct ProbedNormals {
  Buffer<Vec3f> atVertices;

  static ProbedNormals build(Exec& exec, const Mesh& mesh) {
    return {vertexNormals<float>(exec, mesh, Weight::angle)};
  }
};

void listAttributes(const Mesh& mesh, Domain domain, size_t row, Value::List& list) {
  for (const Attribute& attribute : mesh.attributes) {
    if (attribute.domain != domain) continue;
    Value::List values;
    for (size_t i = row * attribute.width; i < (row + 1) * attribute.width; ++i)
      values.push_back(attribute.exact.empty() ? attribute.values[i] : attribute.exact[i]);
    list.push_back(record({{"name", attribute.name}, {"values", values}}));
  }
}

Value valueOrNull(double value) { return std::isnan(value) ? Value() : Value(value); }
Value onlyValue(Exec& exec, const Buffer<float>& values) { return valueOrNull(exec.read(values, 0)); }

Index indexAmong(const Value& params, size_t count, const std::string& one, const std::string& many) {
  const uint64_t index = params["index"].count();
  if (index < count) return index;
  throw Error(ErrorKind::usage, count == 0 ? "has no " + many
                                           : "has no " + one + " " + formatCount(index) + ": its " + many +
                                                 " are numbered from 0 to " + formatCount(count - 1));
}

Value probeVertex(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  return record(
      {{"vertex", describeVertex(exec, mesh, indexAmong(params, mesh.vertexCount(), "vertex", "vertices"))}});
}

Value probeFace(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const Index face = indexAmong(params, mesh.faceCount(), "face", "faces");
  const Site middle = middleOfFace(HostSurface::of(exec.job, mesh), face);
  return record({{"face", describeFace(exec, mesh, middle, upFrom(params))}});
}

const Operation probeVertexOperation("probeVertex", probeVertex);
const Operation probeFaceOperation("probeFace", probeFace);

}  // namespace

Value describeVertex(Exec& exec, const Mesh& mesh, Index vertex, Index corner) {
  Value::List attributes;
  listAttributes(mesh, Domain::vertex, vertex, attributes);
  if (corner != kNone) listAttributes(mesh, Domain::corner, corner, attributes);
  const bool cloud = mesh.faceCount() == 0;
  return record(
      {{"index", vertex},
       {"position", mesh.positions[vertex]},
       {"normal", cloud ? Vec3f{0, 0, 0} : exec.read(derive<ProbedNormals>(exec, mesh).atVertices, vertex)},
       {"attributes", attributes},
       {"curvature", cloud ? Value() : onlyValue(exec, meanCurvature(exec, mesh, {vertex, 1}))}});
}

Value describeFace(Exec& exec, const Mesh& mesh, Site site, Vec3d up) {
  const Index face = triangulationOf(exec.job, mesh).face(site.triangle);
  const Index begin = mesh.faceStart(face), end = mesh.faceStart(face + 1);
  Value::List vertices, outline, attributes;
  Vec3d sum{0, 0, 0};
  for (const Index vertex : mesh.corners.slice(begin, end - begin)) {
    sum += mesh.positions[vertex];
    if (vertices.size() == kLongestOutline) continue;
    vertices.push_back(vertex);
    outline.push_back(mesh.positions[vertex]);
  }
  Vec3d normal{0, 0, 0};
  double area = 0;
  for (const Triangle v : triangulationOf(exec.job, mesh).vertices.slice(begin - 2 * face, end - begin - 2)) {
    const Triangle3d triangle{mesh.positions[v.x], mesh.positions[v.y], mesh.positions[v.z]};
    normal += triangle.areaVector();
    area += triangle.area();
  }
  listAttributes(mesh, Domain::face, face, attributes);
  const Index part = mesh.faceParts.empty() ? 0 : mesh.faceParts[face];
  const Index material = mesh.faceMaterials.empty() ? kNone : mesh.faceMaterials[face];
  return record({{"index", face},
                 {"position", sum / static_cast<double>(end - begin)},
                 {"normal", normalized(normal)},
                 {"attributes", attributes},
                 {"vertices", vertices},
                 {"outline", outline},
                 {"area", area},
                 {"part", part < mesh.parts.size() ? Value(mesh.parts[part]) : Value()},
                 {"material", material == kNone ? Value() : Value(mesh.materials[material].name)},
                 {"thickness", valueOrNull(thicknessField(exec, mesh)(Array<Site>(1, site))[0])},
                 {"overhang", onlyValue(exec, overhang(exec, mesh, {face, 1}, up))},
                 {"quality", onlyValue(exec, triangleQuality(exec, mesh, {face, 1}))}});
}

}  // namespace meshlens::ML_BACKEND
