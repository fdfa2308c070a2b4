#include "io/pcd/lzf.hpp"
#include "io/pcd/pcd_header.hpp"
#include "io/ply/ply_attributes.hpp"
#include "io/readers.hpp"

namespace meshlens::io {
namespace {

/// Two sizes, and then LZF of the first field of all points, the second field of all points, and so on.
PlyTable readCompressedPcd(const Job& job, const Source& source, const PcdHeader& header) {
  const PlyElement& element = header.layout.elements[0];
  const uint64_t start = header.layout.size + 8;
  if (start > source.size()) refuseAsCutShort(0, element.count, "points", bytePlace(source.size()));
  const auto [packedSize, size] = load<std::array<uint32_t, 2>>(source.read(start - 8, 8).data());
  if (packedSize > source.size() - start)
    refuseAsCutShort(source.size() - start, packedSize, "compressed bytes", bytePlace(source.size()));
  uint64_t needed = 0;
  for (const PlyProperty& property : element.properties) needed += element.count * sizeOf(property.type);
  if (size != needed) {
    refuse(bytePlace(start - 4) + ": the points unpack to " + counted(size, "byte") +
           ", but those of the header need " + formatCount(needed));
  }
  const bool isPossible = size <= kMostLzfGrowth * packedSize;
  const Array<uint8_t> bytes(isPossible ? size : 0);
  if (!isPossible || !unpackLzf(job, source.read(start, packedSize), bytes))
    refuse(bytePlace(start) + ": the compressed points are damaged");

  PlyTable table{&element, {}, [](uint64_t row) { return "point " + formatCount(row + 1); }};
  const uint8_t* field = bytes.data();
  for (const size_t width : header.fieldWidths) {
    const size_t valueSize = sizeOf(element.properties[table.columns.size()].type);
    for (size_t k = 0; k < width; ++k) {
      const Array<uint8_t> values(element.count * valueSize);
      if (width == 1) std::copy_n(field, values.size(), values.data());
      for (size_t row = 0; width > 1 && row < element.count; ++row)
        std::copy_n(field + (row * width + k) * valueSize, valueSize, &values[row * valueSize]);
      table.columns.push_back({&element.properties[table.columns.size()], values, 1, {}});
    }
    field += element.count * width * valueSize;
  }
  return table;
}

/// "rgb" and "rgba" are the bytes blue, green, red and alpha, whatever type the header gives those 32 bits.
bool isPackedColor(const PlyProperty& property) {
  return sizeOf(property.type) == 4 && (isKeyword(property.name, "rgb") || isKeyword(property.name, "rgba"));
}

/// As text, a colour of type float is printed as that float or as the integer of its bits. The floats of
/// opaque colours are negative, and those without alpha are tiny.
Array<uint8_t> bitsOfPrintedColors(const Array<double>& printed) {
  const Array<uint32_t> bits(printed.size());
  std::ranges::transform(printed, bits.begin(), [](double value) {
    return value >= 1 && value < 0x1p32 ? static_cast<uint32_t>(value)
                                        : std::bit_cast<uint32_t>(static_cast<float>(value));
  });
  return bits.as<uint8_t>();
}

void splitPackedColors(const Job& job, const PlyProperty* colors, PlyTable& table) {
  static const PlyProperty kChannels[] = {{"blue", PlyType::uint8, {}},
                                          {"green", PlyType::uint8, {}},
                                          {"red", PlyType::uint8, {}},
                                          {"alpha", PlyType::uint8, {}}};
  const auto found = std::ranges::find(table.columns, colors, &PlyColumn::property);
  if (found == table.columns.end()) return;
  const Array<uint8_t> packed =
      colors->type == PlyType::float64 ? bitsOfPrintedColors(found->bytes.as<double>()) : found->bytes;
  table.columns.erase(found);
  // The name has a letter for each channel.
  for (size_t k = 0; k < colors->name.size(); ++k) {
    const Array<uint8_t> channel(packed.size() / 4);
    parallelBlocks(job, channel.size(), kLightBlock, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) channel[row] = packed[4 * row + k];
    });
    table.columns.push_back({&kChannels[k], channel, 1, {}});
  }
}

}  // namespace

Reading readPcd(Job& job, const Source& source) {
  PcdHeader header = readPcdHeader(job, source);
  if (header.layout.elements[0].count == 0) refuse("is empty: it holds no points");
  const bool isText = header.layout.encoding == PlyHeader::Encoding::text;
  std::vector<PlyProperty>& properties = header.layout.elements[0].properties;
  const auto found = std::ranges::find_if(properties, isPackedColor);
  PlyProperty* colors = found == properties.end() ? nullptr : &*found;
  if (colors && isText && colors->type == PlyType::float32) colors->type = PlyType::float64;

  Reading reading;
  const auto build = [&](PlyTable table) {
    // Fields of this name pad a point to the size that it has in memory.
    std::erase_if(table.columns, [](const PlyColumn& column) { return column.property->name == "_"; });
    splitPackedColors(job, colors, table);
    reading = cloudOfTable(job, header.layout, std::move(table));
  };
  if (header.compressed) {
    build(readCompressedPcd(job, source, header));
  } else if (isText) {
    readTextTables(job, Text(job, source), header.layout, build);
  } else {
    readBinaryTables(job, source, header.layout, build);
  }
  return reading;
}

}  // namespace meshlens::io
