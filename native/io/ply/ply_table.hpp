// A PLY element's data, whatever it means and however the file encodes it.
#pragma once

#include "io/ply/ply_header.hpp"

namespace meshlens::io {

/// One property's values, in their declared type.
struct PlyColumn {
  const PlyProperty* property;
  Array<uint8_t> bytes;
  /// Values in each row, where that is the same for all.
  Index length = 1;
  /// Otherwise, where each row's values start, and then their total.
  Array<Index> starts;

  size_t size() const { return bytes.size() / sizeOf(property->type); }
  size_t start(size_t row) const { return starts.empty() ? row * length : starts[row]; }
  size_t rowOf(size_t value) const {
    return starts.empty() ? value / length : std::ranges::upper_bound(starts, value) - starts.begin() - 1;
  }
  /// Calls visitor with the values as an Array of their type.
  template <class Visitor>
  decltype(auto) visitValues(const Visitor& visitor) const {
    return visit(property->type, [&]<class T>(T) { return visitor(bytes.as<T>()); });
  }
};

struct PlyTable {
  const PlyElement* element;
  std::vector<PlyColumn> columns;
  /// The line or byte of a row, for messages.
  std::function<std::string(uint64_t row)> place;
};

/// Gets each element that has data, in the file's order.
using PlyConsumer = std::function<void(PlyTable)>;

void readBinaryTables(Job& job, const Source& source, const PlyHeader& header, const PlyConsumer& consume);
void readTextTables(Job& job, const Text& text, const PlyHeader& header, const PlyConsumer& consume);
/// Puts each row on a line of its own. False unless the values are exactly enough.
bool reflowTables(const Text& text, const PlyHeader& header);

}  // namespace meshlens::io
