#pragma once

#include "core/value.hpp"

namespace meshlens {

/// A Layer, as extension/protocol/mesh.ts has it. An array of Vec3 makes one that is 3 wide.
template <class T>
Value layer(const char* name, const char* meaning, const char* domain, const Array<T>& values) {
  const int width = requires { typename T::Scalar; } ? 3 : 1;
  return record(
      {{"name", name}, {"meaning", meaning}, {"domain", domain}, {"width", width}, {"values", values}});
}

}  // namespace meshlens
