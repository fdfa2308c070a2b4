// Sums without rounding. Shewchuk, "Adaptive precision floating-point arithmetic and fast robust geometric
// predicates", 1997.
#pragma once

#include <cmath>

#include "core/portable.hpp"

namespace meshlens {

/// An exact sum of at most `Capacity` doubles, held as terms that grow in size and do not overlap.
template <int Capacity>
struct Expansion {
  double terms[Capacity];
  int size = 0;

  ML_SHARED void add(double carry) {
    int kept = 0;
    for (int i = 0; i < size; ++i) {
      const double sum = carry + terms[i];
      const double taken = sum - carry;
      const double lost = (carry - (sum - taken)) + (terms[i] - taken);
      if (lost != 0) terms[kept++] = lost;
      carry = sum;
    }
    if (carry != 0) terms[kept++] = carry;
    size = kept;
  }

  /// Takes two places.
  ML_SHARED void addProduct(double a, double b) {
    const double product = a * b;
    add(std::fma(a, b, -product));
    add(product);
  }

  ML_SHARED int sign() const { return size == 0 ? 0 : signOf(terms[size - 1]); }

  ML_SHARED double estimate() const {
    double sum = 0;
    for (int i = 0; i < size; ++i) sum += terms[i];
    return sum;
  }
};

}  // namespace meshlens
