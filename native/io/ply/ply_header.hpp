// The header of a PLY file, from Turk's "The PLY Polygon File Format".
#pragma once

#include <optional>

#include "core/value.hpp"
#include "io/text.hpp"

namespace meshlens::io {

/// ScalarType, and the 64-bit integers that NumPy-based writers add to the format.
enum class PlyType { int8, uint8, int16, uint16, int32, uint32, float32, float64, int64, uint64 };

inline constexpr std::string_view kPlyTypeNames[] = {"char", "uchar", "short",  "ushort", "int",
                                                     "uint", "float", "double", "int64",  "uint64"};

/// Calls visitor with a zero of the type.
template <class Visitor>
decltype(auto) visit(PlyType type, const Visitor& visitor) {
  switch (type) {
    case PlyType::int8:
      return visitor(int8_t{});
    case PlyType::uint8:
      return visitor(uint8_t{});
    case PlyType::int16:
      return visitor(int16_t{});
    case PlyType::uint16:
      return visitor(uint16_t{});
    case PlyType::int32:
      return visitor(int32_t{});
    case PlyType::uint32:
      return visitor(uint32_t{});
    case PlyType::float32:
      return visitor(float{});
    case PlyType::float64:
      return visitor(double{});
    case PlyType::int64:
      return visitor(int64_t{});
    default:
      return visitor(uint64_t{});
  }
}

inline size_t sizeOf(PlyType type) {
  return visit(type, [](auto zero) { return sizeof zero; });
}

struct PlyProperty {
  std::string name;
  PlyType type;
  /// Set for a list.
  std::optional<PlyType> lengthType;
};

struct PlyElement {
  std::string name;
  uint64_t count;
  std::vector<PlyProperty> properties;

  /// For messages: "vertices", "faces".
  std::string plural() const;
};

struct PlyHeader {
  enum class Encoding { text, littleEndian, bigEndian } encoding = Encoding::text;
  std::vector<PlyElement> elements;
  std::vector<std::string> textureFiles;
  /// Where the data starts, as Text::offsetOf counts.
  uint64_t size = 0;
  /// Bytes that may follow binary data without a warning. Some writers end the file with a line break.
  uint64_t padding = 2;
};

PlyHeader readPlyHeader(const Job& job, const Source& source);

}  // namespace meshlens::io
