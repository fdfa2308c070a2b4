// Distances from one mesh to another's surface, in the files' units.
#pragma once

#include "mesh/bvh.hpp"
#include "mesh/field/field.hpp"

namespace meshlens::ML_BACKEND {

/// What a distance in floats may be off by, as a share of the largest coordinate: a few units in the last
/// place.
inline constexpr float kDistanceRounding = 4e-7f;

/// Runs visit(i, hint) for each i below `count`. On the CPU, `hint` carries a query's nearest leaf on to the
/// next, which then prunes most of the tree at once. A GPU would rather have a thread a query.
template <class Visit>
void forEachQuery(Exec& exec, size_t count, Visit visit) {
  constexpr size_t kRun = kBackend == Backend::cpu ? 16 : 1;
  exec.forEach(divideUp(count, kRun), [=] ML_DEVICE(size_t run) {
    Index hint = kNone;
    for (size_t i = run * kRun; i < min(count, (run + 1) * kRun); ++i) visit(i, hint);
  });
}

/// Over area-uniform samples. `max` is found by a local search, and also takes in the vertices.
struct DistanceSummary {
  double rms = 0, mean = 0, max = 0;
};

struct TwoWayDistance {
  DistanceSummary there, back;

  /// Of both sets of samples together.
  DistanceSummary pooled() const {
    return {std::hypot(there.rms, back.rms) / std::sqrt(2.0), (there.mean + back.mean) / 2,
            max(there.max, back.max)};
  }
};

/// Where the faces at the outliers of one of them have most of its area, and so get most of its samples.
void warnIfOutweighed(Exec& exec, std::initializer_list<const Mesh*> meshes);

/// Both must have faces.
TwoWayDistance distanceBetween(Exec& exec, const Mesh& a, const Mesh& b);

/// The distance to `to`, at sites on `from`. It lasts for the job. Signed, it is as for vertexDistances.
Field distanceField(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned);

/// Of that field. Its one extreme is the farthest site, inside or out.
Survey surveyDistance(Exec& exec, const Mesh& from, const Mesh& to, const Field& field);

/// From each of the file's vertices. Signed distances are negative where `to`'s winding number is above 0.5.
Array<float> vertexDistances(Exec& exec, const Mesh& from, const Mesh& to, bool isSigned);

}  // namespace meshlens::ML_BACKEND
