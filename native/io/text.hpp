#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "io/source.hpp"

namespace meshlens::io {

/// Stands for a line break that the format has cancelled. It reads as a blank, and still counts as a line.
inline constexpr char kJoinedLine = '\v';

inline bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == kJoinedLine || c == '\f'; }
inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isControl(char c) { return c >= 0 && c < ' ' && c != '\n' && !isBlank(c); }
inline char toLower(char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

/// Compares in any letter case with a keyword in lower case.
inline bool isKeyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, {}, toLower);
}
inline bool startsWithKeyword(std::string_view text, std::string_view keyword) {
  return isKeyword(text.substr(0, keyword.size()), keyword);
}

/// A file's text in memory: without a byte order mark, and a line feed ends every line, the last too.
class Text {
 public:
  /// Reads no more than `limit` bytes. With `binary` data between its lines, no byte is changed, and places
  /// are bytes.
  Text(const Job& job, const Source& source, uint64_t limit = UINT64_MAX, bool binary = false);

  char* begin() const { return begin_; }
  char* end() const { return end_; }
  /// Where a character lies in the file.
  uint64_t offsetOf(const char* at) const { return at - chars_.data(); }
  Array<uint8_t> share(const char* at, size_t count) const {
    return chars_.slice(offsetOf(at), count).as<uint8_t>();
  }

  /// Cuts the text from `from` on into pieces of whole lines, one for each task. Every piece but the first
  /// starts at a line for which `mayStart` holds.
  std::vector<std::string_view> split(const char* from,
                                      const std::function<bool(const char*)>& mayStart = {}) const;

  /// "line 21". It counts the lines, so it is for messages only.
  std::string place(const char* at) const;
  /// Whether the file stops on this line, without a line break.
  bool stopsOnLine(const char* at) const;
  [[noreturn]] void fail(const char* at, const std::string& cause) const;

 private:
  Array<char> chars_;
  char* begin_;
  char* end_;
  size_t blockSize_;
  bool binary_;
  bool lastLineIsOpen_;
};

}  // namespace meshlens::io
