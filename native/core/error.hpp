#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace meshlens {

/// Mirrors ErrorKind in extension/protocol/errors.ts.
enum class ErrorKind { input, usage, cancelled, memory, deviceMemory, device, internal };

/// The message names the place, the cause and the way out. The caller adds the file's name.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}
  ErrorKind kind;
};

/// 41200 as "41,200".
std::string formatCount(uint64_t count);
/// 1572864 as "1.5 MiB".
std::string formatBytes(uint64_t bytes);

}  // namespace meshlens
