#include "io/readers.hpp"

#include "io/assembly.hpp"

namespace meshlens::io {

Reading readMesh(Job& job, const Source& source, Format format) {
  job.progress("Reading", 0);
  const auto read = format == Format::stl   ? readStl
                    : format == Format::obj ? readObj
                    : format == Format::ply ? readPly
                    : format == Format::vtk ? readVtk
                    : format == Format::msh ? readMsh
                                            : readOff;
  Reading reading = read(job, source);
  finish(job, reading.mesh);
  return reading;
}

}  // namespace meshlens::io
