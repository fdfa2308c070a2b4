#include "io/assembly.hpp"
#include "io/ply/ply_table.hpp"
#include "io/rows.hpp"

namespace meshlens::io {
namespace {

template <class T>
T readValue(Scanner& scanner, PlyType type) {
  if constexpr (std::is_floating_point_v<T>) {
    return scanner.real<T>();
  } else {
    const int64_t value = scanner.integer();
    if (!std::in_range<T>(value)) {
      scanner.fail(std::to_string(value) + " does not fit the type " +
                   quoted(kPlyTypeNames[static_cast<int>(type)]) + " that the header declares");
    }
    return static_cast<T>(value);
  }
}

/// Scalars go straight to their column. A list's values wait in `entries`, since their place is not known
/// yet.
void readCell(Scanner& scanner, uint64_t row, const PlyColumn& column, const Array<Index>& lengths,
              std::vector<uint8_t>& entries) {
  const PlyType type = column.property->type;
  visit(type, [&]<class T>(T) {
    if (!column.property->lengthType) {
      reinterpret_cast<T*>(column.bytes.data())[row] = readValue<T>(scanner, type);
      return;
    }
    const uint64_t length = scanner.count();
    for (uint64_t k = 0; k < length; ++k) {
      const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(T)>>(readValue<T>(scanner, type));
      entries.insert(entries.end(), bytes.begin(), bytes.end());
    }
    checkCount(length, "list entries");
    lengths[row] = length;
  });
}

PlyTable readTable(const Job& job, const Text& text, const Rows& rows, uint64_t first,
                   const PlyElement& element) {
  const auto runs = rows.runs(first, element.count, element.plural());
  const size_t width = element.properties.size();
  if (element.count * width > static_cast<uint64_t>(text.end() - runs[0].at)) {
    text.fail(runs[0].at,
              "the rest of the file is too short for " + formatCount(element.count) + " " + element.plural());
  }

  PlyTable table{
      &element, {}, [&text, &rows, first](uint64_t row) { return text.place(rows.find(first + row)); }};
  std::vector<Array<Index>> lengths;
  for (const PlyProperty& property : element.properties) {
    table.columns.push_back(
        {&property, Array<uint8_t>(property.lengthType ? 0 : element.count * sizeOf(property.type)), 1, {}});
    lengths.emplace_back(property.lengthType ? element.count : 0);
  }
  std::vector<std::vector<std::vector<uint8_t>>> entries(runs.size());
  readInParallel(job, runs.size(), [&](size_t run) {
    entries[run].resize(width);
    rows.read(runs[run], [&](Scanner& scanner, uint64_t row) {
      for (size_t k = 0; k < width; ++k)
        readCell(scanner, row, table.columns[k], lengths[k], entries[run][k]);
      if (!scanner.atLineEnd())
        scanner.failExpecting("no more values than the header declares for " + element.plural());
    });
  });

  for (size_t k = 0; k < width; ++k) {
    if (lengths[k].empty()) continue;
    PlyColumn& column = table.columns[k];
    column.bytes = concatenate(job, entries, [k](auto& cells) -> auto& { return cells[k]; });
    column.length = lengths[k][0];
    if (std::ranges::any_of(lengths[k], [&](Index length) { return length != column.length; }))
      column.starts = startsOf(lengths[k]);
  }
  return table;
}

const char* bodyOf(const Text& text, const PlyHeader& header) {
  Scanner scanner(text, text.begin() + min<uint64_t>(header.size - text.offsetOf(text.begin()),
                                                     text.end() - text.begin() - 1));
  scanner.nextLine();
  return scanner.at;
}

}  // namespace

void readTextTables(Job& job, const Text& text, const PlyHeader& header, const PlyConsumer& consume) {
  const Rows rows(job, text, bodyOf(text, header));
  uint64_t row = 0;
  for (const PlyElement& element : header.elements) {
    if (element.count == 0 || element.properties.empty()) continue;
    consume(readTable(job, text, rows, row, element));
    row += element.count;
  }
  if (row < rows.size())
    job.warn("Ignored what follows the last element, from " + text.place(rows.find(row)) + ".");
}

bool reflowTables(const Text& text, const PlyHeader& header) {
  Reflow flow(text, bodyOf(text, header));
  for (const PlyElement& element : header.elements) {
    if (element.properties.empty()) continue;
    for (uint64_t row = 0; row < element.count; ++row, flow.endRow()) {
      for (const PlyProperty& property : element.properties) {
        if (!(property.lengthType ? flow.skipList() : flow.skipValues(1))) return false;
      }
    }
  }
  return flow.atEnd();
}

}  // namespace meshlens::io
