// The cells of a line of delimited text, as spreadsheets and scanners write them.
#pragma once

#include <optional>

#include "io/text.hpp"

namespace meshlens::io::xyz {

using Cells = std::vector<std::string_view>;

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// Takes the first line off the text, which ends in a line feed.
std::string_view takeLine(std::string_view& text);
std::string_view trimmed(std::string_view text);
/// It starts with "#" or "//".
bool isComment(std::string_view line);

/// Replaces `cells` by the line's, without their quotes and the blanks around them. It stops one past the
/// limit on columns.
void splitLine(std::string_view line, char separator, Cells& cells);
/// Their count without the empty ones at the end.
size_t filledCount(const Cells& cells);

/// `decimalMark` is a point or a comma, or zero for either.
std::optional<double> numberIn(std::string_view cell, char decimalMark = 0);
/// Also true of a number that cannot be read for its spelling, such as "1,234.5".
bool looksLikeNumber(std::string_view cell);
/// Or would look like one without its spaces, as "1 234,5" does.
bool isSpacedNumber(std::string_view cell);
/// Empty, or a word for no value, such as "NA".
bool isMissing(std::string_view cell);
/// Nothing but digits, and at least one.
bool isDigits(std::string_view cell);

}  // namespace meshlens::io::xyz
