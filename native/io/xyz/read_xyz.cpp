// Points as text, one to a line: XYZ, PTS and CSV.
#include <utility>

#include "io/cloud.hpp"
#include "io/readers.hpp"
#include "io/scanner.hpp"
#include "io/xyz/layout.hpp"

namespace meshlens::io {
namespace xyz {
namespace {

/// What one task has read.
struct PointRows {
  std::vector<Vec3d> positions;
  /// For each column, and empty for the axes and text.
  std::vector<std::vector<double>> values;
  /// The sum of the counts that head further scans.
  uint64_t declared = 0;
  /// Cells with text in a column of numbers.
  uint64_t unread = 0;
  /// Cells of colours and normals that have no value.
  uint64_t gaps = 0;
};

class RowReader {
 public:
  RowReader(const Text& text, const Layout& layout) : text_(text), layout_(layout), columns_(layout.columns) {
    // Text at the end of a row may be absent, or have blanks in it.
    for (needed_ = columns_.size(); columns_[needed_ - 1].role == Role::text;) --needed_;
    endsInProse_ = needed_ < columns_.size() && layout.separator == kBlanks;
  }

  PointRows read(std::string_view piece) const {
    PointRows rows;
    rows.values.resize(columns_.size());
    Cells cells;
    while (!piece.empty()) {
      const std::string_view line = takeLine(piece);
      splitLine(line, layout_.separator, cells);
      const size_t filled = filledCount(cells);
      if (filled == 0 || (isComment(line) && !isMissing(cells[0]))) continue;
      if (const auto count = layout_.count ? countIn(cells) : std::nullopt;
          count && !text_.stopsOnLine(line.data())) {
        rows.declared += *count;
        continue;
      }
      if (cells.size() < needed_ || (filled > columns_.size() && !endsInProse_)) refuseWidth(line, filled);
      readRow(cells, rows);
    }
    return rows;
  }

 private:
  void readRow(const Cells& cells, PointRows& rows) const {
    std::array<double, 3> position;
    for (size_t column = 0; column < needed_; ++column) {
      const Role role = columns_[column].role;
      if (role == Role::text) continue;
      const std::optional<double> number = numberIn(cells[column], layout_.decimalMark);
      if (!number && !isMissing(cells[column])) {
        if (role != Role::scalar) refuseCell(cells[column], column);
        ++rows.unread;
      }
      const double value = number.value_or(NAN);
      if (!isAxis(role)) {
        rows.gaps += role != Role::scalar && !number;
        rows.values[column].push_back(value);
        continue;
      }
      if (std::isfinite(value) && !isCoordinate(value))
        text_.fail(cells[column].data(), badCoordinate(value));
      position[static_cast<size_t>(role)] = value;
    }
    rows.positions.push_back({position[0], position[1], position[2]});
  }

  [[noreturn]] void refuseWidth(std::string_view line, size_t found) const {
    refuseNoBreakSpace(line);
    const bool hasTooMany = found > columns_.size();
    const bool commasForBoth = hasTooMany && layout_.separator == ',' && line.find('.') == line.npos;
    text_.fail(line.data(), "expected " + counted(hasTooMany ? columns_.size() : needed_, "value") + ", as " +
                                (layout_.isNamed ? "the header names" : "the other rows have") +
                                ", but found " + formatCount(found) + " in " + quoted(trimmed(line)) +
                                (commasForBoth ? ". Decimal commas need semicolons between the values" : ""));
  }

  [[noreturn]] void refuseCell(std::string_view cell, size_t column) const {
    refuseNoBreakSpace(cell);
    const char* advice = numberIn(cell) ? ". The file mixes decimal points and commas, or marks thousands"
                         : cell.starts_with("\xe2\x88\x92") ? ". Save it with plain minus signs"
                         : isSpacedNumber(cell)             ? ". Save it without separators of thousands"
                                                            : "";
    text_.fail(cell.data(), "expected a number in column " + std::to_string(column + 1) + ", but found " +
                                quoted(cell) + advice);
  }

  void refuseNoBreakSpace(std::string_view text) const {
    Scanner(text_, text.data()).refuseNoBreakSpace(text);
  }

