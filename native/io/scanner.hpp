#pragma once

#include <fast_float/fast_float.h>

#include "core/vec.hpp"
#include "io/faults.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace meshlens::io {

/// Reads words and numbers from a line. Only nextLine and skipEmptyLines leave the line, so the line feed at
/// the end of the text is the only bounds check needed. "#" starts a comment.
class Scanner {
 public:
  Scanner(const Text& text, const char* at) : at(at), text_(text) {}

  void skipBlanks() {
    while (isBlank(*at)) ++at;
  }
  bool atLineEnd() {
    skipBlanks();
    return *at == '\n' || *at == '#';
  }
  void nextLine() {
    at = (*at == '\n' ? at : static_cast<const char*>(std::memchr(at, '\n', text_.end() - at))) + 1;
  }
  /// Moves to the next word, on this line or a later one. False when there is none before `end`.
  bool skipEmptyLines(const char* end) {
    while (at < end && atLineEnd()) nextLine();
    return at < end;
  }

  /// Empty at the end of the line.
  std::string_view word() {
    skipBlanks();
    const char* start = at;
    while (*at != '\n' && !isBlank(*at)) ++at;
    return {start, at};
  }
  /// The rest of the line without the blanks around it, as names may hold spaces.
  std::string_view rest();

  /// May be NaN or infinite.
  template <class T>
  T real() {
    skipBlanks();
    T value;
    const auto [stop, error] = fast_float::from_chars(at, text_.end(), value);
    if (error != std::errc() || (*stop != ' ' && *stop != '\n' && *stop != '\r')) return unusualReal<T>();
    at = stop;
    return value;
  }
  double coordinate() {
    const double value = real<double>();
    if (!isCoordinate(value)) fail(badCoordinate(value));
    return value;
  }
  Vec3d point() { return {coordinate(), coordinate(), coordinate()}; }
  Vec3f direction() { return {real<float>(), real<float>(), real<float>()}; }

  /// Reads a sign and digits, whatever follows them. Without digits it returns false and stays.
  bool digits(int64_t& value) {
    const char* first = at + (*at == '-' || *at == '+');
    const char* stop = first;
    uint64_t sum = 0;
    while (isDigit(*stop)) sum = sum * 10 + (*stop++ - '0');
    if (stop == first || stop - first > 18) return false;
    value = *at == '-' ? -static_cast<int64_t>(sum) : sum;
    at = stop;
    return true;
  }
  /// Also takes "3.0" and "3e0", as NumPy writes them.
  int64_t integer() {
    skipBlanks();
    const char* start = at;
    int64_t value;
    if (digits(value) && (*at == '\n' || isBlank(*at))) return value;
    at = start;
    return unusualInteger();
  }
  /// Zero or more.
  uint64_t count();

  [[noreturn]] void fail(const std::string& cause) const { text_.fail(at, cause); }
  /// For a word that would be passed over. Text that was copied from a web page has such spaces.
  void refuseNoBreakSpace(std::string_view word) const;
  /// "expected a number, but found …" with the next word.
  [[noreturn]] void failExpecting(std::string_view what);

  const char* at;

 private:
  template <class T>
  T unusualReal();
  int64_t unusualInteger();

  const Text& text_;
};

}  // namespace meshlens::io
