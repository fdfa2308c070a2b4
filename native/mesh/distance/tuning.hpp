#pragma once

#include <cstdlib>

namespace meshlens {

/// A switch between variants that are being timed.
inline int tuning(const char* name, int usual) {
  const char* text = std::getenv(name);
  return text ? std::atoi(text) : usual;
}

}  // namespace meshlens
