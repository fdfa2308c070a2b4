// Which faces around a point are shaded as one smooth surface, in the panel and in rendered pictures.
#pragma once

#include "mesh/adjacency.hpp"

namespace meshlens::ML_BACKEND {

/// cos 35°: an edge that bends more is shaded as a crease.
inline constexpr float kCreaseCosine = 0.819f;

/// Walks round a point from triangle to triangle, as far as the surface is smooth.
struct Fans {
  Buffer<Vec3f> points;
  Buffer<Triangle> triangles;
  Edges edges;
  Buffer<Vec3f> triangleNormals;

  static Fans of(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                 const Edges& edges) {
    return {points, triangles, edges, exec.tabulate<Vec3f>(triangles.size(), [=] ML_DEVICE(size_t t) {
              const auto [a, b, c] = triangles[t];
              return normalized(areaVector(points[a], points[b], points[c]));
            })};
  }

  /// The half-edge that runs the other way along the same edge, or kNone at a crease, rim or fault.
  ML_DEVICE Index across(Index halfEdge) const {
    const Groups::Members sharing = edges[edges.edgeOf[halfEdge]];
    if (sharing.size() != 2) return kNone;
    const Index other = sharing[0] ^ sharing[1] ^ halfEdge;
    const bool opposed = vertexAt(triangles, other) != vertexAt(triangles, halfEdge);
    const bool smooth = dot(triangleNormals[halfEdge / 3], triangleNormals[other / 3]) > kCreaseCosine;
    return opposed && smooth ? other : kNone;
  }
  ML_DEVICE Index next(Index corner) const { return across(previousAround(corner)); }
  ML_DEVICE Index previous(Index corner) const {
    const Index other = across(corner);
    return other == kNone ? kNone : nextAround(other);
  }

  ML_DEVICE Index start(Index corner) const {
    Index first = corner;
    for (Index back = previous(first); back != kNone && back != corner; back = previous(first)) first = back;
    return first;
  }

  template <class Visit>
  ML_DEVICE void walk(Index first, const Visit& visit) const {
    Index corner = first;
    do {
      visit(corner);
      corner = next(corner);
    } while (corner != kNone && corner != first);
  }

  /// By area as well as angle, so that a large flat face beside a small fillet stays flat.
  ML_DEVICE Vec3f weightedNormal(Index corner) const {
    const Vec3f at = points[vertexAt(triangles, corner)];
    const Vec3f out = points[vertexAt(triangles, nextAround(corner))] - at;
    const Vec3f back = points[vertexAt(triangles, previousAround(corner))] - at;
    const Vec3f area = cross(out, back);
    return area * std::atan2(length(area), dot(out, back));
  }
};

}  // namespace meshlens::ML_BACKEND
