#include "io/faults.hpp"

#include <cmath>

#include "io/limits.hpp"

namespace meshlens::io {

void refuse(const std::string& message) { throw Error(ErrorKind::input, message); }

void refuseAsCutShort(uint64_t found, uint64_t expected, std::string_view things, const std::string& place) {
  refuse("ends after " + formatCount(found) + " of " + formatCount(expected) + " " + std::string(things) +
         " (" + place + "). Is it truncated, or still being written?");
}

void checkCount(uint64_t count, std::string_view things) {
  if (count <= kMaxElements) return;
  refuse("has " + formatCount(count) + " " + std::string(things) + ", past the limit of " +
         formatCount(kMaxElements));
}

std::string bytePlace(uint64_t offset) { return "byte " + std::to_string(offset); }

std::string badCoordinate(double value) {
  if (std::isfinite(value)) return "a coordinate is past the limit of 1e100";
  return std::string("a coordinate is ") + (std::isnan(value) ? "NaN" : "infinite") + ", not a finite number";
}

std::string badIndex(std::string_view thing, int64_t index, uint64_t count) {
  return "a face refers to " + std::string(thing) + " " + std::to_string(index) + ", but there " +
         (count == 1 ? "is" : "are") + " only " + formatCount(count);
}

std::string quoted(std::string_view text) {
  constexpr size_t kLongest = 40;
  std::string shown = "\"";
  for (const char c : text.substr(0, kLongest)) shown += c >= ' ' && c <= '~' ? c : '?';
  return shown + (text.size() > kLongest ? "...\"" : "\"");
}

std::string counted(uint64_t count, std::string_view thing) {
  return formatCount(count) + " " + std::string(thing) + (count == 1 ? "" : "s");
}

}  // namespace meshlens::io
