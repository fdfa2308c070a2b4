#pragma once

#include <optional>

#include "mesh/arrangement/audit.hpp"

namespace meshlens::ML_BACKEND {

/// Merges the points of crossing faces that are apart by no more than rounding. Two copies of a surface then
/// lie on each other exactly, where they would be cut into slivers everywhere. Nothing where there are none.
std::optional<Soup> withTwinsMerged(Exec& exec, const Soup& soup, const Audit& audit, Precision precision);

}  // namespace meshlens::ML_BACKEND
