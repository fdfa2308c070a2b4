#include "io/las/predictors.hpp"

#include <algorithm>

namespace meshlens::io::laz {
namespace {

/// The codes up to 500 are multiples of the usual step, and the ten after them are −1 to −10 times it.
constexpr int kLargestMultiple = 500, kLastMultipleCode = 510;

}  // namespace

void Times::advance(Decoder& decoder, Sequence& sequence, int code) {
  const int multiple = code <= kLargestMultiple ? code : kLargestMultiple - code;
  const bool missed = code == 0 || code == kLargestMultiple || code == kLastMultipleCode;
  const unsigned context = code == 0                  ? 7
                           : code == 1                ? 1
                           : code < 10                ? 2
                           : code <= kLargestMultiple ? 3 + missed
                                                      : 5 + missed;
  const uint32_t step = steps_.read(decoder, multiple * sequence.step, context);
  sequence.time += static_cast<int32_t>(step);
  if (code == 1) sequence.misses = 0;
  if (missed && ++sequence.misses > 3) sequence = {sequence.time, step};
}

uint64_t Times::read(Decoder& decoder) {
  // An encoder switches sequence at most once for a point. The bound is for damaged data.
  for (int turn = 0; turn < 4; ++turn) {
    Sequence& sequence = sequences_[current_];
    // Below zero the time is known. Zero starts a new sequence, and more moves on by so many.
    int move;
    if (sequence.step == 0) {
      move = static_cast<int>(decoder.read(withoutStep_)) - 1 - mayStay_;
      if (move == -1) {
        const uint32_t step = steps_.read(decoder, 0);
        sequence = {sequence.time + static_cast<int32_t>(step), step};
      }
    } else {
      const int code = decoder.read(withStep_);
      if (code <= kLastMultipleCode) advance(decoder, sequence, code);
      move = code - kLastMultipleCode - 1 - mayStay_;
    }
    if (move == 0) {
      const uint64_t high = steps_.read(decoder, sequence.time >> 32, 8);
      current_ = newest_ = (newest_ + 1) % 4;
      sequences_[current_] = {high << 32 | decoder.readBits(32)};
    }
    if (move <= 0) break;
    current_ = (current_ + move) % 4;
  }
  return sequences_[current_].time;
}

void Colors::read(Decoder& decoder, uint8_t* bytes) {
  const unsigned changes = decoder.read(changes_);
  /// Returns by how much the byte changed.
  const auto update = [&](unsigned byte, int expected) {
    if (!(changes >> byte & 1)) return 0;
    const int last = bytes[byte];
    bytes[byte] = decoder.read(differences_[byte]) + clamp(last + expected, 0, 255);
    return bytes[byte] - last;
  };
  const int red[] = {update(0, 0), update(1, 0)};
  const bool isGrey = !(changes & 64);
  for (const unsigned half : {0, 1}) {
    if (isGrey) {
      bytes[2 + half] = bytes[4 + half] = bytes[half];
    } else {
      update(4 + half, (red[half] + update(2 + half, red[half])) / 2);
    }
  }
}

}  // namespace meshlens::io::laz
