// The adaptive arithmetic decoder under LAZ: Said, "Introduction to Arithmetic Coding", 2004, with the
// constants of Isenburg, "LASzip: lossless compression of LiDAR data", 2013. The encoder updates its models
// in the same way, so every rounding here is part of the format.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "core/portable.hpp"

namespace meshlens::io::laz {

/// How often each of some symbols has come. It takes memory only once it is used, which most never are.
class Symbols {
 public:
  Symbols() = default;
  explicit Symbols(unsigned count) : count_(count) {}

 private:
  friend class Decoder;
  static constexpr unsigned kShareBits = 15, kWhole = 1 << kShareBits;

  void start();
  void shareOut();

  /// Three tables in a row: where each symbol's share of kWhole starts, and then kWhole; each symbol's tally;
  /// and the first symbol in each equal slice of kWhole.
  std::vector<uint16_t> tables_;
  unsigned count_ = 256, sliceBits_ = 0, total_ = 0, period_ = 0, untilUpdate_ = 0;
};

/// Many models of the same size, for a context to pick from.
template <size_t Contexts, unsigned Count = 256>
struct SymbolsByContext : std::array<Symbols, Contexts> {
  SymbolsByContext() { this->fill(Symbols(Count)); }
};

/// How often a bit has been zero.
class Bit {
  friend class Decoder;
  static constexpr unsigned kShareBits = 13;

  void shareOut();

  unsigned zeros_ = 1, total_ = 2, zeroShare_ = 1 << (kShareBits - 1), period_ = 4, untilUpdate_ = 4;
};

/// Damaged bytes give wrong values, but never one past its range, nor a read past the end.
class Decoder {
 public:
  explicit Decoder(std::span<const uint8_t> bytes) : bytes_(bytes) {
    for (int k = 0; k < 4; ++k) value_ = value_ << 8 | nextByte();
  }

  bool isEmpty() const { return bytes_.empty(); }
  bool ranOut() const { return used_ > bytes_.size(); }
  /// The encoder ends so that the decoder needs exactly its bytes. The format has no other check.
  bool usedAll() const { return used_ == bytes_.size(); }

  unsigned read(Symbols& model) {
    if (model.tables_.empty()) [[unlikely]]
      model.start();
    uint16_t *starts = model.tables_.data(), *tallies = starts + model.count_ + 1;
    const uint32_t step = length_ >> Symbols::kShareBits, place = min(value_ / step, Symbols::kWhole - 1);
    unsigned symbol = tallies[model.count_ + (place >> model.sliceBits_)];
    while (starts[symbol + 1] <= place) ++symbol;
    narrow(starts[symbol] * step, symbol + 1 == model.count_ ? length_ : starts[symbol + 1] * step);
    ++tallies[symbol];
    if (--model.untilUpdate_ == 0) [[unlikely]]
      model.shareOut();
    return symbol;
  }

  bool read(Bit& model) {
    const uint32_t split = model.zeroShare_ * (length_ >> Bit::kShareBits);
    const bool bit = value_ >= split;
    narrow(bit ? split : 0, bit ? length_ : split);
    model.zeros_ += !bit;
    if (--model.untilUpdate_ == 0) model.shareOut();
    return bit;
  }

  /// Up to 32 bits that have no model.
  uint32_t readBits(unsigned count) {
    if (count <= 19) return readFewBits(count);
    const uint32_t low = readFewBits(16);
    return low | readFewBits(count - 16) << 16;
  }

 private:
  uint8_t nextByte() { return used_++ < bytes_.size() ? bytes_[used_ - 1] : 0; }

  void narrow(uint32_t low, uint32_t high) {
    value_ -= low;
    for (length_ = high - low; length_ < 1u << 24; length_ <<= 8) value_ = value_ << 8 | nextByte();
  }

  uint32_t readFewBits(unsigned count) {
    const uint32_t step = length_ >> count, bits = value_ / step;
    narrow(bits * step, bits * step + step);
    return bits;
  }

  std::span<const uint8_t> bytes_;
  size_t used_ = 0;
  uint32_t value_ = 0, length_ = UINT32_MAX;
};

/// Integers as differences from a prediction: first how many bits the difference has, and then those bits.
/// Sums wrap around, so the caller casts them to its own width.
template <unsigned Bits, size_t Contexts = 1>
class Integers {
 public:
  Integers() {
    for (unsigned width = 1; width < kModelledBits; ++width) leadingBits_[width] = Symbols(1 << width);
  }

  uint32_t read(Decoder& decoder, uint32_t predicted, unsigned context = 0) {
    const unsigned width = lastWidth_ = decoder.read(widths_[context]);
    if (width == 0) return predicted + decoder.read(zeroOrOne_);
    if (width == 32) return predicted + (1u << 31);
    uint32_t code = decoder.read(leadingBits_[width]);
    if (width > kModelledBits)
      code = code << (width - kModelledBits) | decoder.readBits(width - kModelledBits);
    // The upper half of the codes is the positive differences of this width, and the lower half the negative.
    return predicted + code + 1 - (code >> (width - 1) ? 0 : 1u << width);
  }

  unsigned lastWidth() const { return lastWidth_; }

 private:
  static constexpr unsigned kModelledBits = 8;

  SymbolsByContext<Contexts, Bits + 1> widths_;
  std::array<Symbols, Bits + 1> leadingBits_;
  Bit zeroOrOne_;
  unsigned lastWidth_ = 0;
};

}  // namespace meshlens::io::laz
