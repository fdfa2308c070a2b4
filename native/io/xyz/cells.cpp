#include "io/xyz/cells.hpp"

#include <fast_float/fast_float.h>

#include "io/limits.hpp"

namespace meshlens::io::xyz {
namespace {

/// The quote that closes the one at `open`, where two in a row stand for one. Null if there is none.
const char* closingQuote(const char* open, const char* end) {
  for (const char* at = open + 1; (at = std::find(at, end, '"')) < end; at += 2) {
    if (at + 1 == end || at[1] != '"') return at;
  }
  return nullptr;
}

}  // namespace

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() + 1);
  return line;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

bool isComment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') || line.starts_with("//");
}

void splitLine(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  const bool byBlanks = separator == kBlanks;
  const char *at = line.data(), *end = at + line.size();
  while (cells.size() <= kMaxDeclarations) {
    while (at < end && isBlank(*at) && (byBlanks || *at != separator)) ++at;
    if (byBlanks && at == end) return;
    const char* start = at;
    const char* quote = at < end && *at == '"' ? closingQuote(at, end) : nullptr;
    if (quote) at = quote;
    while (at < end && (byBlanks ? !isBlank(*at) : *at != separator)) ++at;
    const std::string_view cell = trimmed({start, at});
    if (byBlanks && cell == "#") return;
    cells.push_back(quote == cell.data() + cell.size() - 1 ? trimmed({start + 1, quote}) : cell);
    if (at == end) return;
    ++at;
  }
}

size_t filledCount(const Cells& cells) {
  size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::optional<double> numberIn(std::string_view cell, char decimalMark) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  // In "1, 2, 3" the commas are no decimal marks.
  if (cell.empty() || cell.back() == ',') return {};
  if (!decimalMark) decimalMark = cell.find(',') == cell.npos ? '.' : ',';
  const char* end = cell.data() + cell.size();
  double value;
  for (const auto format : {fast_float::chars_format::general, fast_float::chars_format::fortran}) {
    const auto [stop, error] = fast_float::from_chars_advanced(
        cell.data(), end, value, fast_float::parse_options(format, decimalMark));
    if (error == std::errc::invalid_argument) break;
    if (stop == end) return value;
    // Fortran's rules would also take the date "2024-05".
    if (toLower(*stop) != 'd') break;
  }
  return {};
}

bool looksLikeNumber(std::string_view cell) {
  if (numberIn(cell)) return true;
  if (cell.starts_with('-')) cell.remove_prefix(1);
  // Beyond ASCII lie the typographic minus, and the spaces and apostrophes that group digits.
  const auto fits = [](char c) { return isDigit(c) || c == '.' || c == ',' || c == '\'' || c & 0x80; };
  return !cell.empty() && isDigit(cell.back()) && std::ranges::all_of(cell, fits);
}

bool isSpacedNumber(std::string_view cell) {
  std::string joined(cell);
  std::erase(joined, ' ');
  return looksLikeNumber(joined);
}

bool isMissing(std::string_view cell) {
  return std::ranges::any_of(std::array{"", "na", "n/a", "#n/a", "null", "none", "-"},
                             [&](std::string_view word) { return isKeyword(cell, word); });
}

bool isDigits(std::string_view cell) { return !cell.empty() && std::ranges::all_of(cell, isDigit); }

}  // namespace meshlens::io::xyz
