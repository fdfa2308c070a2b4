#include "mesh/rebuild/rebuild.hpp"

#include "mesh/distance/deviation.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value rebuild(Exec& exec, const Value& params) {
  const MeshRef original = params["mesh"].mesh();
  requireFaces(*original, "rebuild");
  const uint64_t resolution = params["resolution"].count();
  std::optional<size_t> triangles;
  if (params.has("triangles")) triangles = min<uint64_t>(params["triangles"].count(), SIZE_MAX);
  const auto [solid, cellSize, chunks] = rebuiltOnGrid(exec, original, resolution, triangles);
  // Edges are bevelled by up to a cell, which is no loss.
  const Deviation deviation = deviationOf(exec, *original, *solid, cellSize);
  warnOfDeviation(exec.job, deviation);
  return record(
      {{"mesh", solid}, {"cellSize", cellSize}, {"chunks", chunks}, {"deviation", deviation.toValue()}});
}

const Operation rebuildOperation("rebuild", rebuild);

}  // namespace
}  // namespace meshlens::ML_BACKEND
