#include "io/xyz/layout.hpp"

#include <map>
#include <ranges>
#include <span>

#include "io/faults.hpp"
#include "io/limits.hpp"

namespace meshlens::io::xyz {
namespace {

constexpr size_t kSampledLines = 1000;
/// Where two give as many numbers, the earlier is taken.
constexpr char kSeparators[] = {';', '|', ',', '\t', kBlanks};
/// Columns of text that may come before unnamed coordinates, such as a point's name and its date.
constexpr size_t kMostLabels = 2;
constexpr std::string_view kAddHeader = "Name the columns in a header row, such as \"x,y,z\"";

using Lines = std::vector<std::string_view>;

Lines firstLines(const Text& text) {
  Lines lines;
  for (std::string_view rest(text.begin(), text.end()); !rest.empty() && lines.size() < kSampledLines;) {
    if (const std::string_view line = takeLine(rest); !trimmed(line).empty()) lines.push_back(line);
  }
  return lines;
}

Cells cellsOfLine(std::string_view line, char separator) {
  Cells cells;
  splitLine(line, separator, cells);
  return cells;
}

size_t countNumbers(const Cells& cells) { return std::ranges::count_if(cells, looksLikeNumber); }

/// The lines that have three numbers or more.
std::vector<Cells> rowsOf(std::span<const std::string_view> lines, char separator) {
  std::vector<Cells> rows;
  for (const std::string_view line : lines) {
    Cells cells = cellsOfLine(line, separator);
    if (!isComment(line) && countNumbers(cells) >= 3) rows.push_back(std::move(cells));
  }
  return rows;
}

/// The most common count of cells, and how many rows have it.
std::pair<size_t, size_t> usualWidth(const std::vector<Cells>& rows) {
  std::map<size_t, size_t> tally;
  for (const Cells& row : rows) ++tally[row.size()];
  std::pair<size_t, size_t> usual{0, 0};
  for (const auto [width, count] : tally) {
    if (count >= usual.second) usual = {width, count};
  }
  return usual;
}

/// The one that yields the most numbers. Tabs that only align the columns yield as many as blanks, but in
/// rows of uneven width.
char findSeparator(const Lines& lines) {
  char best = kBlanks;
  std::pair<size_t, size_t> bestScore{0, 0};
  for (const char separator : kSeparators) {
    const std::vector<Cells> rows = rowsOf(lines, separator);
    std::pair<size_t, size_t> score{0, usualWidth(rows).second};
    for (const Cells& row : rows) score.first += countNumbers(row);
    if (score > bestScore) std::tie(best, bestScore) = std::pair{separator, score};
  }
  return best;
}

/// A line's cells as names: without a comment's mark, and with a unit that blanks cut off joined again.
Cells namesIn(std::string_view line, char separator) {
  if (isComment(line)) line.remove_prefix(min(line.size(), line.find_first_not_of(" \t#/")));
  Cells names;
  for (const std::string_view cell : cellsOfLine(line, separator)) {
    if (separator == kBlanks && !names.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      names.back() = {names.back().data(), cell.data() + cell.size()};
    } else {
      names.push_back(cell);
    }
  }
  names.resize(filledCount(names));
  return names;
}

class LayoutFinder {
 public:
  LayoutFinder(Job& job, const Text& text, Lines lines) : job_(job), text_(text), lines_(std::move(lines)) {}

  Layout find() {
    layout_.separator = findSeparator(lines_);
    findFirstRow();
    findDecimalMark();
    findCount();
    layout_.isNamed = readHeader();
    if (!layout_.isNamed) placeAxes();
    findText();
    layout_.start = text_.offsetOf(lines_[first_].data());
    return layout_;
  }

 private:
  Cells cellsAt(size_t line) const { return cellsOfLine(lines_[line], layout_.separator); }
  std::string placeOf(size_t line) const { return text_.place(lines_[line].data()); }

  /// Whether it holds for most of the column's cells that have a value.
  template <class Holds>
  bool mostly(size_t column, const Holds& holds) const {
    ptrdiff_t lead = 0;
    for (const Cells& row : rows_) {
      if (column < row.size() && !isMissing(row[column])) lead += holds(row[column]) ? 1 : -1;
    }
    return lead > 0;
  }

  bool isBlankColumn(size_t column) const {
    return std::ranges::all_of(rows_,
                               [&](const Cells& row) { return column >= row.size() || row[column].empty(); });
  }

