#include "io/assembly.hpp"
#include "io/limits.hpp"
#include "io/ply/ply_table.hpp"

namespace meshlens::io {
namespace {

/// Packs `length` values from each of `rows` rows.
template <class T>
void copyValues(const uint8_t* source, size_t stride, size_t rows, size_t length, bool bigEndian, T* target) {
  const auto copy = [=](auto swap, auto count) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t k = 0; k < count; ++k)
        target[row * count + k] = load<T>(source + row * stride + k * sizeof(T), swap);
    }
  };
  // The compiler unrolls the commonest cases, scalars and triangles.
  if (bigEndian)
    copy(std::true_type(), length);
  else if (length == 1)
    copy(std::false_type(), std::integral_constant<size_t, 1>());
  else if (length == 3)
    copy(std::false_type(), std::integral_constant<size_t, 3>());
  else
    copy(std::false_type(), length);
}

class ElementReader {
 public:
  ElementReader(const Job& job, const Source& source, bool bigEndian, const PlyElement& element,
                uint64_t start)
      : job_(job),
        source_(source),
        bigEndian_(bigEndian),
        element_(element),
        start_(start),
        window_(source) {}

  /// Most files give every list the length that it has in the first row, which lets tasks find their own
  /// rows.
  PlyTable read() {
    PlyTable table{&element_, {}, [this](uint64_t row) { return placeOf(row); }};
    for (const PlyProperty& property : element_.properties) table.columns.push_back({&property, {}, 1, {}});
    const uint64_t stride =
        measureRow(0, start_, [&](size_t column, Index length) { table.columns[column].length = length; }) -
        start_;
    const uint64_t held = (source_.size() - start_) / stride;
    const bool hasLists =
        std::ranges::any_of(element_.properties, [](const auto& p) { return p.lengthType.has_value(); });
    if (!hasLists && held < element_.count) cutShort(held);
    if (held < element_.count || !readEvenRows(stride, table.columns)) readUnevenRows(table.columns);
    return table;
  }

  uint64_t end() const { return end_; }

 private:
  [[noreturn]] void cutShort(uint64_t rows) const {
    refuseAsCutShort(rows, element_.count, element_.plural(), bytePlace(source_.size()));
  }

  double lengthAt(const uint8_t* bytes, PlyType type) const {
    return visit(type, [&]<class T>(T) { return static_cast<double>(load<T>(bytes, bigEndian_)); });
  }

  /// Returns where the row ends, and calls onList(column, length) on the way.
  template <class OnList>
  uint64_t measureRow(uint64_t row, uint64_t offset, const OnList& onList) {
    for (size_t column = 0; column < element_.properties.size(); ++column) {
      const PlyProperty& property = element_.properties[column];
      uint64_t length = 1;
      if (property.lengthType) {
        const uint8_t* bytes = window_.at(offset, sizeOf(*property.lengthType));
        if (!bytes) cutShort(row);
        const double declared = lengthAt(bytes, *property.lengthType);
        if (!(declared >= 0 && declared <= kMaxElements))
          refuse(bytePlace(offset) + ": a list's length is negative or past the limit");
        onList(column, length = declared);
        offset += sizeOf(*property.lengthType);
      }
      offset += length * sizeOf(property.type);
    }
    if (offset > source_.size()) cutShort(row);
    return offset;
  }

  std::string placeOf(uint64_t row) {
    if (stride_) return bytePlace(start_ + row * stride_);
    uint64_t offset = start_;
    for (uint64_t before = 0; before < row; ++before)
      offset = measureRow(before, offset, [](size_t, Index) {});
    return bytePlace(offset);
  }

  void copyColumn(const uint8_t* source, size_t stride, size_t rows, size_t length, const PlyColumn& column,
                  size_t first) const {
    visit(column.property->type, [&]<class T>(T) {
      copyValues(source, stride, rows, length, bigEndian_, reinterpret_cast<T*>(column.bytes.data()) + first);
    });
  }

