#pragma once

#include "io/scanner.hpp"

namespace meshlens::io {

/// The lines of a text that are neither empty nor comments, numbered so that tasks can share them out.
class Rows {
 public:
  /// Some rows that follow each other. `first` counts from the start of the range asked for.
  struct Run {
    const char* at;
    uint64_t first, count;
  };

  Rows(const Job& job, const Text& text, const char* from);

  uint64_t size() const { return starts_.back(); }
  /// Refuses a file that stops short of these rows, which it calls `things`.
  std::vector<Run> runs(uint64_t first, uint64_t count, std::string_view things) const;
  /// Where the row starts.
  const char* find(uint64_t row) const;

  /// Calls read(scanner, row) at the start of each row.
  template <class Read>
  void read(const Run& run, const Read& read) const {
    Scanner scanner(text_, run.at);
    for (uint64_t row = run.first; row < run.first + run.count; ++row) {
      scanner.skipEmptyLines(text_.end());
      read(scanner, row);
      scanner.nextLine();
    }
  }

 private:
  size_t pieceOf(uint64_t row) const;

  const Text& text_;
  std::vector<std::string_view> pieces_;
  /// Each piece's first row, and then the total.
  std::vector<uint64_t> starts_;
};

/// Lays out values that a file has broken into lines some other way, so that each row is one line. Both PLY
/// and OFF allow that, though few programs write it.
class Reflow {
 public:
  Reflow(const Text& text, const char* from) : text_(text), scanner_(text, from) {}

  /// Each of these two returns false when the text has run out.
  bool skipValues(uint64_t count);
  bool skipList();
  /// After at least one value.
  void endRow();
  bool atEnd() { return !scanner_.skipEmptyLines(text_.end()); }

 private:
  bool joinNextValue();

  const Text& text_;
  Scanner scanner_;
  bool inRow_ = false;
};

/// Reads a row to a line. Where that fails but the values are exactly enough, it reads them reflowed; any
/// fault reported is the first attempt's, whose line numbers are the file's.
template <class Read, class Rearrange>
auto readRowsOrReflow(const Read& read, const Rearrange& reflow) {
  try {
    return read();
  } catch (const Error& fault) {
    if (fault.kind != ErrorKind::input || !reflow()) throw;
    try {
      return read();
    } catch (const Error& second) {
      throw second.kind == ErrorKind::input ? fault : second;
    }
  }
}

}  // namespace meshlens::io
