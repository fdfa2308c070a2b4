#include "io/scanner.hpp"

namespace meshlens::io {
namespace {

/// What old Microsoft libraries print after "1.".
bool isMicrosoftNaN(std::string_view tail) {
  return startsWithKeyword(tail, "#ind") || startsWithKeyword(tail, "#qnan") ||
         startsWithKeyword(tail, "#snan") || startsWithKeyword(tail, "#inf");
}

}  // namespace

std::string_view Scanner::rest() {
  skipBlanks();
  const char* start = at;
  while (*at != '\n') ++at;
  // A name that was copied from a fixed field may bring its zeros along.
  const char* stop = std::find(start, at, '\0');
  while (stop > start && isBlank(stop[-1])) --stop;
  return {start, stop};
}

/// A plus sign, a decimal comma, Fortran's exponent, or a comma or comment straight after the number.
template <class T>
T Scanner::unusualReal() {
  const char* start = at;
  std::string_view token = word();
  if (const size_t hash = token.find('#'); hash != token.npos) {
    if (hash > 0 && token[hash - 1] == '.' && isMicrosoftNaN(token.substr(hash))) return NAN;
    token = token.substr(0, hash);
    at = start + hash;
  }
  if (token.ends_with(',')) token.remove_suffix(1);
  if (token.starts_with('+')) token.remove_prefix(1);

  const char point = token.find(',') == token.npos ? '.' : ',';
  const bool fortran = token.find_first_of("dD") != token.npos;
  const fast_float::parse_options options(
      fortran ? fast_float::chars_format::fortran : fast_float::chars_format::general, point);
  T value;
  const char* last = token.data() + token.size();
  const auto [stop, error] = fast_float::from_chars_advanced(token.data(), last, value, options);
  if (error != std::errc::invalid_argument && stop == last) return value;
  at = start;
  failExpecting(point == ',' ? "numbers with spaces, not commas, between them" : "a number");
}

template float Scanner::unusualReal<float>();
template double Scanner::unusualReal<double>();

int64_t Scanner::unusualInteger() {
  const char* start = at;
  const double value = real<double>();
  if (std::fabs(value) < 0x1p63 && value == std::floor(value)) return static_cast<int64_t>(value);
  at = start;
  failExpecting("a whole number");
}

uint64_t Scanner::count() {
  const char* start = at;
  const int64_t value = integer();
  if (value >= 0) return value;
  at = start;
  failExpecting("a count of zero or more");
}

void Scanner::refuseNoBreakSpace(std::string_view word) const {
  if (word.find("\xc2\xa0") != word.npos) fail("found a no-break space where an ordinary one should be");
}

void Scanner::failExpecting(std::string_view what) {
  refuseNoBreakSpace(Scanner(*this).word());
  const std::string found = atLineEnd() ? "the line ends" : "found " + quoted(word());
  fail("expected " + std::string(what) + ", but " + found);
}

}  // namespace meshlens::io
