#include "io/text.hpp"

#include "exec/threads.hpp"
#include "io/faults.hpp"

namespace meshlens::io {
namespace {

/// The first carriage return that ends a line alone. One before a line feed reads as a blank.
char* findLoneReturn(char* at, char* last) {
  for (; (at = static_cast<char*>(std::memchr(at, '\r', last - at))); ++at) {
    if (at[1] != '\n' && !(at[1] == '\r' && at[2] == '\n')) return at;
  }
  return nullptr;
}

/// `last` holds a line feed. Few files have any such returns, so the search is shared out and the rest is
/// not.
void replaceLoneReturns(const Job& job, char* first, char* last, size_t blockSize) {
  std::atomic<bool> found = false;
  parallelBlocks(job, last - first, blockSize, [&](size_t begin, size_t end) {
    if (!found && findLoneReturn(first + begin, first + end)) found = true;
  });
  if (!found) return;
  for (char* at = first; (at = findLoneReturn(at, last)); job.throwIfCancelled()) *at = '\n';
}

const char* nextLine(const char* at, const char* end) {
  return static_cast<const char*>(std::memchr(at, '\n', end - at)) + 1;
}

}  // namespace

Text::Text(const Job& job, const Source& source, uint64_t limit, bool binary)
    : chars_(min(source.size(), limit) + 1), blockSize_(source.blockSize), binary_(binary) {
  parallelBlocks(job, chars_.size() - 1, 8 * blockSize_,
                 [&](size_t first, size_t last) { source.copy(first, last - first, &chars_[first]); });
  const std::string_view raw(chars_.data(), chars_.size() - 1);
  begin_ = chars_.begin() + (raw.starts_with("\xef\xbb\xbf") ? 3 : 0);
  end_ = chars_.end() - 1;
  // A C string's terminator, or the mark with which DOS ends a file.
  if (!binary && end_ > begin_ && (end_[-1] == '\0' || end_[-1] == '\x1a')) --end_;
  lastLineIsOpen_ = end_ > begin_ && end_[-1] != '\n' && end_[-1] != '\r';
  *end_ = '\n';
  if (!binary) replaceLoneReturns(job, begin_, end_, 8 * blockSize_);
  ++end_;
}

std::vector<std::string_view> Text::split(const char* from,
                                          const std::function<bool(const char*)>& mayStart) const {
  std::vector<std::string_view> pieces;
  while (from < end_) {
    const char* cut = nextLine(from + min<size_t>(blockSize_, end_ - from - 1), end_);
    while (mayStart && cut < end_ && !mayStart(cut)) cut = nextLine(cut, end_);
    pieces.emplace_back(from, cut);
    from = cut;
  }
  return pieces;
}

std::string Text::place(const char* at) const {
  if (binary_) return bytePlace(offsetOf(min<const char*>(at, end_ - 1)));
  const char* last = end_ - (lastLineIsOpen_ || end_ - begin_ < 2 ? 1 : 2);
  const auto breaks =
      std::count_if<const char*>(begin_, min(at, last), [](char c) { return c == '\n' || c == kJoinedLine; });
  return "line " + std::to_string(breaks + 1);
}

bool Text::stopsOnLine(const char* at) const {
  return lastLineIsOpen_ && (at >= end_ || nextLine(at, end_) == end_);
}

void Text::fail(const char* at, const std::string& cause) const {
  refuse(place(at) + ": " + cause + (stopsOnLine(at) ? ". The file ends there: is it truncated?" : ""));
}

}  // namespace meshlens::io
