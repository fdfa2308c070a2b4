#include "io/las/las_fields.hpp"

#include "io/faults.hpp"
#include "io/limits.hpp"

namespace meshlens::io {
namespace {

std::vector<LasField> standardFields(const LasHeader& header) {
  using enum PlyType;
  const auto part = [](const char* name, size_t at, unsigned firstBit, unsigned bits = 1) {
    return LasField{name, at, uint8, firstBit, bits};
  };
  const bool extended = header.isExtended();
  const unsigned returnBits = extended ? 4 : 3, firstFlag = extended ? 0 : 5;
  std::vector<LasField> fields{
      {"intensity", 12, uint16},
      extended ? LasField{"classification", 16} : part("classification", 15, 0, 5),
      part("return_number", 14, 0, returnBits),
      part("number_of_returns", 14, returnBits, returnBits),
      // In degrees.
      extended ? LasField{"scan_angle", 18, int16, 0, 8, 0.006} : LasField{"scan_angle", 16, int8},
      {"user_data", 17},
      {"point_source_id", extended ? 20u : 18u, uint16},
      part("scan_direction_flag", 14 + extended, 6),
      part("edge_of_flight_line", 14 + extended, 7),
      part("synthetic", 15, firstFlag),
      part("key_point", 15, firstFlag + 1),
      part("withheld", 15, firstFlag + 2),
  };
  if (extended) fields.insert(fields.end(), {part("overlap", 15, 3), part("scanner_channel", 15, 4, 2)});
  if (header.format().time) fields.push_back({"gps_time", header.format().time, float64});
  if (header.format().infrared) fields.push_back({"nir", header.format().infrared, uint16});
  return fields;
}

/// Returns how many of the extra bytes they cover.
size_t addExtraFields(const LasHeader& header, std::vector<LasField>& fields) {
  using enum PlyType;
  constexpr PlyType kTypes[] = {uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64};
  constexpr size_t kEntrySize = 192;
  enum Option { hasNone = 1, hasScale = 8, hasOffset = 16 };

  const Array<uint8_t> record = header.record(LasRecord::extraBytes);
  size_t at = header.format().size, covered = 0;
  for (size_t start = 0; start + kEntrySize <= record.size(); start += kEntrySize) {
    const uint8_t* entry = &record[start];
    const unsigned code = entry[2], options = entry[3];
    // Type 0 is so many bytes of no known kind, and 11 to 30 are pairs and triples.
    if (code == 0) {
      at += options;
      continue;
    }
    const PlyType type = kTypes[(code - 1) % 10];
    const unsigned width = (code + 9) / 10;
    if (width > 3 || at + width * sizeOf(type) > header.pointSize || fields.size() > kMaxDeclarations) break;
    const std::string_view name = fixedText(entry + 4, 32);
    for (unsigned k = 0; k < width; ++k, at += sizeOf(type), covered += sizeOf(type)) {
      LasField field{name.empty() ? "extra" : std::string(name), at, type};
      field.isExtra = true;
      if (width > 1) field.name += "_" + std::to_string(k);
      if (options & hasScale) field.scale = load<double>(entry + 112 + 8 * k);
      if (options & hasOffset) field.offset = load<double>(entry + 136 + 8 * k);
      if (const uint8_t* none = entry + 40 + 8 * k; options & hasNone) {
        // It is stored in 64 bits, of which an integer's own are the first.
        field.none = visit(type, [&]<class T>(T) -> double {
          return std::is_integral_v<T> ? load<T>(none) : static_cast<T>(load<double>(none));
        });
      }
      fields.push_back(field);
    }
  }
  return covered;
}

}  // namespace

std::vector<LasField> fieldsOfLas(Job& job, const LasHeader& header) {
  std::vector<LasField> fields = standardFields(header);
  if (const size_t unknown = header.pointSize - header.format().size - addExtraFields(header, fields))
    job.warn("Left out " + counted(unknown, "extra byte") +
             " of each point, which the file does not describe.");
  if (header.format().waveform) job.warn("Left out the points' waveforms.");
  return fields;
}

}  // namespace meshlens::io
