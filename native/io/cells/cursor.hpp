#pragma once

#include "io/cells/numbers.hpp"
#include "io/scanner.hpp"

namespace meshlens::io {

/// Nothing marks the end of such a file, and a cloud may be all that it was meant to hold.
inline constexpr char kEndsAfterPoints[] =
    "The file has points, but no cells. If it should have, it is truncated.";

/// Reads a file whose keywords are text, and whose numbers are text on any line, or binary. It never passes
/// the line feed that ends the Text.
class Cursor : public Scanner {
 public:
  Cursor(const Job& job, const Text& text) : Scanner(text, text.begin()), job(job), text(text) {}

  /// Moves to the next word on any line, if there is one.
  bool hasWord() {
    if (skipEmptyLines(text.end())) return true;
    at = text.end() - 1;
    return false;
  }
  /// The same, where the file cannot end.
  Cursor& next() {
    if (!hasWord()) refuseCut();
    return *this;
  }
  /// Takes the next word if it is this keyword, which is in lower case.
  bool accept(std::string_view keyword);
  void endLine();
  /// Binary data starts on the line after its keyword.
  void startData() {
    if (binary) endLine();
  }
  /// A count in text, which an index can hold.
  Index size(std::string_view things);
  uint64_t remaining() const { return text.end() - 1 - at; }
  void skip(uint64_t bytes) {
    if (bytes > remaining()) refuseCut();
    at += bytes;
  }

  template <class T>
  T raw() {
    skip(sizeof(T));
    return load<T>(reinterpret_cast<const uint8_t*>(at) - sizeof(T), bigEndian);
  }
  /// In a binary file it is a T.
  template <class T>
  int64_t whole() {
    return binary ? raw<T>() : next().integer();
  }
  double number() { return binary ? raw<double>() : next().real<double>(); }
  Numbers numbers(NumberType type, uint64_t count);
  /// As many as there are in the text, up to `most`.
  Numbers textNumbers(NumberType type, uint64_t most);

  [[noreturn]] void refuseCut() const;

  const Job& job;
  const Text& text;
  bool binary = false;
  bool bigEndian = false;
  /// What is being read, for messages.
  std::string section = "its header";
};

}  // namespace meshlens::io
