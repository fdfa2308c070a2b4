#pragma once

#include <memory>

#include "core/portable.hpp"

namespace meshlens {

/// A whole number times a power of two. Every double is one, and so are their sums and products, without
/// rounding. An Expansion would underflow at the degrees that cutting reaches, which are above twenty.
class Dyadic {
 public:
  Dyadic() {}
  Dyadic(double value);
  Dyadic(const Dyadic& other) { *this = other; }
  Dyadic& operator=(const Dyadic& other);

  int sign() const { return sign_; }
  Dyadic operator-() const;
  friend Dyadic operator+(const Dyadic& a, const Dyadic& b) { return sum(a, b, b.sign_); }
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b) { return sum(a, b, -b.sign_); }
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);
  /// a / b, within a few units in the last place.
  friend double roughQuotient(const Dyadic& a, const Dyadic& b);

 private:
  /// Holds the point where an edge meets a plane, which is nearly all that is ever made.
  static constexpr int kInPlace = 14;

  static Dyadic sum(const Dyadic& a, const Dyadic& b, int signOfB);
  const uint32_t* digits() const { return size_ > kInPlace ? spilled_.get() : inPlace_; }
  /// The digit that counts 2^(32 × place).
  uint32_t digitAt(int place) const;
  uint32_t* allocate(int size);
  /// Takes the digits, without the zeros at both ends.
  void assign(int sign, int lowest, const uint32_t* digits, int size);

  int sign_ = 0;
  /// The place of the first digit. They are in base 2³², least first.
  int lowest_ = 0;
  int size_ = 0;
  uint32_t inPlace_[kInPlace];
  std::unique_ptr<uint32_t[]> spilled_;
};

}  // namespace meshlens
