// The parts of `measure`. Each gives fields of the result in extension/protocol/operations/measure.ts.
#pragma once

#include <optional>

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

/// The volume, mass, centre and inertia. A mesh with no inside gets nulls and a warning, or an `input` Error
/// if a density was given.
Value massProperties(Exec& exec, const Mesh& mesh, std::optional<double> density);

/// The field `thickness`. `area` is the whole surface's.
Value thicknessFigures(Exec& exec, const Mesh& mesh, double area, std::optional<double> minWall);

}  // namespace meshlens::ML_BACKEND
