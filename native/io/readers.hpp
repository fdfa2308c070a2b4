#pragma once

#include "io/format.hpp"
#include "mesh/mesh.hpp"

namespace meshlens::io {

/// A mesh, and the side files that it names. Its materials have only their names until those are read.
struct Reading {
  Mesh mesh;
  std::vector<std::string> materialLibraries;
  /// One for each material, in a PLY file.
  std::vector<std::string> textureFiles;
  /// The attribute that the file marks as the one to show.
  std::string colourBy;
};

/// Reads a format for which `isNative` holds. A fault throws an `input` Error that names the line or byte.
Reading readMesh(Job& job, const Source& source, Format format);

Reading readStl(Job& job, const Source& source);
Reading readObj(Job& job, const Source& source);
Reading readPly(Job& job, const Source& source);
Reading readOff(Job& job, const Source& source);
Reading readVtk(Job& job, const Source& source);
Reading readMsh(Job& job, const Source& source);
Reading readXyz(Job& job, const Source& source);
Reading readPts(Job& job, const Source& source);
Reading readPcd(Job& job, const Source& source);
Reading readLas(Job& job, const Source& source);

}  // namespace meshlens::io
