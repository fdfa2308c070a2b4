// The requests of extension/protocol/operations/compare.ts.
#include "mesh/distance/distance.hpp"
#include "mesh/field/tiles.hpp"
#include "mesh/layer.hpp"
#include "ops/compare/overlap.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value valueOf(const DistanceSummary& summary) {
  return record({{"rms", summary.rms}, {"mean", summary.mean}, {"max", summary.max}});
}

const Mesh& otherOf(const Value& params) {
  const Mesh& other = *params["other"].mesh();
  if (other.faceCount() == 0)
    throw Error(ErrorKind::input, "cannot be measured against a point cloud, which has no faces");
  return other;
}

Value compare(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  requireFaces(mesh, "compare");
  const Mesh& other = otherOf(params);
  const TwoWayDistance distance = distanceBetween(exec, mesh, other);
  const std::optional<double> shared = volumeIoU(exec, mesh, other);
  Value result = valueOf(distance.pooled());
  result.set("aToB", valueOf(distance.there));
  result.set("bToA", valueOf(distance.back));
  result.set("volumeIoU", shared ? Value(*shared) : Value());
  return result;
}

Value distanceMap(Exec& exec, const Value& params) {
  const bool isSigned = params["signed"].flag();
  const Mesh &mesh = *params["mesh"].mesh(), &other = otherOf(params);
  const Array<float> distances = vertexDistances(exec, mesh, other, isSigned);
  const char* meaning = isSigned ? "signedDistance" : "distance";
  Value map = layer(meaning, meaning, "vertex", distances);
  if (mesh.faceCount() > 0) {
    const Field field = distanceField(exec, mesh, other, isSigned);
    map.set("tiles", tilesOf(exec.job, HostSurface::of(exec.job, mesh), field,
                             surveyDistance(exec, mesh, other, field),
                             {.domain = Domain::vertex, .values = distances, .jumps = false}));
  }
  return record({{"layer", map}});
}

const Operation compareOperation("compare", compare);
const Operation distanceMapOperation("distanceMap", distanceMap);

}  // namespace
}  // namespace meshlens::ML_BACKEND
