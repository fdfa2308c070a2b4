#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// The same leaves, group after group. It suits searches that stay within one of many groups in one place.
/// `groupOf` has a number below `groups` for each triangle.
Bvh regrouped(Exec& exec, const Bvh& bvh, const Buffer<Index>& groupOf, size_t groups);

}  // namespace meshlens::ML_BACKEND
