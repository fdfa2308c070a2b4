#include "io/readers.hpp"

#include "io/assembly.hpp"

namespace meshlens::io {

Reading readMesh(Job& job, const Source& source, Format format) {
  job.progress("Reading", 0);
  // In the order of Format.
  constexpr std::array kReaders{readStl, readObj, readPly, readOff, readXyz, readPts,
                                readXyz, readPcd, readLas, readLas, readVtk, readMsh};
  static_assert(kReaders.size() == static_cast<size_t>(Format::msh) + 1);
  Reading reading = kReaders[static_cast<size_t>(format)](job, source);
  finish(job, reading.mesh);
  return reading;
}

}  // namespace meshlens::io
