#include "mesh/rebuild/rebuild.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value rebuild(Exec& exec, const Value& params) {
  const MeshRef original = params["mesh"].mesh();
  requireFaces(*original, "rebuild");
  const uint64_t resolution = params["resolution"].count();
  if (resolution < 8 || resolution > 2048)
    throw Error(ErrorKind::usage, "the resolution must be from 8 to 2,048");

  std::optional<size_t> triangles;
  if (params.has("triangles")) triangles = min<uint64_t>(params["triangles"].count(), SIZE_MAX);
  const auto [solid, cellSize, chunks] = rebuiltOnGrid(exec, original, resolution, triangles);
  return record({{"mesh", solid}, {"cellSize", cellSize}, {"chunks", chunks}});
}

const Operation rebuildOperation("rebuild", rebuild);

}  // namespace
}  // namespace meshlens::ML_BACKEND
