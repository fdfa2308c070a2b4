#include "mesh/reduce/simplified.hpp"

#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/reducer.hpp"

namespace meshlens::ML_BACKEND {

MeshRef meshIfSmaller(Exec& exec, const Draft& draft, const Mesh& original) {
  const bool changed = !draft.triangles.empty() && draft.triangleCount() < original.triangleCount();
  return share(changed ? meshOf(exec, draft, original) : original);
}

MeshRef simplified(Exec& exec, const Mesh& mesh, size_t target, Method method) {
  if (target >= mesh.triangleCount()) return share(mesh);
  return meshIfSmaller(
      exec, Reducer(exec, method, mesh.triangleCount(), target).reduce(draftOf(exec, mesh), target), mesh);
}

}  // namespace meshlens::ML_BACKEND
