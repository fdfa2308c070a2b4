// The mesh as its file has it. It lives on the host, and never changes once it is shared as a MeshRef.
#pragma once

#include <string>
#include <vector>

#include "core/array.hpp"
#include "core/value.hpp"
#include "mesh/derived_cache.hpp"
#include "mesh/material.hpp"

namespace meshlens {

/// Coordinates at the file's own precision: at most one of the two arrays is filled.
struct Positions {
  Array<Vec3f> single;
  Array<Vec3d> wide;

  size_t size() const { return single.size() + wide.size(); }
  Vec3d operator[](size_t vertex) const { return wide.empty() ? single[vertex].as<double>() : wide[vertex]; }
};

enum class Domain { vertex, corner, face };

/// Values on each vertex, corner or face. Three names have a meaning: "normal" (3 wide), "color" (4 wide,
/// sRGB and alpha from 0 to 1) and "uv" (2 wide, v upward as in OBJ). Any other is the file's own name.
struct Attribute {
  std::string name;
  Domain domain = Domain::vertex;
  int width = 1;
  Array<float> values;
  /// How the file stored it, so that it can be written back the same way.
  ScalarType stored = ScalarType::float32;
  /// Beside `values`, where float would lose digits. An operation that changes the values drops it.
  Array<double> exact;
};

struct Mesh {
  /// Finite.
  Positions positions;
  /// Each face's vertices, face after face. A face has at least three; a point cloud has no faces.
  Array<Index> corners;
  /// Where each face's corners start, and then their total. Empty when every face is a triangle.
  Array<Index> faceStarts;
  std::vector<Attribute> attributes;

  std::vector<std::string> parts;
  /// An index into `parts` for each face. Empty when there are fewer than two parts.
  Array<Index> faceParts;
  /// The solid that each part belongs to, where the file keeps solids apart, as a 3MF does its objects. Empty
  /// when all faces make one surface.
  std::vector<Index> partSolids;
  std::vector<Material> materials;
  /// An index into `materials` for each face, or kNone. Empty when there are no materials.
  Array<Index> faceMaterials;
  std::vector<Texture> textures;
  /// As 3MF names them ("millimeter", "inch", "meter", …); empty where the format has none.
  std::string unit;

  mutable DerivedCache derived;

  size_t vertexCount() const { return positions.size(); }
  size_t faceCount() const { return faceStarts.empty() ? corners.size() / 3 : faceStarts.size() - 1; }
  /// An n-gon counts n − 2.
  size_t triangleCount() const { return corners.size() - 2 * faceCount(); }
  /// Also valid for faceCount(), as the end of the last face.
  Index faceStart(size_t face) const { return faceStarts.empty() ? 3 * face : faceStarts[face]; }
  size_t count(Domain domain) const {
    return domain == Domain::vertex ? vertexCount() : domain == Domain::face ? faceCount() : corners.size();
  }

  /// Null when there is none.
  const Attribute* attribute(std::string_view name) const {
    for (const Attribute& candidate : attributes) {
      if (candidate.name == name) return &candidate;
    }
    return nullptr;
  }
  void setAttribute(Attribute replacement) {
    std::erase_if(attributes, [&](const Attribute& old) { return old.name == replacement.name; });
    attributes.push_back(std::move(replacement));
  }
};

inline MeshRef share(Mesh mesh) { return std::make_shared<const Mesh>(std::move(mesh)); }

}  // namespace meshlens
