#pragma once

#include "mesh/adjacency.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::ML_BACKEND {

/// Finds the file's vertex, corner or face at a corner of the Surface.
struct Elements {
  Buffer<Triangle> vertices, corners;
  Buffer<Index> faces;

  static Elements build(Exec& exec, const Mesh& mesh) {
    const Triangulation& triangulation = triangulationOf(exec.job, mesh);
    return {derive<Source>(exec, mesh).triangles, exec.upload(triangulation.corners),
            exec.upload(triangulation.faces)};
  }

  ML_DEVICE size_t at(Domain domain, Index corner) const {
    if (domain == Domain::vertex) return vertexAt(vertices, corner);
    if (domain == Domain::corner) return corners.empty() ? corner : vertexAt(corners, corner);
    return faces.empty() ? corner / 3 : faces[corner / 3];
  }
};

/// An attribute on the back end.
struct Column {
  Elements elements;
  Buffer<float> values;
  Domain domain;
  int width;

  static Column of(Exec& exec, const Mesh& mesh, const Attribute& attribute) {
    return {derive<Elements>(exec, mesh), exec.upload(attribute.values), attribute.domain, attribute.width};
  }

  ML_DEVICE const float* at(Index corner) const { return &values[elements.at(domain, corner) * width]; }
  ML_DEVICE bool agrees(Index corner, Index other) const {
    const float *mine = at(corner), *theirs = at(other);
    bool same = true;
    for (int k = 0; k < width; ++k) same &= mine[k] == theirs[k];
    return same;
  }
};

}  // namespace meshlens::ML_BACKEND
