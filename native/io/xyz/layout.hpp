// XYZ, PTS and CSV have no specification that writers keep to, so a file's layout is found from its first
// lines.
#pragma once

#include "io/xyz/columns.hpp"

namespace meshlens::io::xyz {

struct Layout {
  char separator = kBlanks;
  /// Zero where the first rows have only whole numbers.
  char decimalMark = 0;
  std::vector<Column> columns;
  /// A header has given the columns their roles. Otherwise only the axes and the text are known.
  bool isNamed = false;
  /// From a line with one whole number, as PTS has before each scan.
  std::optional<uint64_t> count;
  /// Where the first row starts, as Text::offsetOf counts.
  uint64_t start = 0;
};

/// Refuses a file that is no table of points, or could be read in two ways.
Layout findLayout(Job& job, const Source& source);

/// Whether the text is rows of three or more numbers, after at most a few other lines.
bool looksLikePoints(const Text& sample);

/// The count on a line that holds nothing else.
std::optional<uint64_t> countIn(const Cells& cells);

}  // namespace meshlens::io::xyz
