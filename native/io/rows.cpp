#include "io/rows.hpp"

#include <numeric>

#include "exec/threads.hpp"

namespace meshlens::io {

Rows::Rows(const Job& job, const Text& text, const char* from)
    : text_(text), pieces_(text.split(from)), starts_(pieces_.size() + 1) {
  parallelTasks(job, pieces_.size(), [&](size_t index) {
    const std::string_view piece = pieces_[index];
    uint64_t count = 0;
    for (Scanner scanner(text, piece.data()); scanner.skipEmptyLines(piece.data() + piece.size());
         scanner.nextLine())
      ++count;
    starts_[index + 1] = count;
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

size_t Rows::pieceOf(uint64_t row) const {
  return std::ranges::upper_bound(starts_, row) - starts_.begin() - 1;
}

const char* Rows::find(uint64_t row) const {
  const size_t piece = pieceOf(row);
  Scanner scanner(text_, pieces_[piece].data());
  for (uint64_t at = starts_[piece]; scanner.skipEmptyLines(text_.end()) && at < row; ++at)
    scanner.nextLine();
  return scanner.at;
}

std::vector<Rows::Run> Rows::runs(uint64_t first, uint64_t count, std::string_view things) const {
  if (count > size() - first) refuseAsCutShort(size() - first, count, things, text_.place(text_.end()));
  std::vector<Run> runs;
  for (uint64_t done = 0; done < count; done += runs.back().count) {
    const uint64_t row = first + done;
    runs.push_back({find(row), done, min(count - done, starts_[pieceOf(row) + 1] - row)});
  }
  return runs;
}

bool Reflow::joinNextValue() {
  const char* gap = scanner_.at;
  if (atEnd()) return false;
  if (inRow_) {
    for (char* c = text_.begin() + (gap - text_.begin()); c < scanner_.at; ++c)
      *c = *c == '\n' ? kJoinedLine : ' ';
  }
  return inRow_ = true;
}

bool Reflow::skipValues(uint64_t count) {
  for (; count > 0; --count) {
    if (!joinNextValue()) return false;
    scanner_.word();
  }
  return true;
}

bool Reflow::skipList() {
  int64_t length;
  if (!joinNextValue() || !scanner_.digits(length) || length < 0) return false;
  return (*scanner_.at == '\n' || isBlank(*scanner_.at)) && skipValues(length);
}

void Reflow::endRow() {
  inRow_ = false;
  text_.begin()[scanner_.at - text_.begin()] = '\n';
}

}  // namespace meshlens::io
