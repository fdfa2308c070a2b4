// What comes back from a GPU has no bytes that were never written, so that any that initcheck finds is a
// fault.
#pragma once

#include <array>
#include <bit>
#include <type_traits>

namespace meshlens {

/// Fills a gap that alignment would leave in a struct.
template <int Bytes>
struct Padding {
  char zeros[Bytes] = {};
};

/// Reading a gap's bytes is not a constant expression.
template <class T>
concept Gapless =
    requires { typename std::bool_constant<(std::bit_cast<std::array<signed char, sizeof(T)>>(T{}), true)>; };

}  // namespace meshlens
