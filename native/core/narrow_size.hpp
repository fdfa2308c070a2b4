// The WebAssembly build includes this before every file. There size_t has 32 bits, and is neither uint32_t
// nor uint64_t, so min and max must take it beside either.
#pragma once

#include <concepts>

#include "core/portable.hpp"

namespace meshlens {

template <std::unsigned_integral A, std::unsigned_integral B>
  requires(!std::same_as<A, B>)
constexpr auto min(A a, B b) {
  return b < a ? b : a;
}

template <std::unsigned_integral A, std::unsigned_integral B>
  requires(!std::same_as<A, B>)
constexpr auto max(A a, B b) {
  return a < b ? b : a;
}

}  // namespace meshlens
