#pragma once

#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

enum class Weight { angle, area, uniform };

// T is float or double. A normal that is undefined is zero.

/// The unit normal of each of the file's faces.
template <class T>
Buffer<Vec3<T>> faceNormals(Exec& exec, const Mesh& mesh);

/// The unit normal of each of the file's vertices. Those at one place share theirs.
template <class T>
Buffer<Vec3<T>> vertexNormals(Exec& exec, const Mesh& mesh, Weight weight);

}  // namespace meshlens::ML_BACKEND
