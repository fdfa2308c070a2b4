// LAZ packs its points in chunks, each of which can be unpacked alone. A chunk starts with one point as it
// is, and the others are coded as changes to it.
#pragma once

#include <memory>
#include <span>

#include "io/las/las_header.hpp"

namespace meshlens::io::laz {

class Unpacker {
 public:
  virtual ~Unpacker() = default;
  /// Writes the chunk's next points after its first. False where the bytes ran out.
  virtual bool unpack(uint8_t* points, size_t count) = 0;
  /// After the last point: whether the chunk ended there.
  virtual bool isSpent() const = 0;
};

/// For formats 0 to 5, whose fields share one stream. The chunk holds at least its first point.
std::unique_ptr<Unpacker> unpackerOfPoints(const LasHeader& header, std::span<const uint8_t> chunk);

/// For formats 6 to 10, which have a stream for each field. `version` is 3 or 4. Null where the chunk is
/// damaged, or has another count of points.
std::unique_ptr<Unpacker> unpackerOfLayers(const LasHeader& header, std::span<const uint8_t> chunk,
                                           uint64_t count, unsigned version);

struct Chunk {
  /// Its bytes in the file, and its points.
  uint64_t start, size, first, count;
};

/// A file's chunks, which have been checked against its size and its count of points.
class Chunks {
 public:
  Chunks(const Job& job, const Source& source, const LasHeader& header);

  void unpack(const LasConsumer& consume) const;

 private:
  void readTable(uint32_t pointsEach);
  void unpack(const Chunk& chunk, const LasConsumer& consume) const;

  const Job& job_;
  const Source& source_;
  const LasHeader& header_;
  unsigned version_ = 0;
  std::vector<Chunk> chunks_;
};

}  // namespace meshlens::io::laz
