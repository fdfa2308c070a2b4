#include "mesh/triangulation.hpp"

#include "exec/threads.hpp"
#include "mesh/ear_clipper.hpp"

namespace meshlens {
namespace {

/// Cuts one face after another into triangles of its own corners, counted from zero.
class FaceCutter {
 public:
  FaceCutter(const Job& job, const Positions& positions) : job_(job), positions_(positions) {}

  void cut(std::span<const Index> vertices, Triangle* triangles) {
    if (vertices.size() == 3) {
      triangles[0] = {0, 1, 2};
    } else if (vertices.size() == 4) {
      cutQuad(vertices, triangles);
    } else {
      flatten(vertices);
      clipper_.cut(job_, outline_, triangles);
    }
  }

 private:
  /// Along 0–2, unless that folds the quad or leaves a triangle without area and 1–3 does not.
  void cutQuad(std::span<const Index> vertices, Triangle* triangles) const {
    const Vec3d a = positions_[vertices[0]], b = positions_[vertices[1]];
    const Vec3d c = positions_[vertices[2]], d = positions_[vertices[3]];
    const Vec3d normal = normalized(cross(c - a, d - b));
    const auto facesUp = [&](Vec3d p, Vec3d q, Vec3d r) { return dot(areaVector(p, q, r), normal) > 0; };
    const bool across = !(facesUp(a, b, c) && facesUp(a, c, d)) && facesUp(b, c, d) && facesUp(b, d, a);
    triangles[0] = across ? Triangle{0, 1, 3} : Triangle{0, 1, 2};
    triangles[1] = across ? Triangle{1, 2, 3} : Triangle{0, 2, 3};
  }

  /// The outline as seen along Newell's normal, counter-clockwise.
  void flatten(std::span<const Index> vertices) {
    // Measured from a stray corner, the others would lose their digits.
    const Vec3d first = positions_[vertices[0]], second = positions_[vertices[1]];
    const bool strays = length(second - first) > 1024 * length(positions_[vertices[2]] - second);
    const Vec3d origin = strays ? second : first;
    Vec3d normal = areaVector(origin, positions_[vertices.back()], first);
    for (size_t i = 2; i < vertices.size(); ++i) {
      normal += areaVector(origin, positions_[vertices[i - 1]], positions_[vertices[i]]);
    }
    normal = normalized(normal);
    const int axis = largestAxis(absolute(normal));
    int right = nextCorner(axis), up = previousCorner(axis);
    if (normal[axis] < 0) exchange(right, up);

    outline_.clear();
    for (const Index vertex : vertices) {
      const Vec3d offset = positions_[vertex] - origin;
      // Dropping an axis is exact and suits a flat face; a bent one must be pressed into its plane first.
      const double height = dot(offset, normal);
      const Vec3d flat = height * height > 1e-18 * squaredLength(offset) ? offset - normal * height : offset;
      outline_.push_back({flat[right], flat[up]});
    }
  }

  const Job& job_;
  const Positions& positions_;
  std::vector<Point2> outline_;
  EarClipper clipper_;
};

Triangulation triangulate(const Job& job, const Mesh& mesh) {
  const size_t count = mesh.triangleCount();
  if (count == mesh.faceCount()) return {mesh.corners.as<Triangle>(), {}, {}};

  const Triangulation cut{Array<Triangle>(count), Array<Triangle>(count), Array<Index>(count)};
  parallelBlocks(job, mesh.faceCount(), 4096, [&](size_t begin, size_t end) {
    FaceCutter cutter(job, mesh.positions);
    for (size_t face = begin; face < end; ++face) {
      const Index start = mesh.faceStarts[face], size = mesh.faceStarts[face + 1] - start;
      const size_t first = start - 2 * face;
      cutter.cut({&mesh.corners[start], size}, &cut.corners[first]);
      for (size_t triangle = first; triangle < first + size - 2; ++triangle) {
        const auto [a, b, c] = cut.corners[triangle] += Triangle{start, start, start};
        cut.vertices[triangle] = {mesh.corners[a], mesh.corners[b], mesh.corners[c]};
        cut.faces[triangle] = face;
      }
    }
  });
  return cut;
}

}  // namespace

const Triangulation& triangulationOf(const Job& job, const Mesh& mesh) {
  return mesh.derived.get<Triangulation>(Backend::host, [&] { return triangulate(job, mesh); });
}

}  // namespace meshlens
