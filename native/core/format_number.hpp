#pragma once

#include <cstdio>
#include <string>

namespace meshlens {

/// For messages: 0.0123456 as "0.0123".
inline std::string formatNumber(double value, int digits = 3) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, value);
  return text;
}

}  // namespace meshlens
