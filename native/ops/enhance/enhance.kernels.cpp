// The enhanced mesh is the file's own, polygons and attributes included, with its vertices moved.
#include "mesh/adjacency.hpp"
#include "mesh/bulk.hpp"
#include "mesh/findings/joined.hpp"
#include "mesh/layer.hpp"
#include "mesh/normals.hpp"
#include "mesh/roles.hpp"
#include "ops/enhance/high_boost.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Weighted by area.
Buffer<Vec3f> normalsAt(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& points) {
  const Groups corners = derive<VertexCorners>(exec, mesh);
  const Buffer<Triangle> triangles = derive<Surface>(exec, mesh).triangles;
  return exec.tabulate<Vec3f>(points.size(), [=] ML_DEVICE(size_t point) {
    Vec3f sum{0, 0, 0};
    for (const Index corner : corners[point]) {
      const Triangle v = triangles[corner / 3];
      sum += areaVector(points[v.x], points[v.y], points[v.z]);
    }
    return normalized(sum);
  });
}

/// Adds each move to the file's own coordinates, which may have more digits than the Surface's.
template <class T>
Array<Vec3<T>> movedPositions(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& moved) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Source& source = derive<Source>(exec, mesh);
  return exec.download(exec.tabulate<Vec3<T>>(source.vertexCount(), [=] ML_DEVICE(size_t vertex) {
    const Index point = surface.weldedVertex[vertex];
    Vec3d position = source.position(vertex);
    if (point != kNone)
      position += (moved[point].as<double>() - surface.points[point].as<double>()) / surface.frame.scale;
    return position.template as<T>();
  }));
}

/// Stored normals and tangents turn as the surface did, so that the file's hard and soft edges stay as they
/// were.
Array<float> turned(Exec& exec, const Mesh& mesh, const Attribute& directions, const Buffer<Vec3f>& before,
                    const Buffer<Vec3f>& after) {
  const Buffer<float> values = exec.copy(exec.upload(directions.values));
  const size_t width = directions.width;
  const Buffer<Index> pointOf = derive<Surface>(exec, mesh).weldedVertex;
  const Buffer<Index> vertexOf =
      directions.domain == Domain::corner ? exec.upload(mesh.corners) : Buffer<Index>();
  exec.forEach(values.size() / width, [=] ML_DEVICE(size_t i) {
    const Index point = pointOf[vertexOf.empty() ? i : vertexOf[i]];
    if (point == kNone) return;
    float* row = &values[i * width];
    const Vec3f stored{row[0], row[1], row[2]};
    // Rodrigues' formula for the least rotation from one unit vector to another. It has no answer for
    // opposite ones, so the divisor is kept from zero.
    const Vec3f axis = cross(before[point], after[point]), side = cross(axis, stored);
    const Vec3f result = stored + side + cross(axis, side) / max(1 + dot(before[point], after[point]), 1e-3f);
    for (int k = 0; k < 3; ++k) row[k] = result[k];
  });
  return exec.download(values);
}

void warnIfUnsuited(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& moved) {
  // A scan's flat base is less than this, and is not worth a word.
  constexpr double kMostlyHeld = 0.5;
  // In diagonals. "Detail" that is half as large as the mesh is its shape, and a smaller move does not show.
  constexpr double kLongestReach = 0.5, kVisibleMove = 0.005;
  const Surface& surface = derive<Surface>(exec, mesh);
  const Suitability suitability = suitabilityOf(exec, mesh);
  if (suitability.heldShare > kMostlyHeld) {
    exec.job.warn("Flat faces and creases stay as they are, and they make up " +
                  formatCount(std::llround(100 * suitability.heldShare)) +
                  "% of this surface. Enhance is for the fine detail of scans and sculptures.");
  }
  const float diagonal = localBulkOf(exec.job, mesh).diagonal();
  if (suitability.reach <= kLongestReach * diagonal) return;
  const float furthest = exec.reduce(moved.size(), 0.0f, Max{}, [=] ML_DEVICE(size_t point) {
    return length(moved[point] - surface.points[point]);
  });
  if (furthest > kVisibleMove * diagonal)
    exec.job.warn(
        "The mesh is too coarse for this filter, which has changed its shape and not only its detail.");
}

Value enhance(Exec& exec, const Value& params) {
  const Mesh& given = *params["mesh"].mesh();
  const double boost = params["boost"].number();
  requireFaces(given, "enhance");
  const Mesh& mesh = boost == 0 ? given : derive<Joined>(exec, given).of(given);

  const Surface& surface = derive<Surface>(exec, mesh);
  const Buffer<Vec3f> moved = highBoost(exec, mesh, boost), normals = normalsAt(exec, mesh, surface.points);
  if (boost != 0) warnIfUnsuited(exec, mesh, moved);
  Mesh result = mesh;
  result.positions = {};
  // Far from zero, float32 is too coarse to hold the new places.
  if (mesh.positions.wide.empty() && surface.frame.origin == Vec3d{0, 0, 0})
    result.positions.single = movedPositions<float>(exec, mesh, moved);
  else
    result.positions.wide = movedPositions<double>(exec, mesh, moved);

  for (Attribute& attribute : result.attributes) {
    const bool turns =
        is(attribute, "normal", 3) || (isTangent(attribute) && attribute.domain != Domain::face);
    if (!turns || boost == 0) continue;
    attribute.values = attribute.domain == Domain::face
                           ? exec.download(faceNormals<float>(exec, result)).as<float>()
                           : turned(exec, mesh, attribute, normals, normalsAt(exec, mesh, moved));
    attribute.exact = {};
  }

  const Buffer<float> displacement = exec.tabulate<float>(mesh.vertexCount(), [=] ML_DEVICE(size_t vertex) {
    const Index point = surface.weldedVertex[vertex];
    if (point == kNone) return 0.0f;
    const Vec3f move = moved[point] - surface.points[point];
    const float distance = surface.frame.toWorldLength(length(move));
    return dot(move, normals[point]) < 0 ? -distance : distance;
  });
  const float farthest = exec.reduce(displacement.size(), 0.0f, Max{},
                                     [=] ML_DEVICE(size_t i) { return fabsf(displacement[i]); });
  return record(
      {{"mesh", share(std::move(result))},
       {"boost", boost},
       {"maxDisplacement", farthest},
       {"displacement", layer("displacement", "signedDistance", "vertex", exec.download(displacement))}});
}

const Operation enhanceOperation("enhance", enhance);

}  // namespace
}  // namespace meshlens::ML_BACKEND
