// Rounds of independent edge collapses in priority order, with the quadrics of Garland and Heckbert 1997.
#include "mesh/distance/distance.hpp"
#include "mesh/findings/joined.hpp"
#include "mesh/reduce/channels.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/simplified.hpp"
#include "ops/simplify/error_bound.hpp"

namespace meshlens::ML_BACKEND {
namespace {

size_t targetOf(const Value& params, size_t triangles) {
  if (params.has("triangles")) return min<uint64_t>(params["triangles"].count(), SIZE_MAX);
  return std::llround(params["ratio"].number() * triangles);
}

Value simplify(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const auto method = params["method"].choice<Method>({"quadric", "shortest-edge"});
  requireFaces(mesh, "simplify");

  const bool bounded = params.has("maxError");
  const size_t before = mesh.triangleCount(), target = bounded ? 0 : targetOf(params, before);
  const Joined& joined = derive<Joined>(exec, mesh);
  const Mesh& whole = joined.of(mesh);
  // Joining the cracks has used some of the error that is allowed.
  const double allowed = bounded ? params["maxError"].number() - joined.tolerance : 0;
  MeshRef result = bounded ? meshIfSmaller(exec, reduceWithin(exec, whole, method, allowed), whole)
                           : simplified(exec, whole, target, method);
  const size_t after = result->triangleCount();
  if (after == before) result = share(mesh);
  if (!bounded && after > target) {
    exec.job.warn("Stopped at " + formatCount(after) + (after == 1 ? " triangle" : " triangles") +
                  ", short of " + formatCount(target) +
                  ": any further collapse would change the topology or turn a face over.");
  } else if (!bounded && after + 1 < min(target, before)) {
    exec.job.warn("Gave " + formatCount(after) + " triangles, fewer than " + formatCount(target) +
                  ": the others had no area.");
  }
  const DistanceSummary error = !params["measure"].flag() ? DistanceSummary{NAN, NAN, NAN}
                                : after < before          ? distanceBetween(exec, mesh, *result).pooled()
                                                          : DistanceSummary{};
  return record({{"mesh", result},
                 {"needsBaking", after < before && derive<Channels>(exec, whole).hasScatteredUvs},
                 {"reachedTarget", bounded || after == target || after + 1 == target},
                 {"error", record({{"rms", error.rms}, {"max", error.max}})}});
}

const Operation simplifyOperation("simplify", simplify);

}  // namespace
}  // namespace meshlens::ML_BACKEND
