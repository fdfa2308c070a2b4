#include "io/las/arithmetic.hpp"

#include <algorithm>

namespace meshlens::io::laz {

void Symbols::start() {
  // At least 128 slices, so that the search from a slice's first symbol is seldom more than a step.
  sliceBits_ = kShareBits - max<unsigned>(7, std::bit_width(count_ - 1));
  tables_.assign(2 * count_ + 1 + (kWhole >> sliceBits_), 1);
  period_ = count_;
  shareOut();
  untilUpdate_ = period_ = (count_ + 6) / 2;
}

void Symbols::shareOut() {
  uint16_t *starts = tables_.data(), *tallies = starts + count_ + 1, *slices = tallies + count_;
  if ((total_ += period_) > kWhole) {
    total_ = 0;
    for (unsigned symbol = 0; symbol < count_; ++symbol)
      total_ += tallies[symbol] = (tallies[symbol] + 1) / 2;
  }
  const uint32_t scale = 0x80000000u / total_;
  for (uint32_t symbol = 0, sum = 0; symbol < count_; sum += tallies[symbol++])
    starts[symbol] = scale * sum >> (31 - kShareBits);
  starts[count_] = kWhole;
  for (unsigned slice = 0, symbol = 0; slice < kWhole >> sliceBits_; ++slice) {
    while (starts[symbol + 1] <= slice << sliceBits_) ++symbol;
    slices[slice] = symbol;
  }
  untilUpdate_ = period_ = min(5 * period_ / 4, 8 * (count_ + 6));
}

void Bit::shareOut() {
  if ((total_ += period_) > 1 << kShareBits) {
    total_ = (total_ + 1) / 2;
    zeros_ = (zeros_ + 1) / 2;
    if (zeros_ == total_) ++total_;
  }
  zeroShare_ = zeros_ * (0x80000000u / total_) >> (31 - kShareBits);
  untilUpdate_ = period_ = min(5 * period_ / 4, 64u);
}

}  // namespace meshlens::io::laz
