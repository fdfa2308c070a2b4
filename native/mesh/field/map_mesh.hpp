// A field as a mesh that any program can show. A file has no tiles, so a long triangle that hides a change of
// the field is cut instead.
#pragma once

#include "mesh/field/field.hpp"

namespace meshlens {

struct MapMeshOptions {
  /// `face` for a field that can jump, and `vertex` for one that is blended.
  Domain domain;
  /// A reading may differ from the map by `tolerance`, plus `share` of itself.
  double tolerance = 0, share = 0;
};

struct MapMesh {
  /// Triangles with no attributes, in the order of the file's faces. The file's vertices come first, and the
  /// surface is as closed as it was.
  Mesh mesh;
  /// For each vertex or face. A face has the value at its middle, or the survey's extreme that it holds.
  Array<float> values;
  /// For each face, the file's face that it is part of.
  Array<Index> sourceFaces;
};

MapMesh mapMeshOf(const Job& job, const HostSurface& surface, const Field& field, const Survey& survey,
                  const MapMeshOptions& options);

}  // namespace meshlens
