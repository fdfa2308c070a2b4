#include "io/cells/cursor.hpp"

#include <utility>

#include "io/assembly.hpp"

namespace meshlens::io {

bool Cursor::accept(std::string_view keyword) {
  const char* start = at;
  if (hasWord() && isKeyword(word(), keyword)) return true;
  at = start;
  return false;
}

void Cursor::endLine() {
  nextLine();
  at = min<const char*>(at, text.end() - 1);
}

Index Cursor::size(std::string_view things) {
  const uint64_t found = next().count();
  checkCount(found, things);
  return found;
}

Numbers Cursor::textNumbers(NumberType type, uint64_t most) {
  // Each takes a digit and a space.
  const uint64_t room = min(most, remaining() / 2 + 1);
  return visit(type, [&]<class T>(T) -> Numbers {
    const Array<T> values(room);
    size_t found = 0;
    for (; found < room && hasWord(); ++found) {
      if (found % kLightBlock == 0) job.throwIfCancelled();
      if constexpr (std::is_floating_point_v<T>) {
        values[found] = real<T>();
      } else {
        const int64_t value = integer();
        if (!std::in_range<T>(value)) fail(std::to_string(value) + " does not fit the type of its array");
        values[found] = value;
      }
    }
    return {type, values.slice(0, found).template as<uint8_t>()};
  });
}

Numbers Cursor::numbers(NumberType type, uint64_t count) {
  job.progress("Reading", static_cast<double>(text.offsetOf(at)) / text.offsetOf(text.end()));
  Numbers found;
  if (binary) {
    found = {type, text.share(at, min(count, remaining() / sizeOf(type)) * sizeOf(type)), bigEndian};
    at += found.bytes.size();
  } else {
    found = textNumbers(type, count);
  }
  if (found.size() < count) refuseAsCutShort(found.size(), count, "values of " + section, text.place(at));
  return found;
}

void Cursor::refuseCut() const {
  refuse("ends within " + section + " (" + text.place(text.end() - 1) +
         "). Is it truncated, or still being written?");
}

}  // namespace meshlens::io
