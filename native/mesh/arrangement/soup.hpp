// The triangles on their way to a solid. They stay on the back end, and the host sees only excerpts of them:
// so a face that is far from all trouble costs a few parallel passes.
#pragma once

#include "mesh/arrangement/precision.hpp"
#include "mesh/surface.hpp"

namespace meshlens::ML_BACKEND {

struct Soup {
  /// In the file's coordinates. They are only ever added to: a vertex that moves becomes a new point.
  Buffer<Vec3d> points;
  Buffer<Triangle> triangles;
  /// For each triangle, the input's that it is part of, with Successor::kTurned. They ascend.
  Buffer<Index> origins;
  /// Points below this are the input's.
  Index firstNewPoint;
  /// Roughly the points'.
  Box3d bounds;

  size_t size() const { return triangles.size(); }
  ML_DEVICE Index origin(size_t triangle) const { return origins[triangle] & ~Successor::kTurned; }
  ML_DEVICE Triangle3d corners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {points[t.x], points[t.y], points[t.z]};
  }
};

/// Whether every edge is run as often one way as the other, by a 64-bit checksum of the edges.
bool isBalanced(Exec& exec, const Soup& soup);

/// Some of a soup's triangles, numbered anew and welded.
struct Excerpt {
  /// For each triangle and each point, the soup's.
  Buffer<Index> triangleOf, pointOf;
  /// On the host.
  Array<Vec3d> points;
  Array<Triangle> triangles;
  /// Its Surface has these points and triangles.
  MeshRef mesh;

  /// `triangles` ascend.
  static Excerpt of(Exec& exec, const Soup& soup, const Buffer<Index>& triangles);
};

/// The soup with successors in place of an excerpt's triangles. They are in the order of their parents, and
/// corners past the excerpt's points are `newPoints`. Of the other triangles, those stay that have a mark in
/// `kept`, or all if it is empty.
Soup replaced(Exec& exec, const Soup& soup, const Excerpt& excerpt, const Buffer<Successor>& successors,
              const Buffer<Vec3d>& newPoints, const Buffer<uint8_t>& kept = {});

template <class T>
Buffer<T> concatenated(Exec& exec, const Buffer<T>& first, const Buffer<T>& second) {
  if (second.empty()) return first;
  return exec.tabulate<T>(first.size() + second.size(), [=] ML_DEVICE(size_t i) {
    return i < first.size() ? first[i] : second[i - first.size()];
  });
}

}  // namespace meshlens::ML_BACKEND
