// How far a step's result, `mesh`, is from its input, `other`. A step that went through a document's pieces
// gets its figures here, from the two flattened meshes.
#include "core/registry.hpp"
#include "mesh/distance/deviation.hpp"
#include "mesh/distance/distance.hpp"
#include "mesh/layer.hpp"
#include "mesh/normals.hpp"

namespace meshlens::ML_BACKEND {
namespace {

const Mesh& resultIn(const Value& params) {
  const Mesh& result = *params["mesh"].mesh();
  requireFaces(result, "measure");
  return result;
}

Value errorFrom(Exec& exec, const Value& params) {
  const DistanceSummary error = distanceBetween(exec, *params["other"].mesh(), resultIn(params)).pooled();
  return record({{"rms", error.rms}, {"max", error.max}});
}

Value deviationFrom(Exec& exec, const Value& params) {
  return deviationOf(exec, *params["other"].mesh(), resultIn(params)).toValue();
}

/// How far each vertex moved, negative where it sank.
Value displacementFrom(Exec& exec, const Value& params) {
  const Mesh &input = *params["other"].mesh(), &result = resultIn(params);
  if (input.vertexCount() != result.vertexCount())
    throw Error(ErrorKind::usage, "the result must have the vertices of its input");
  const Source &before = derive<Source>(exec, input), &after = derive<Source>(exec, result);
  const Buffer<Vec3d> normals = vertexNormals<double>(exec, input, Weight::area);
  const Buffer<float> moves = exec.tabulate<float>(normals.size(), [=] ML_DEVICE(size_t vertex) {
    const Vec3d move = after.position(vertex) - before.position(vertex);
    return static_cast<float>(dot(move, normals[vertex]) < 0 ? -length(move) : length(move));
  });
  const float farthest =
      exec.reduce(moves.size(), 0.0f, Max{}, [=] ML_DEVICE(size_t vertex) { return fabsf(moves[vertex]); });
  return record({{"maxDisplacement", farthest},
                 {"displacement", layer("displacement", "signedDistance", "vertex", exec.download(moves))}});
}

const Operation errorOperation("errorFrom", errorFrom);
const Operation deviationOperation("deviationFrom", deviationFrom);
const Operation displacementOperation("displacementFrom", displacementFrom);

}  // namespace
}  // namespace meshlens::ML_BACKEND
