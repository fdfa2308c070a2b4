// For the steps that shape a solid with a mesh of their own making, which is their *tool*.
#pragma once

#include "mesh/solid/solid.hpp"

namespace meshlens::ML_BACKEND {

/// The mesh itself where it is sound. One that only has cracks or overlaps is mended, with a warning. Holes
/// are an `input` Error, since how to close them is the user's choice. `purpose` is a verb, such as "cut".
MeshRef soundInput(Exec& exec, const MeshRef& mesh, const std::string& purpose);

struct Shaped {
  /// Sound, and without faces where nothing is inside.
  MeshRef mesh;
  /// It is sound in floats.
  bool single;
  /// The faces that are what is left of the tool.
  std::vector<Index> toolFaces;
};

/// The boundary of what a mesh without holes encloses.
Shaped enclosedBy(Exec& exec, const MeshRef& mesh, Rule::Kind inside);

/// An exact boolean. The tool has no holes and carries nothing. Its faces join the nearest part of the solid.
Shaped carved(Exec& exec, const MeshRef& solid, const Mesh& tool, Rule::Kind kept);

/// In the file's units.
double volumeOf(Exec& exec, const Mesh& solid);

}  // namespace meshlens::ML_BACKEND
