// How LAZ predicts the fields that both of its layouts have. Each reader turns the last point's value into
// the next one's.
#pragma once

#include "io/las/arithmetic.hpp"

namespace meshlens::io::laz {

/// Roughly the median of the last five values: it forgets the largest or the smallest, not the oldest.
class RunningMedian {
 public:
  int32_t get() const { return sorted_[2]; }

  void add(int32_t value) {
    const int32_t* kept = sorted_.data() + !dropsLargest_;
    dropsLargest_ = dropsLargest_ ? value < get() : value <= get();
    sorted_ = {min(kept[0], value), clamp(value, kept[0], kept[1]), clamp(value, kept[1], kept[2]),
               clamp(value, kept[2], kept[3]), max(kept[3], value)};
  }

 private:
  std::array<int32_t, 5> sorted_{};
  bool dropsLargest_ = true;
};

/// x and y step as they have lately done for returns of the same kind. How far off that was picks the models
/// for the next axis.
class Coordinates {
 public:
  explicit Coordinates(uint32_t height) { heights_.fill(height); }

  void readPlace(Decoder& decoder, unsigned kind, bool onlyReturn, uint32_t& x, uint32_t& y) {
    const uint32_t stepX = x_.read(decoder, stepsX_[kind].get(), onlyReturn);
    const uint32_t stepY = y_.read(decoder, stepsY_[kind].get(), onlyReturn + min(x_.lastWidth() & ~1u, 20u));
    stepsX_[kind].add(stepX);
    stepsY_[kind].add(stepY);
    x += stepX;
    y += stepY;
  }

  /// Near the last height of a return that had as many after it.
  uint32_t readHeight(Decoder& decoder, unsigned number, unsigned returns) {
    uint32_t& height = heights_[min(max(number, returns) - min(number, returns), 7u)];
    const unsigned width = (x_.lastWidth() + y_.lastWidth()) / 2;
    return height = z_.read(decoder, height, (returns == 1) + min(width & ~1u, 18u));
  }

 private:
  std::array<RunningMedian, 16> stepsX_, stepsY_;
  std::array<uint32_t, 8> heights_;
  Integers<32, 2> x_;
  Integers<32, 22> y_;
  Integers<32, 20> z_;
};

/// GPS time, as the bits of its double. It follows one of four sequences, by some multiple of that one's
/// usual step.
class Times {
 public:
  /// The older layout has one more code, for a time that stays as it is.
  Times(uint64_t first, bool mayStay)
      : mayStay_(mayStay), withStep_(515 + mayStay), withoutStep_(5 + mayStay) {
    sequences_[0].time = first;
  }

  uint64_t read(Decoder& decoder);

 private:
  struct Sequence {
    uint64_t time = 0;
    uint32_t step = 0;
    /// Steps in a row that were far from the usual one.
    unsigned misses = 0;
  };

  void advance(Decoder& decoder, Sequence& sequence, int code);

  bool mayStay_;
  Symbols withStep_, withoutStep_;
  Integers<32, 9> steps_;
  std::array<Sequence, 4> sequences_;
  unsigned current_ = 0, newest_ = 0;
};

/// Red, green and blue, a byte at a time. Green and blue are expected to change as the channels before them.
class Colors {
 public:
  void read(Decoder& decoder, uint8_t* bytes);

 private:
  Symbols changes_{128};
  SymbolsByContext<6> differences_;
};

}  // namespace meshlens::io::laz