  const Text& text_;
  const Layout& layout_;
  const std::vector<Column>& columns_;
  size_t needed_;
  bool endsInProse_;
};

/// The columns whose roles follow each other from `first`, side by side. NaN where there is none.
Array<float> vectorsOf(const Job& job, const std::vector<Column>& columns, std::vector<Array<double>>& values,
                       Role first, size_t width) {
  Array<float> vectors;
  for (size_t column = 0; column < columns.size(); ++column) {
    const size_t k = static_cast<size_t>(columns[column].role) - static_cast<size_t>(first);
    if (k >= width) continue;
    const Array<double> own = std::exchange(values[column], {});
    if (vectors.empty()) vectors = Array<float>(width * own.size(), NAN);
    parallelBlocks(job, own.size(), kLightBlock, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) vectors[width * row + k] = static_cast<float>(own[row]);
    });
  }
  return vectors;
}

/// Points that came from a LAS file have colours of 16 bits.
Attribute colorsOfColumns(const Job& job, const Array<float>& values) {
  const bool deep = findFirst(job, values.size(), [&](size_t i) { return values[i] > 256; }) < values.size();
  if (!deep) return colorsOfUnknownScale(job, Domain::vertex, values);
  for (float& value : values) value = min(value / 65535, 1.0f);
  Attribute colors = colorsOfUnknownScale(job, Domain::vertex, values);
  colors.stored = ScalarType::uint16;
  return colors;
}

void addColumns(Job& job, const std::vector<Column>& columns, std::vector<Array<double>> values, Mesh& mesh) {
  if (const Array<float> normals = vectorsOf(job, columns, values, Role::normalX, 3); !normals.empty())
    mesh.attributes.push_back({"normal", Domain::vertex, 3, normals, ScalarType::float32, {}});
  if (const Array<float> colors = vectorsOf(job, columns, values, Role::red, 4); !colors.empty())
    mesh.attributes.push_back(colorsOfColumns(job, colors));
  for (size_t column = 0; column < columns.size(); ++column) {
    const auto& [role, name] = columns[column];
    if (role != Role::scalar) continue;
    addScalar(job, mesh, name.empty() ? "column_" + std::to_string(column + 1) : name,
              std::exchange(values[column], {}), ScalarType::float64);
    if (Attribute& added = mesh.attributes.back(); added.exact.empty()) added.stored = ScalarType::float32;
  }
}

/// Only in PTS is a lone number sure to be a count.
void checkDeclared(Job& job, const Text& text, uint64_t declared, uint64_t found, bool isPts) {
  if (found < declared && isPts) refuseAsCutShort(found, declared, "points", text.place(text.end()));
  if (found == declared) return;
  job.warn("The file counts " + counted(declared, "point") + ", but holds " + formatCount(found) +
           (found < declared ? ". Is it truncated?" : "."));
}

Reading readPointRows(Job& job, const Source& source, bool isPts) {
  Layout layout = findLayout(job, source);
  const Text text(job, source);
  const auto pieces = text.split(text.begin() + (layout.start - text.offsetOf(text.begin())));
  const RowReader reader(text, layout);
  std::vector<PointRows> rows(pieces.size());
  readInParallel(job, pieces.size(), [&](size_t piece) { rows[piece] = reader.read(pieces[piece]); });

  uint64_t found = 0, declared = layout.count.value_or(0), unread = 0, gaps = 0;
  for (const PointRows& piece : rows) {
    found += piece.positions.size();
    declared += piece.declared;
    unread += piece.unread;
    gaps += piece.gaps;
  }
  checkCount(found, "points");
  if (layout.count) checkDeclared(job, text, declared, found, isPts);
  if (unread > 0) job.warn("Left out " + counted(unread, "cell") + " of text among the points' properties.");
  if (gaps > 0) job.warn("The colours or normals lack " + counted(gaps, "value") + ".");

  Mesh mesh;
  mesh.positions.wide = concatenate(job, rows, &PointRows::positions);
  mesh.unit = unitOfColumns(job, layout.columns);
  std::vector<Array<double>> values;
  for (size_t column = 0; column < layout.columns.size(); ++column)
    values.push_back(concatenate(job, rows, [&](PointRows& piece) -> auto& { return piece.values[column]; }));
  if (!layout.isNamed) guessRoles(job, values, isPts || layout.count, layout.columns);
  addColumns(job, layout.columns, std::move(values), mesh);
  if (!dropStrayPoints(job, mesh)) refuse("has no point whose three coordinates are finite numbers");
  return {std::move(mesh), {}, {}, {}};
}

}  // namespace
}  // namespace xyz

Reading readXyz(Job& job, const Source& source) { return xyz::readPointRows(job, source, false); }
Reading readPts(Job& job, const Source& source) { return xyz::readPointRows(job, source, true); }

}  // namespace meshlens::io
