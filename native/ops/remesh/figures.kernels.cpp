#include "mesh/distance/distance.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/triangle_figures.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// Of a result, `mesh`, and its input, `other`. Remeshing keeps buried surface, so that counts too.
Value remeshFigures(Exec& exec, const Value& params) {
  const Mesh &result = *params["mesh"].mesh(), &input = *params["other"].mesh();
  exec.job.progress("Measuring", 0);
  // Surface counts as lost or added where it is this share of an edge from the other.
  const double near = 0.1 * params["edge"].number();
  const Survey there = surveyDistance(exec, input, result, distanceField(exec, input, result, false));
  const Array<double> back = distanceField(
      exec, result, input, false)(exec.download(samplesOn(exec, derive<Surface>(exec, result), 1 << 14)));
  const double lost =
      std::ranges::count_if(there.samples(), [&](const SiteReading& at) { return at.value > near; });
  const double added = std::ranges::count_if(back, [&](double distance) { return distance > near; });
  return record({{"deviation", record({{"max", there.extremes[0].value},
                                       {"lostArea", lost / there.sampleCount},
                                       {"addedArea", added / back.size()}})},
                 {"angles", angleFigures(exec, result)},
                 {"edgeLength", edgeFigures(exec, result)}});
}

const Operation figuresOperation("remeshFigures", remeshFigures);

}  // namespace
}  // namespace meshlens::ML_BACKEND::remeshing
