// Each writer keeps what its format can hold. extension/engine/files/losses.ts tells the user of the rest,
// apart from what depends on the values, which the writers warn of themselves.
//
// Coordinates are written as text with the digits of their double, also where they came as floats: a reader
// takes text as doubles, and must get the very same points.
#pragma once

#include "io/output.hpp"
#include "mesh/mesh.hpp"

namespace meshlens::io {

struct WriteOptions {
  /// For STL and PLY, which are otherwise binary.
  bool text = false;
  /// Distinct, and fit to stand on a line.
  std::vector<std::string> partNames, materialNames;
  /// OBJ's side file, or empty.
  std::string materialLibrary;
  /// PLY's side files, and each material's place among them or −1.
  std::vector<std::string> textureFiles;
  std::vector<int32_t> materialTextures;
  /// PLY's coordinates are otherwise floats.
  bool inDoubles = false;
};

void writeStl(Job& job, const Mesh& mesh, const WriteOptions& options, Output& output);
void writeObj(Job& job, const Mesh& mesh, const WriteOptions& options, Output& output);
void writePly(Job& job, const Mesh& mesh, const WriteOptions& options, Output& output);
void writeOff(Job& job, const Mesh& mesh, const WriteOptions& options, Output& output);
void writeXyz(Job& job, const Mesh& cloud, const WriteOptions& options, Output& output);

}  // namespace meshlens::io
