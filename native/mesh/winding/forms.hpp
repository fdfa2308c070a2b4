// Homogeneous polynomials in x, y and z, of which a Vec3 is the linear one.
#pragma once

#include "core/vec.hpp"

namespace meshlens {

/// Coefficients go by the power of z and then of y: xx, xy, yy, xz, yz, zz.
template <class T, int Degree>
struct Form {
  static constexpr int kTerms = (Degree + 1) * (Degree + 2) / 2;
  T terms[kTerms] = {};

  ML_SHARED static constexpr int placeOf(int powerOfY, int powerOfZ) {
    return powerOfZ * (2 * Degree + 3 - powerOfZ) / 2 + powerOfY;
  }

  /// visit(coefficient, power of y, power of z)
  template <class Visit>
  ML_SHARED void forEachTerm(const Visit& visit) const {
    for (int k = 0; k <= Degree; ++k) {
      for (int j = 0; j + k <= Degree; ++j) visit(terms[placeOf(j, k)], j, k);
    }
  }

  ML_SHARED Form& operator+=(const Form& other) {
    for (int i = 0; i < kTerms; ++i) terms[i] += other.terms[i];
    return *this;
  }
  ML_SHARED friend Form operator+(Form a, const Form& b) { return a += b; }
  ML_SHARED Form operator*(T scale) const {
    Form scaled;
    for (int i = 0; i < kTerms; ++i) scaled.terms[i] = terms[i] * scale;
    return scaled;
  }

  ML_SHARED Form<T, Degree + 1> operator*(Vec3<T> linear) const {
    Form<T, Degree + 1> product;
    forEachTerm([&](T term, int j, int k) {
      product.terms[product.placeOf(j, k)] += term * linear.x;
      product.terms[product.placeOf(j + 1, k)] += term * linear.y;
      product.terms[product.placeOf(j, k + 1)] += term * linear.z;
    });
    return product;
  }

  /// (x² + y² + z²) times the Laplacian.
  Form radialLaplacian() const {
    Form result;
    const auto spread = [&](T term, int power, int j, int k) {
      if (power < 2) return;
      for (const int place : {placeOf(j, k), placeOf(j + 2, k), placeOf(j, k + 2)})
        result.terms[place] += term * power * (power - 1);
    };
    forEachTerm([&](T term, int j, int k) {
      spread(term, Degree - j - k, j, k);
      spread(term, j, j - 2, k);
      spread(term, k, j, k - 2);
    });
    return result;
  }

  /// With the three linear forms put for x, y and z.
  ML_SHARED Form substituted(Vec3<T> x, Vec3<T> y, Vec3<T> z) const {
    if constexpr (Degree == 0) {
      return *this;
    } else {
      using Lower = Form<T, Degree - 1>;
      Lower byX, byY, byZ;
      forEachTerm([&](T term, int j, int k) {
        if (j + k < Degree)
          byX.terms[Lower::placeOf(j, k)] = term;
        else if (j > 0)
          byY.terms[Lower::placeOf(j - 1, k)] = term;
        else
          byZ.terms[Lower::placeOf(j, k - 1)] = term;
      });
      return byX.substituted(x, y, z) * x + byY.substituted(x, y, z) * y + byZ.substituted(x, y, z) * z;
    }
  }

  template <class U>
  Form<U, Degree> as() const {
    Form<U, Degree> rounded;
    for (int i = 0; i < kTerms; ++i) rounded.terms[i] = static_cast<U>(terms[i]);
    return rounded;
  }
};

template <class T>
ML_SHARED Form<T, 1> linearForm(Vec3<T> vector) {
  return {{vector.x, vector.y, vector.z}};
}

}  // namespace meshlens
