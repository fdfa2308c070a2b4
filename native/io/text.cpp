#include "io/text.hpp"

#include "exec/threads.hpp"
#include "io/faults.hpp"

namespace meshlens::io {
namespace {

/// As Windows PowerShell writes whatever is sent to a file. The result has one character to spare.
Array<char> fromUtf16(const uint8_t* bytes, size_t size) {
  const bool bigEndian = bytes[0] == 0xfe;
  std::vector<char> text;
  for (size_t at = 2; at + 2 <= size; at += 2) {
    uint32_t code = load<uint16_t>(bytes + at, bigEndian);
    if (code >> 10 == 0x36 && at + 4 <= size) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (load<uint16_t>(bytes + at, bigEndian) & 0x3ff);
    }
    const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    constexpr uint8_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
    text.push_back(static_cast<char>(kLeads[following] | code >> 6 * following));
    for (int k = following; k-- > 0;) text.push_back(static_cast<char>(0x80 | (code >> 6 * k & 0x3f)));
  }
  text.push_back('\n');
  return Array<char>::adopt(std::move(text));
}

/// A carriage return before a line feed may stay, since it reads as a blank.
void replaceLoneReturns(char* at, char* last) {
  while ((at = static_cast<char*>(std::memchr(at, '\r', last - at)))) {
    if (at[1] != '\n' && !(at[1] == '\r' && at + 1 < last && at[2] == '\n')) *at = '\n';
    ++at;
  }
}

const char* nextLine(const char* at, const char* end) {
  return static_cast<const char*>(std::memchr(at, '\n', end - at)) + 1;
}

}  // namespace

bool isUtf16(std::string_view head) { return head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"); }

Text::Text(const Job& job, const Source& source, uint64_t limit)
    : chars_(min(source.size(), limit) + 1), blockSize_(source.blockSize) {
  parallelBlocks(job, chars_.size() - 1, 8 * blockSize_,
                 [&](size_t first, size_t last) { source.copy(first, last - first, &chars_[first]); });
  const std::string_view raw(chars_.data(), chars_.size() - 1);
  const size_t mark = raw.starts_with("\xef\xbb\xbf") ? 3 : 0;
  if (isUtf16(raw)) chars_ = fromUtf16(chars_.as<uint8_t>().data(), raw.size());

  begin_ = chars_.begin() + mark;
  end_ = chars_.end() - 1;
  // A C string's terminator, or the mark with which DOS ends a file.
  if (end_ > begin_ && (end_[-1] == '\0' || end_[-1] == '\x1a')) --end_;
  lastLineIsOpen_ = end_ > begin_ && end_[-1] != '\n' && end_[-1] != '\r';
  *end_ = '\n';
  replaceLoneReturns(begin_, end_++);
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
