// The header and the variable-length records of a LAS file, from the ASPRS's "LAS Specification 1.4 R15".
#pragma once

#include <map>

#include "core/vec.hpp"
#include "io/source.hpp"

namespace meshlens::io {

/// Where a point format keeps its optional groups of fields. Zero where it has none.
struct LasPointFormat {
  uint8_t size, time, color, infrared, waveform;
};
inline constexpr LasPointFormat kLasPointFormats[] = {
    {20, 0, 0, 0, 0},    {28, 20, 0, 0, 0},   {26, 0, 20, 0, 0},    {34, 20, 28, 0, 0},
    {57, 20, 0, 0, 28},  {63, 20, 28, 0, 34}, {30, 22, 0, 0, 0},    {36, 22, 30, 0, 0},
    {38, 22, 30, 36, 0}, {59, 22, 0, 0, 30},  {67, 22, 30, 36, 38},
};

/// The records that are read, by their numbers.
enum class LasRecord { extraBytes = 4, wkt = 2112, laszip = 22204, geoKeys = 34735 };

struct LasHeader {
  unsigned formatNumber = 0;
  bool compressed = false;
  /// Of one point, with its extra bytes.
  size_t pointSize = 0;
  uint64_t count = 0;
  /// The points lie between these bytes.
  uint64_t start = 0, end = 0;
  Vec3d scale, offset;
  std::map<LasRecord, Array<uint8_t>> records;
  /// The file stops short of the records that follow its points.
  bool lacksLastRecords = false;

  const LasPointFormat& format() const { return kLasPointFormats[formatNumber]; }
  /// Formats 6 to 10, which came with LAS 1.4, lay out even the first fields differently.
  bool isExtended() const { return formatNumber >= 6; }
  /// Empty where the file has none.
  Array<uint8_t> record(LasRecord wanted) const {
    return records.contains(wanted) ? records.at(wanted) : Array<uint8_t>();
  }
};

LasHeader readLasHeader(const Job& job, const Source& source);

/// The text in a field of fixed size, up to its first zero.
inline std::string_view fixedText(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes),
          static_cast<size_t>(std::find(bytes, bytes + size, 0) - bytes)};
}

/// The unit that the coordinate system names, or nothing. It warns where no one unit fits all three axes.
std::string unitOfLas(Job& job, const LasHeader& header);

/// Gets `count` whole points, as an uncompressed file has them, of which the first is number `first`. Several
/// threads call it at once.
using LasConsumer = std::function<void(const uint8_t* points, uint64_t first, size_t count)>;

}  // namespace meshlens::io
