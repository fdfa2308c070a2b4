#include "mesh/findings/intersections.hpp"

#include "core/registry.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value selfIntersections(Exec& exec, const Value& params) {
  const Intersections found = Intersections::build(exec, *params["mesh"].mesh());
  const Buffer<Index> triangles =
      exec.select(found.partner.size(), [=] ML_DEVICE(size_t t) { return found.partner[t] != kNone; });
  return record({{"pairs", found.pairs}, {"triangles", exec.download(triangles)}});
}

const Operation selfIntersectionsOperation("selfIntersections", selfIntersections);

}  // namespace
}  // namespace meshlens::ML_BACKEND
