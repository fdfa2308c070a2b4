#include "io/ply/packed_splats.hpp"

#include <cmath>

#include "io/ply/ply_attributes.hpp"

namespace meshlens::io {
namespace {

constexpr size_t kSplatsInChunk = 256;

float fractionIn(uint32_t word, unsigned firstBit, unsigned bits) {
  const uint32_t largest = (1u << bits) - 1;
  return static_cast<float>(word >> firstBit & largest) / largest;
}

/// x, y and z have 11, 10 and 11 bits, from the top.
float axisIn(uint32_t word, unsigned axis) {
  return fractionIn(word, axis == 0 ? 21 : axis == 1 ? 11 : 0, axis == 1 ? 10 : 11);
}

/// The top two bits say which component of the unit quaternion is largest, and the other three follow.
float quaternionIn(uint32_t word, unsigned component) {
  const auto smaller = [&](unsigned k) { return (fractionIn(word, 20 - 10 * k, 10) - 0.5) * std::sqrt(2.0); };
  const unsigned largest = word >> 30;
  if (component != largest) return smaller(component - (component > largest));
  return std::sqrt(max(0.0, 1 - smaller(0) * smaller(0) - smaller(1) * smaller(1) - smaller(2) * smaller(2)));
}

/// Each chunk's lowest and highest value of something.
struct ChunkRanges {
  ChunkRanges(const Job& job, PlyTable& chunks, const std::string& name, bool required) {
    const std::vector columns{takeScalar(chunks, {"min_" + name}), takeScalar(chunks, {"max_" + name})};
    if (columns[0] && columns[1]) ends = interleave<double>(job, columns);
    if (ends.empty() && required) refuse("the compressed splats' chunks have no range of " + quoted(name));
  }

  double at(size_t splat, double fraction) const {
    if (ends.empty()) return fraction;
    const double* range = &ends[2 * (splat / kSplatsInChunk)];
    return range[0] * (1 - fraction) + range[1] * fraction;
  }

  Array<double> ends;
};

}  // namespace

bool PackedSplats::areIn(const PlyElement& vertices) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(vertices.properties,
                               [&](const PlyProperty& one) { return isKeyword(one.name, name); });
  };
  return vertices.count > 0 && has("packed_position") && !has("x");
}

bool PackedSplats::take(PlyTable& table) {
  const std::string& name = table.element->name;
  PlyTable* own = isKeyword(name, "chunk")    ? &chunks_
                  : isKeyword(name, "vertex") ? &splats_
                  : isKeyword(name, "sh")     ? &harmonics_
                                              : nullptr;
  if (!own || own->element) return false;
  *own = std::move(table);
  return true;
}

PlyTable PackedSplats::unpack(const Job& job) {
  const size_t count = splats_.element->count;
  const auto require = [&](const PlyTable& table, const char* name, uint64_t rows) {
    const uint64_t found = table.element ? table.element->count : 0;
    if (found >= rows) return;
    refuse("has " + counted(count, "compressed splat") + ", which need " +
           counted(rows, quoted(name) + " element") + ", but there are " + formatCount(found));
  };
  require(chunks_, "chunk", divideUp(count, kSplatsInChunk));
  if (harmonics_.element) require(harmonics_, "sh", count);

  PlyTable table{splats_.element, {}, [](uint64_t row) { return "splat " + formatCount(row + 1); }};
  const auto add = [&](const std::string& name, const std::function<float(size_t)>& valueOf) {
    const Array<float> values(count);
    parallelBlocks(job, count, kLightBlock, [&](size_t begin, size_t end) {
      for (size_t splat = begin; splat < end; ++splat) values[splat] = valueOf(splat);
    });
    properties_.push_back({name, PlyType::float32, {}});
    table.columns.push_back({&properties_.back(), values.as<uint8_t>(), 1, {}});
  };
  const auto words = [&](const char* name) {
    const auto column = takeScalar(splats_, {name});
    if (!column || column->property->type != PlyType::uint32)
      refuse("the compressed splats have no property " + quoted(name) + " of type uint");
    return column->bytes.as<uint32_t>();
  };
  const Array<uint32_t> positions = words("packed_position"), colors = words("packed_color"),
                        scales = words("packed_scale"), rotations = words("packed_rotation");

  for (unsigned k = 0; k < 3; ++k) {
    const ChunkRanges ranges(job, chunks_, {"xyz"[k]}, true);
    add({"xyz"[k]}, [&](size_t i) { return ranges.at(i, axisIn(positions[i], k)); });
  }
  for (unsigned k = 0; k < 3; ++k) {
    // Older files have no ranges of colour.
    const ChunkRanges ranges(job, chunks_, {"rgb"[k]}, false);
    add("f_dc_" + std::to_string(k), [&](size_t i) {
      return (ranges.at(i, fractionIn(colors[i], 24 - 8 * k, 8)) - 0.5) / kConstantHarmonic;
    });
  }
  for (const PlyColumn& column : harmonics_.columns) {
    if (column.property->type != PlyType::uint8 || column.property->lengthType)
      refuse("the compressed splats' property " + quoted(column.property->name) + " is not of type uchar");
    // The middle of each of 256 steps from −4 to 4, but for the two ends.
    add(column.property->name, [&](size_t i) {
      const uint8_t step = column.bytes[i];
      return step == 0 ? -4 : step == 255 ? 4 : (step + 0.5f) / 32 - 4;
    });
  }
  add("opacity", [&](size_t i) {
    // It is kept as a logit, which would be infinite at 0 and 1. A quarter step from those rounds back to
    // them.
    const double alpha = clamp<double>(colors[i] & 255, 0.25, 254.75) / 255;
    return std::log(alpha / (1 - alpha));
  });
  for (unsigned k = 0; k < 3; ++k) {
    const ChunkRanges ranges(job, chunks_, std::string("scale_") + "xyz"[k], true);
    add("scale_" + std::to_string(k), [&](size_t i) { return ranges.at(i, axisIn(scales[i], k)); });
  }
  for (unsigned k = 0; k < 4; ++k)
    add("rot_" + std::to_string(k), [&](size_t i) { return quaternionIn(rotations[i], k); });
  table.columns.insert(table.columns.end(), splats_.columns.begin(), splats_.columns.end());
  return table;
}

}  // namespace meshlens::io
