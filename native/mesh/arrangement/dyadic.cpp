#include "mesh/arrangement/dyadic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace meshlens {
namespace {

/// Zeroed digits to work in, on the stack unless they are very many.
struct Scratch {
  explicit Scratch(int size) {
    if (size > static_cast<int>(std::size(few))) {
      many = std::make_unique<uint32_t[]>(size);
      digits = many.get();
    }
    std::fill_n(digits, size, 0);
  }
  uint32_t few[96];
  std::unique_ptr<uint32_t[]> many;
  uint32_t* digits = few;
};

}  // namespace

Dyadic::Dyadic(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  const int biased = bits >> 52 & 0x7ff;
  const uint64_t whole = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{biased != 0} << 52;
  const int exponent = max(biased, 1) - 1075, shift = exponent & 31;
  const uint64_t upper = whole >> (32 - shift);
  const uint32_t digits[] = {static_cast<uint32_t>(whole << shift), static_cast<uint32_t>(upper),
                             static_cast<uint32_t>(upper >> 32)};
  assign(signOf(value), exponent >> 5, digits, 3);
}

Dyadic& Dyadic::operator=(const Dyadic& other) {
  if (this != &other) assign(other.sign_, other.lowest_, other.digits(), other.size_);
  return *this;
}

uint32_t* Dyadic::allocate(int size) {
  size_ = size;
  if (size <= kInPlace) return inPlace_;
  spilled_.reset(new uint32_t[size]);
  return spilled_.get();
}

void Dyadic::assign(int sign, int lowest, const uint32_t* digits, int size) {
  while (size > 0 && digits[size - 1] == 0) --size;
  while (size > 0 && digits[0] == 0) ++digits, ++lowest, --size;
  sign_ = size > 0 ? sign : 0;
  lowest_ = size > 0 ? lowest : 0;
  std::copy_n(digits, size, allocate(size));
}

uint32_t Dyadic::digitAt(int place) const {
  return place >= lowest_ && place < lowest_ + size_ ? digits()[place - lowest_] : 0;
}

Dyadic Dyadic::operator-() const {
  Dyadic negated = *this;
  negated.sign_ = -sign_;
  return negated;
}

Dyadic Dyadic::sum(const Dyadic& a, const Dyadic& b, int signOfB) {
  if (b.sign_ == 0) return a;
  if (a.sign_ == 0) return signOfB == b.sign_ ? b : -b;
  const int lowest = min(a.lowest_, b.lowest_), end = max(a.lowest_ + a.size_, b.lowest_ + b.size_);
  int top = end - 1;
  while (top > lowest && a.digitAt(top) == b.digitAt(top)) --top;
  const bool aIsLarger = a.digitAt(top) >= b.digitAt(top);
  const Dyadic &larger = aIsLarger ? a : b, &smaller = aIsLarger ? b : a;

  const int size = end - lowest + 1;
  Scratch total(size);
  std::copy_n(larger.digits(), larger.size_, total.digits + (larger.lowest_ - lowest));
  const int64_t way = a.sign_ * signOfB;
  const uint32_t* added = smaller.digits();
  uint32_t* at = total.digits + (smaller.lowest_ - lowest);
  int64_t carry = 0;
  for (int i = 0; i < smaller.size_ || carry != 0; ++i) {
    carry += at[i] + (i < smaller.size_ ? way * added[i] : 0);
    at[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  Dyadic result;
  result.assign(aIsLarger ? a.sign_ : signOfB, lowest, total.digits, size);
  return result;
}

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  Scratch product(a.size_ + b.size_);
  const uint32_t *left = a.digits(), *right = b.digits();
  for (int i = 0; i < a.size_; ++i) {
    uint64_t carry = 0;
    for (int j = 0; j < b.size_; ++j) {
      carry += uint64_t{left[i]} * right[j] + product.digits[i + j];
      product.digits[i + j] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    product.digits[i + b.size_] = static_cast<uint32_t>(carry);
  }
  Dyadic result;
  result.assign(a.sign_ * b.sign_, a.lowest_ + b.lowest_, product.digits, a.size_ + b.size_);
  return result;
}

double roughQuotient(const Dyadic& a, const Dyadic& b) {
  const auto leading = [](const Dyadic& value) {
    const int top = value.lowest_ + value.size_ - 1;
    return value.sign_ *
           (value.digitAt(top) + (value.digitAt(top - 1) + value.digitAt(top - 2) * 0x1p-32) * 0x1p-32);
  };
  return std::ldexp(leading(a) / leading(b), 32 * (a.lowest_ + a.size_ - b.lowest_ - b.size_));
}

}  // namespace meshlens
