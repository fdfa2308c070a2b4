#pragma once

#include <functional>
#include <vector>

#include "core/job.hpp"
#include "core/vec.hpp"

namespace meshlens {

/// Up to `count` of the candidates, spread evenly over a surface of that area by throwing darts. Of several
/// at one place it takes one, unless `allowCoincident`.
std::vector<Index> spreadEvenly(const Job& job, std::vector<Index> candidates, size_t count, float area,
                                bool allowCoincident, const std::function<Vec3f(Index)>& placeOf);

}  // namespace meshlens