  /// False when some list has another length.
  bool readEvenRows(uint64_t stride, std::vector<PlyColumn>& columns) {
    for (PlyColumn& column : columns)
      column.bytes = Array<uint8_t>(element_.count * column.length * sizeOf(column.property->type));
    std::atomic<bool> even = true;
    const size_t perBlock = divideUp(source_.blockSize, stride);
    readInParallel(job_, divideUp(element_.count, perBlock), [&](size_t block) {
      if (!even) return;
      const size_t first = block * perBlock, rows = min<uint64_t>(perBlock, element_.count - first);
      const Array<uint8_t> bytes = source_.read(start_ + first * stride, rows * stride);
      const uint8_t* at = bytes.data();
      for (const PlyColumn& column : columns) {
        if (const auto lengthType = column.property->lengthType) {
          visit(*lengthType, [&]<class T>(T) {
            bool same = true;
            for (size_t row = 0; row < rows; ++row)
              same &= load<T>(at + row * stride, bigEndian_) == static_cast<T>(column.length);
            if (!same) even = false;
            at += sizeof(T);
          });
        }
        copyColumn(at, stride, rows, column.length, column, first * column.length);
        at += column.length * sizeOf(column.property->type);
      }
    });
    if (even) stride_ = stride;
    end_ = start_ + element_.count * stride;
    return even;
  }

  struct Block {
    uint64_t row, offset;
  };

  /// One thread walks the lengths, to find where each list and each block of rows starts.
  std::vector<Block> findBlocks(std::vector<PlyColumn>& columns) {
    std::vector<std::vector<Index>> starts(columns.size(), {0});
    std::vector<Block> blocks{{0, end_ = start_}};
    for (uint64_t row = 0; row < element_.count;) {
      end_ = measureRow(row, end_, [&](size_t column, Index length) {
        const uint64_t total = uint64_t{starts[column].back()} + length;
        checkCount(total, "list entries");
        starts[column].push_back(total);
      });
      if (++row < element_.count && end_ - blocks.back().offset < source_.blockSize) continue;
      blocks.push_back({row, end_});
      job_.throwIfCancelled();
    }
    for (size_t index = 0; index < columns.size(); ++index) {
      PlyColumn& column = columns[index];
      if (column.property->lengthType) column.starts = Array<Index>::adopt(std::move(starts[index]));
      column.bytes = Array<uint8_t>(column.start(element_.count) * sizeOf(column.property->type));
    }
    return blocks;
  }

  void readUnevenRows(std::vector<PlyColumn>& columns) {
    for (PlyColumn& column : columns) column.bytes = {};
    const std::vector<Block> blocks = findBlocks(columns);
    readInParallel(job_, blocks.size() - 1, [&](size_t index) {
      const Block from = blocks[index], to = blocks[index + 1];
      const Array<uint8_t> bytes = source_.read(from.offset, to.offset - from.offset);
      const uint8_t* at = bytes.data();
      for (uint64_t row = from.row; row < to.row; ++row) {
        for (const PlyColumn& column : columns) {
          if (column.property->lengthType) at += sizeOf(*column.property->lengthType);
          const size_t first = column.start(row), length = column.start(row + 1) - first;
          copyColumn(at, 0, 1, length, column, first);
          at += length * sizeOf(column.property->type);
        }
      }
    });
  }

  const Job& job_;
  const Source& source_;
  bool bigEndian_;
  const PlyElement& element_;
  uint64_t start_, end_ = 0;
  /// Zero unless the rows are even.
  uint64_t stride_ = 0;
  Window window_;
};

}  // namespace

void readBinaryTables(Job& job, const Source& source, const PlyHeader& header, const PlyConsumer& consume) {
  uint64_t offset = header.size;
  for (const PlyElement& element : header.elements) {
    if (element.count == 0 || element.properties.empty()) continue;
    ElementReader reader(job, source, header.encoding == PlyHeader::Encoding::bigEndian, element, offset);
    consume(reader.read());
    offset = reader.end();
  }
  if (source.size() > offset + header.padding)
    job.warn("Ignored " + formatBytes(source.size() - offset) + " after the last element.");
}

}  // namespace meshlens::io
