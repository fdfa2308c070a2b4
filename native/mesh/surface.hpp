// A mesh on the back end: as its file has it, and welded.
#pragma once

#include "core/triangle.hpp"
#include "exec/exec.hpp"
#include "mesh/frame.hpp"

namespace meshlens::ML_BACKEND {

/// T::build(exec, mesh), made once and cached on the mesh. The reference lasts for the job.
template <class T>
const T& derive(Exec& exec, const Mesh& mesh) {
  return mesh.derived.get<T>(kBackend, [&] { return T::build(exec, mesh); });
}

/// The file's own coordinates and triangles, for whatever must be exact.
struct Source {
  Buffer<Vec3f> single;
  Buffer<Vec3d> wide;
  /// As in Triangulation.
  Buffer<Triangle> triangles;

  static Source build(Exec& exec, const Mesh& mesh);

  ML_SHARED size_t vertexCount() const { return single.size() + wide.size(); }
  ML_DEVICE Vec3d position(size_t vertex) const {
    return wide.empty() ? single[vertex].as<double>() : wide[vertex];
  }
  ML_DEVICE Triangle3d corners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {position(t.x), position(t.y), position(t.z)};
  }
};

/// The triangles, in Triangulation's order, over vertices merged where the file's coordinates are equal.
/// Vertices keep the file's order, and those that no face uses are gone. A triangle may repeat a vertex.
struct Surface {
  Frame frame;
  /// In the frame, as are the points.
  Box3f box;
  Buffer<Vec3f> points;
  Buffer<Triangle> triangles;
  /// For each of the file's vertices, its point, or kNone.
  Buffer<Index> weldedVertex;
  /// For each point, the first of the file's vertices that is there.
  Buffer<Index> fileVertex;

  static Surface build(Exec& exec, const Mesh& mesh);

  ML_DEVICE Triangle3f corners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {points[t.x], points[t.y], points[t.z]};
  }
};

}  // namespace meshlens::ML_BACKEND
