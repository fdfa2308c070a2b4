// Which of a mesh's elements the webview draws, and in what order.
#pragma once

#include <optional>

#include "core/box.hpp"
#include "exec/threads.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {

/// Display vertices are welded where the surface is smooth, and split along creases and attribute seams.
/// Display triangles are sorted by material and part. A point cloud has only `fileVertices`.
struct DisplayLayout {
  /// For each display vertex: the file's vertex, and a corner 3t + k of the Triangulation that it stands for.
  Array<Index> fileVertices;
  Array<Index> triangleCorners;
  Array<Vec3f> normals;
  /// For each display triangle: its display vertices, and its index in the Triangulation.
  Array<Triangle> triangles;
  Array<Index> sourceTriangles;
  bool standIn = false;
};

/// The ball that the user has zoomed into, in the file's coordinates.
struct Focus {
  Vec3d centre;
  double radius;

  static std::optional<Focus> from(const Value& value) {
    if (value.isNull()) return std::nullopt;
    const Focus focus{value["centre"].vector(), value["radius"].number()};
    if (focus.radius <= 0) throw Error(ErrorKind::usage, "a focus must have a radius above zero");
    return focus;
  }
  bool operator==(const Focus& other) const { return centre == other.centre && radius == other.radius; }
  /// The ball is the unit ball in these coordinates.
  ML_SHARED Vec3f toLocal(Vec3d point) const { return ((point - centre) * (1 / radius)).as<float>(); }
};

/// Cached on the mesh. Both hold host arrays, and so serve both back ends.
struct LastLayouts {
  struct Entry {
    uint64_t limit = 0;
    std::optional<Focus> focus;
    DisplayLayout layout;
  };
  mutable Entry whole, focused;
};

/// A stand-in's latest layers in full, from which a focus gets its values.
struct KeptLayers {
  mutable std::vector<Value> layers;
};

/// Maps the mesh's box into the unit cube, as Placement in extension/protocol/operations/display.ts.
struct Placement {
  Vec3d origin;
  double size;

  static Placement around(Box3d box) {
    const double longest = largestComponent(box.size());
    return {box.low, longest > 0 ? longest : 1};
  }
  ML_SHARED Vec3f toUnit(Vec3d point) const { return ((point - origin) / size).as<float>(); }
};

/// Element i is make(i), computed on all cores.
template <class T, class Make>
Array<T> tabulateOnHost(const Job& job, size_t count, const Make& make) {
  const Array<T> result(count);
  parallelBlocks(job, count, 1 << 15, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) result[i] = make(i);
  });
  return result;
}

/// An attribute's values at corner 3t + k of the Triangulation, whichever domain it is on.
inline const float* valuesAt(const Attribute& attribute, const Triangulation& cut, Index triangleCorner) {
  const Index triangle = triangleCorner / 3, k = triangleCorner % 3;
  const size_t element = attribute.domain == Domain::vertex ? cut.vertices[triangle][k]
                         : attribute.domain == Domain::face ? cut.face(triangle)
                                                            : cut.corner(triangle, k);
  return &attribute.values[element * attribute.width];
}

/// In a stand-in, a corner moves to another vertex and takes that one's values. UVs must stay its own, or
/// textures would smear across seams.
inline bool followsCorner(const Attribute& attribute) {
  return attribute.domain != Domain::vertex || attribute.name == "uv";
}

inline Vec3f vectorAt(const float* values) { return {values[0], values[1], values[2]}; }

/// The DisplayMesh of the protocol.
Value describeDisplay(const Job& job, const Mesh& mesh, const DisplayLayout& layout, bool focused);

/// The PackedLayer of the protocol. Its element i is the layer's `order[i]`, or its i without an order.
/// Where `partial` says that the order leaves some of the mesh out, the range is still that of all of it.
Value packLayer(const Job& job, const Value& layer, const Array<Index>* order, bool partial);

}  // namespace meshlens
