// The first step to a solid, so that tests can judge it apart from the cutting.
#include "mesh/mend/close.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value close(Exec& exec, const Value& params) {
  const auto [revision, holes, thickenedSheets] =
      closed(exec, params["mesh"].mesh(), {fillNamed(params["fill"]), params["thickness"].number()});
  return record({{"mesh", resultOf(exec, revision)}, {"holes", holes}, {"thickenedSheets", thickenedSheets}});
}

const Operation closeOperation("close", close);

}  // namespace
}  // namespace meshlens::ML_BACKEND
