#include "io/las/las_header.hpp"

#include "io/faults.hpp"
#include "io/limits.hpp"

namespace meshlens::io {
namespace {

constexpr size_t kOldestLasHeader = 227, kLas13Header = 235, kLas14Header = 375;

bool isReadRecord(std::string_view user, LasRecord number) {
  if (user == "LASF_Projection") return number == LasRecord::wkt || number == LasRecord::geoKeys;
  if (user == "LASF_Spec") return number == LasRecord::extraBytes;
  return user == "laszip encoded" && number == LasRecord::laszip;
}

/// The records before the points have lengths of 16 bits, and those after them of 64. False where they run
/// past `end`.
template <class Length>
bool readLasRecords(const Job& job, const Source& source, uint64_t at, uint64_t end, uint32_t count,
                    LasHeader& header) {
  constexpr size_t kHeadSize = 52 + sizeof(Length);
  Window window(source);
  for (; count > 0; --count) {
    job.throwIfCancelled();
    if (at > end || end - at < kHeadSize) return false;
    const uint8_t* head = window.at(at, kHeadSize);
    const auto number = static_cast<LasRecord>(load<uint16_t>(head + 18));
    const uint64_t length = load<Length>(head + 20);
    at += kHeadSize;
    if (length > end - at) return false;
    if (isReadRecord(fixedText(head + 2, 16), number) && length <= kMaxHeaderBytes)
      header.records[number] = source.read(at, length);
    at += length;
  }
  return true;
}

[[noreturn]] void refuseCutLasHeader(const Source& source) {
  refuse("ends within its header (" + bytePlace(source.size()) +
         "). Is it truncated, or still being written?");
}

}  // namespace

LasHeader readLasHeader(const Job& job, const Source& source) {
  const std::string head = source.head(kLas14Header);
  if (!head.starts_with("LASF"))
    refuse("is not a LAS file: " + bytePlace(0) + " starts " + quoted(head.substr(0, 16)));
  if (head.size() < kOldestLasHeader) refuseCutLasHeader(source);
  const auto* bytes = reinterpret_cast<const uint8_t*>(head.data());
  const unsigned major = bytes[24], minor = bytes[25];
  if (major != 1)
    refuse("is LAS " + std::to_string(major) + "." + std::to_string(minor) +
           ", which Mesh Lens does not read");

  LasHeader header;
  const size_t size = load<uint16_t>(bytes + 94);
  header.start = load<uint32_t>(bytes + 96);
  header.end = source.size();
  if (size < kOldestLasHeader || header.start < size)
    refuse(bytePlace(94) + ": the header's size is damaged");
  if (header.start > source.size()) refuseCutLasHeader(source);

  // LASzip sets one of the two top bits, so that programs which cannot unpack it refuse the file.
  header.compressed = bytes[104] >= 64;
  header.formatNumber = bytes[104] % 64;
  if (header.formatNumber >= std::size(kLasPointFormats))
    refuse("has point format " + std::to_string(header.formatNumber) + ", but LAS defines only 0 to 10");
  header.pointSize = load<uint16_t>(bytes + 105);
  if (header.pointSize < header.format().size) {
    refuse(bytePlace(105) + ": a point has " + counted(header.pointSize, "byte") + ", but format " +
           std::to_string(header.formatNumber) + " needs " + std::to_string(header.format().size));
  }
  header.scale = load<Vec3d>(bytes + 131);
  header.offset = load<Vec3d>(bytes + 155);
  for (int axis = 0; axis < 3; ++axis) {
    const double farthest = std::fabs(header.scale[axis]) * 0x1p31 + std::fabs(header.offset[axis]);
    if (header.scale[axis] == 0 || !isCoordinate(farthest))
      refuse(bytePlace(131) + ": the scale or offset of the coordinates is damaged");
  }

  // Some writers count more records than they write, which harms nothing.
  readLasRecords<uint16_t>(job, source, size, header.start, load<uint32_t>(bytes + 100), header);
  const auto endPointsAt = [&](uint64_t next) {
    if (next >= header.start) header.end = min(header.end, next);
  };
  if (minor >= 3 && size >= kLas13Header) endPointsAt(load<uint64_t>(bytes + 227));
  header.count = load<uint32_t>(bytes + 107);
  if (minor >= 4 && size >= kLas14Header) {
    if (const auto count = load<uint64_t>(bytes + 247)) header.count = count;
    if (const auto records = load<uint32_t>(bytes + 243)) {
      const auto first = load<uint64_t>(bytes + 235);
      endPointsAt(first);
      header.lacksLastRecords = !readLasRecords<uint64_t>(job, source, first, source.size(), records, header);
    }
  }
  checkCount(header.count, "points");
  return header;
}

}  // namespace meshlens::io
