// Builds one of a mesh's cached structures, so that the benchmark can time each apart.
#include "mesh/adjacency.hpp"
#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value prepare(Exec& exec, const Value& params) {
  enum class Structure { surface, adjacency, bvh };
  const Mesh& mesh = *params["mesh"].mesh();
  switch (params["structure"].choice<Structure>({"surface", "adjacency", "bvh"})) {
    case Structure::surface:
      derive<Surface>(exec, mesh);
      break;
    case Structure::adjacency:
      derive<VertexCorners>(exec, mesh), derive<Edges>(exec, mesh);
      break;
    case Structure::bvh:
      return record({{"loose", derive<Bvh>(exec, mesh).isLoose()}});
  }
  return record({});
}

const Operation prepareOperation("prepare", prepare);

}  // namespace
}  // namespace meshlens::ML_BACKEND
