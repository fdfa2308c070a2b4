// The first step to a solid, so that tests can judge it apart from the cutting.
#include "mesh/mend/close.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Value close(Exec& exec, const Value& params) {
  const Closed result =
      closed(exec, params["mesh"].mesh(), {fillNamed(params["fill"]), params["thickness"].number()});
  return record({{"mesh", resultOf(exec, result.revision)},
                 {"holes", result.holes},
                 {"thickenedSheets", result.thickenedSheets}});
}

const Operation closeOperation("close", close);

}  // namespace
}  // namespace meshlens::ML_BACKEND
