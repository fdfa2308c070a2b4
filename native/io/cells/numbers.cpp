#include "io/cells/numbers.hpp"

#include "io/assembly.hpp"
#include "io/limits.hpp"

namespace meshlens::io {
namespace {

template <class Target, class Convert>
void decodeNumbers(const Job& job, const Numbers& numbers, Target* target, const Convert& convert) {
  parallelBlocks(job, numbers.size(), kLightBlock, [&](size_t begin, size_t end) {
    const uint8_t* bytes = numbers.bytes.data();
    visit(numbers.type, [&]<class T>(T) {
      // Two loops, so that the usual one is vectorised.
      if (numbers.bigEndian) {
        for (size_t i = begin; i < end; ++i) target[i] = convert(load<T>(bytes + i * sizeof(T), true));
      } else {
        for (size_t i = begin; i < end; ++i) target[i] = convert(load<T>(bytes + i * sizeof(T)));
      }
    });
  });
}

template <class T>
Array<Vec3<T>> decodePoints(const Job& job, const Numbers& numbers) {
  const Array<T> values(numbers.size());
  decodeNumbers(job, numbers, values.data(), [](auto value) { return static_cast<T>(value); });
  const size_t bad = findFirst(job, values.size(), [&](size_t i) { return !isCoordinate(values[i]); });
  if (bad < values.size()) refuse("point " + std::to_string(bad / 3) + ": " + badCoordinate(values[bad]));
  return values.template as<Vec3<T>>();
}

}  // namespace

Array<Index> indicesOf(const Job& job, const Numbers& numbers, size_t zeros) {
  checkCount(numbers.size() + zeros, "indices");
  const Array<Index> indices(numbers.size() + zeros);
  std::fill_n(indices.data(), zeros, 0);
  decodeNumbers(job, numbers, indices.data() + zeros, []<class T>(T value) -> Index {
    if constexpr (std::is_floating_point_v<T>) {
      return value >= 0 && value < 0x1p32 && value == std::floor(value) ? static_cast<Index>(value) : kNone;
    } else {
      return min<uint64_t>(value, kNone);
    }
  });
  return indices;
}

Positions pointsOf(const Job& job, const Numbers& numbers) {
  if (numbers.type == NumberType::float32) return {decodePoints<float>(job, numbers), {}};
  return {{}, decodePoints<double>(job, numbers)};
}

Numbers unpackBits(const Array<uint8_t>& bytes, uint64_t count) {
  const Array<uint8_t> bits(min(count, 8 * uint64_t{bytes.size()}));
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = bytes[i / 8] >> (7 - i % 8) & 1;
  return {NumberType::uint8, bits};
}

}  // namespace meshlens::io