  /// Marks the columns that are left out, and names them.
  void findText() {
    std::vector<std::string> names;
    for (size_t column = 0; column < layout_.columns.size(); ++column) {
      auto& [role, name] = layout_.columns[column];
      const auto isNumber = [&](std::string_view cell) { return numberIn(cell, layout_.decimalMark); };
      if (role != Role::scalar || mostly(column, isNumber)) continue;
      role = Role::text;
      if (!name.empty() || !isBlankColumn(column))
        names.push_back(name.empty() ? std::to_string(column + 1) : quoted(name));
    }
    if (names.empty()) return;
    constexpr size_t kMostListed = 5;
    std::string list = names[0];
    for (size_t k = 1; k < min(names.size(), kMostListed); ++k) list += ", " + names[k];
    if (names.size() > kMostListed) list += " and " + formatCount(names.size() - kMostListed) + " more";
    job_.warn((names.size() > 1 ? "Left out columns " : "Left out column ") + list +
              ", where the first rows have no plain numbers.");
  }

  /// A line that is mostly numbers is a row, so that a damaged first row is refused and not taken for a
  /// title.
  void findFirstRow() {
    const std::vector<Cells> all = rowsOf(lines_, layout_.separator);
    if (all.empty()) {
      refuse(
          "holds no points: no line at its start has three numbers, between spaces, tabs, commas or "
          "semicolons" +
          (lines_.empty() ? "" : ". The last of them is " + quoted(trimmed(lines_.back()))));
    }
    width_ = usualWidth(all).first;
    if (width_ > kMaxDeclarations)
      refuse("has more columns than the limit of " + formatCount(kMaxDeclarations));
    const auto usual = std::ranges::find(all, width_, &Cells::size);
    for (;; ++first_) {
      if (isComment(lines_[first_])) continue;
      const Cells cells = cellsAt(first_);
      const size_t numbers = countNumbers(cells);
      const size_t gaps = std::ranges::count_if(cells, isMissing);
      if (numbers >= countNumbers(*usual) || (numbers >= 2 && 2 * numbers + gaps > cells.size())) break;
      if (numbers >= 2 || (numbers == 1 && cells.size() == width_ && filledCount(cells) > 1))
        job_.warn("Took " + placeOf(first_) + " as a title, not a point: " + quoted(trimmed(lines_[first_])) +
                  ".");
    }
    rows_ = rowsOf(std::span(lines_).subspan(first_), layout_.separator);
    if (startsWithColumnNumbers()) {
      job_.warn("Took " + placeOf(first_++) + " as the columns' numbers, not a point.");
      rows_.erase(rows_.begin());
    }
  }

  /// pandas heads unnamed columns "0,1,2", after an empty cell where it also numbers the rows.
  bool startsWithColumnNumbers() {
    const Cells cells = cellsAt(first_);
    if (rows_.size() < 2 || cells != rows_[0] || layout_.separator == kBlanks) return false;
    const bool numbersRows = cells[0].empty();
    for (size_t column = numbersRows; column < cells.size(); ++column) {
      if (cells[column] != std::to_string(column - numbersRows)) return false;
    }
    numbersRows_ = numbersRows;
    return numbersRows || std::ranges::none_of(rows_ | std::views::drop(1),
                                               [](const Cells& row) { return isDigits(row[0]); });
  }

  void findDecimalMark() {
    size_t points = 0, commas = 0;
    for (const Cells& row : rows_) {
      for (const std::string_view cell : row) {
        const size_t mark = cell.find_last_of(".,");
        if (mark != cell.npos && looksLikeNumber(cell)) ++(cell[mark] == '.' ? points : commas);
      }
    }
    if (points + commas > 0) layout_.decimalMark = commas > points ? ',' : '.';
  }

  void findCount() {
    for (size_t line = 0; line < first_; ++line) {
      if (const auto count = countIn(cellsAt(line))) layout_.count = count;
    }
    const auto isElement = [](const Cells& row) {
      return row[0].size() <= 2 && row[0] >= "A" && row[0] <= "Zz" && !isDigit(row[0].back());
    };
    if (first_ > 0 && countIn(cellsAt(0)) && isElement(rows_[0]))
      refuse("is a molecule in chemistry's XYZ format, not a point cloud");
  }

  /// The last line before the rows that names all three axes, with whatever separator.
  bool readHeader() {
    for (size_t line = first_; line-- > 0;) {
      for (const char separator : kSeparators) {
        const Cells names = namesIn(lines_[line], separator);
        if (names.size() > kMaxDeclarations) continue;
        layout_.columns = columnsNamed(names);
        if (!hasAxes(layout_.columns)) continue;
        // A sentence may name the axes too.
        const bool maybeProse = isComment(lines_[line]) || (separator == kBlanks && names.size() > width_);
        if (!maybeProse || names.size() == width_ || names.size() == filledCount(rows_[0])) return true;
        job_.warn("Took " + placeOf(line) + " as a title, since it has " + counted(names.size(), "name") +
                  " for " + counted(width_, "column") + ".");
        break;
      }
    }
    return false;
  }

