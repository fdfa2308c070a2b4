#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

enum class Method { quadric, shortestEdge };

/// With `target` triangles or one fewer, or as few as its topology allows. The mesh must have faces.
MeshRef simplified(Exec& exec, const Mesh& mesh, size_t target, Method method = Method::quadric);

}  // namespace meshlens::ML_BACKEND
