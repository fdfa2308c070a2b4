#pragma once

#include "core/vec.hpp"
#include "exec/exec.hpp"

namespace meshlens::ML_BACKEND {

/// For each triangle, the vertex about which it is part of a large fan, or kNone.
Buffer<Index> hubsOf(Exec& exec, const Buffer<Triangle>& triangles, size_t vertexCount);

}  // namespace meshlens::ML_BACKEND