  /// The first three columns of numbers are x, y and z, unless there is reason for doubt.
  void placeAxes() {
    layout_.columns.assign(width_, {});
    std::vector<size_t> filled;
    size_t labels = 0, numeric = 0;
    for (size_t column = 0; column < width_; ++column) {
      const bool isNumeric = mostly(column, isSpacedNumber);
      numeric += isNumeric;
      if (isBlankColumn(column)) continue;
      labels += numeric == 0;
      if (numeric > 0) filled.push_back(column);
    }
    checkOtherHeader(numeric, labels + filled.size());
    if (labels > kMostLabels || numeric < 3)
      refuse(placeOf(first_) + ": the rows do not start with three numbers. " + std::string(kAddHeader));
    refuseCommasForBoth();
    const bool numbered = numeric > 3 && (numbersRows_ || countsRows(filled));
    if (numbered && !numbersRows_) {
      job_.warn("Took column " + std::to_string(filled[0] + 1) +
                " as the points' numbers, and the next three as x, y and z. If they are not, name the "
                "columns in a header row.");
    }
    for (size_t axis = 0; axis < 3; ++axis)
      layout_.columns[filled[numbered + axis]].role = static_cast<Role>(axis);
  }

  /// A header that does not name the axes is that of some other table, unless three columns leave no choice.
  void checkOtherHeader(size_t numeric, size_t filled) const {
    if (first_ == 0 || layout_.separator == kBlanks || isComment(lines_[first_ - 1])) return;
    const Cells names = cellsAt(first_ - 1);
    const size_t named =
        std::ranges::count_if(names, [](auto name) { return !name.empty() && !looksLikeNumber(name); });
    if (named < 3 || named + 1 < filled || filledCount(names) > width_) return;
    const std::string header = quoted(trimmed(lines_[first_ - 1]));
    if (numeric != 3 || filled != 3)
      refuse(placeOf(first_ - 1) + ": the header " + header +
             " has no columns named x, y and z, so this is no table of points");
    job_.warn("Took the columns " + header + " as x, y and z.");
  }

  /// "1,5,2,25,3,0" is six whole numbers, or three with decimal commas.
  void refuseCommasForBoth() const {
    if (layout_.separator != ',' || layout_.decimalMark || width_ < 6) return;
    const auto couldBeFractions = [](const Cells& row) {
      return row.size() < 6 || (isDigits(row[1]) && isDigits(row[3]) && isDigits(row[5]));
    };
    const bool even = usualWidth(rows_).second == rows_.size();
    if (even && !std::ranges::all_of(rows_, couldBeFractions)) return;
    refuse(placeOf(first_) + ": the commas in " + quoted(trimmed(lines_[first_])) +
           " could be separators or decimal commas. Save it with semicolons, or name the columns in a header "
           "row");
  }

  /// Surveyors number their points: whole numbers that rise, before three columns with fractions.
  bool countsRows(const std::vector<size_t>& filled) const {
    double last = -1;
    std::array<bool, 3> hasFraction{};
    for (const Cells& row : rows_) {
      if (row.size() <= filled[3]) continue;
      if (!isDigits(row[filled[0]]) || *numberIn(row[filled[0]]) <= last) return false;
      last = *numberIn(row[filled[0]]);
      for (size_t k = 0; k < 3; ++k)
        hasFraction[k] |= row[filled[k + 1]].find_first_of(".,") != std::string_view::npos;
    }
    return rows_.size() >= 3 && hasFraction == std::array{true, true, true};
  }

  Job& job_;
  const Text& text_;
  const Lines lines_;
  Layout layout_;
  /// The line of the first row, and the usual count of cells in a row.
  size_t first_ = 0, width_ = 0;
  /// Those of the sample, at least one.
  std::vector<Cells> rows_;
  bool numbersRows_ = false;
};

}  // namespace

Layout findLayout(Job& job, const Source& source) {
  const Text sample(job, source, kMaxHeaderBytes);
  Lines lines = firstLines(sample);
  // The sample may end within its last line.
  if (source.size() > kMaxHeaderBytes && lines.size() > 1) lines.pop_back();
  return LayoutFinder(job, sample, std::move(lines)).find();
}

bool looksLikePoints(const Text& sample) {
  const Lines lines = firstLines(sample);
  const auto isNumbers = [](const Cells& row) { return countNumbers(row) == filledCount(row); };
  std::vector<Cells> rows = rowsOf(lines, findSeparator(lines));
  std::erase_if(rows, std::not_fn(isNumbers));
  // Room for a title, a header, a count, and the line in which the sample ends.
  constexpr size_t kOtherLines = 4;
  const size_t even = usualWidth(rows).second, comments = std::ranges::count_if(lines, isComment);
  return even > kOtherLines && even + comments + kOtherLines >= lines.size();
}

std::optional<uint64_t> countIn(const Cells& cells) {
  if (filledCount(cells) != 1 || !isDigits(cells[0]) || cells[0].size() > 12) return {};
  return static_cast<uint64_t>(*numberIn(cells[0]));
}

}  // namespace meshlens::io::xyz
