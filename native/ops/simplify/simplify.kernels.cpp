// Rounds of independent edge collapses in priority order, with the quadrics of Garland and Heckbert 1997.
#include <optional>
#include <utility>

#include "mesh/distance/distance.hpp"
#include "mesh/findings/joined.hpp"
#include "mesh/reduce/channels.hpp"
#include "mesh/reduce/conversion.hpp"
#include "mesh/reduce/folding.hpp"
#include "mesh/reduce/reducer.hpp"
#include "ops/simplify/error_bound.hpp"
#include "ops/simplify/quick_distance.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// In the Surface's frame. Floats tell no smaller distance from zero.
constexpr float kResolution = 1e-6f;

size_t targetOf(const Value& params, size_t triangles) {
  if (params.has("triangles")) return min<uint64_t>(params["triangles"].count(), SIZE_MAX);
  return std::llround(params["ratio"].number() * triangles);
}

Value errorOf(double rms, double largest, double colour) {
  return record({{"rms", rms}, {"max", largest}, {"colour", colour}});
}

/// The names of the materials that had faces, and have none left.
Value::List lostMaterials(const Mesh& original, const Mesh& result) {
  std::vector<bool> lost(original.materials.size(), false);
  for (const Mesh* mesh : {&original, &result}) {
    for (const Index material : mesh->faceMaterials) {
      if (material != kNone) lost[material] = mesh == &original;
    }
  }
  Value::List names;
  for (size_t i = 0; i < lost.size(); ++i) {
    if (lost[i]) names.emplace_back(original.materials[i].name);
  }
  return names;
}

/// With `isOneOfMany`, it is measured with fewer samples, and its area is given, to weigh its error by.
Value simplify(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const auto method = params["method"].choice<Method>({"quadric", "shortest-edge"});
  requireFaces(mesh, "simplify");

  const bool bounded = params.has("maxError"), measure = params["measure"].flag();
  const size_t before = mesh.triangleCount(), target = bounded ? 0 : targetOf(params, before);
  const Joined& joined = derive<Joined>(exec, mesh);
  const Mesh& whole = joined.of(mesh);
  const Surface& surface = derive<Surface>(exec, whole);
  // Joining the cracks has used some of the error that is allowed.
  const double allowed = bounded ? params["maxError"].number() - joined.tolerance : 0;

  const Scope scope = bounded ? Scope::of(exec, whole, allowed) : Scope{};

  Draft draft;
  std::optional<Appearance> appearance;
  if (target < before) {
    Outset outset = Outset::of(exec, whole);
    if (bounded) outset.stars = {};
    if (bounded || measure) appearance.emplace(exec, outset.draft, surface.box);
    draft = bounded ? reduceWithin(exec, whole, std::exchange(outset.draft, {}), *appearance, method, scope)
                    : Reducer(exec, method, before, target)
                          .reduce(std::exchange(outset.draft, {}), target, std::exchange(outset.stars, {}));
  }
  MeshRef result = meshIfSmaller(exec, draft, whole);
  const size_t after = result->triangleCount();
  if (after == before) result = share(mesh);

  Value error = measure ? errorOf(0, 0, 0) : errorOf(NAN, NAN, NAN);
  double borderError = 0;
  if (measure && after < before) {
    const DistanceSummary shape =
        (params.has("isOneOfMany") ? quickDistanceBetween : distanceBetween)(exec, mesh, *result).pooled();
    const float ofShape = max<float>(surface.frame.toLocalLength(shape.max), kResolution);
    const float ofBorders = appearance->borderError(draft, ofShape);
    const float reach = max(max(ofShape, ofBorders), min<float>(surface.frame.toLocalLength(allowed), 1e3));
    if (ofBorders > ofShape) borderError = surface.frame.toWorldLength(ofBorders);
    error = errorOf(shape.rms, max(shape.max, borderError), appearance->colourError(draft, reach));
  }
  return record({{"mesh", result},
                 {"before", before},
                 {"isErrorTiny", bounded && scope.reach == 0 && params["maxError"].number() > 0},
                 {"needsBaking", after < before && derive<Channels>(exec, whole).hasScatteredUvs},
                 {"lostMaterials", lostMaterials(mesh, *result)},
                 {"area", params.has("isOneOfMany") ? Value(areaOf(exec, mesh)) : Value()},
                 {"borderError", borderError},
                 {"error", error}});
}

const Operation simplifyOperation("simplify", simplify);

}  // namespace
}  // namespace meshlens::ML_BACKEND
