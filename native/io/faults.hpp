// The wording that the readers share.
#pragma once

#include <string>
#include <string_view>

#include "core/error.hpp"

namespace meshlens::io {

[[noreturn]] void refuse(const std::string& message);
/// "ends after 41,200 of 98,304 faces (byte 1,024). …"
[[noreturn]] void refuseAsCutShort(uint64_t found, uint64_t expected, std::string_view things,
                                   const std::string& place);
/// Refuses more vertices or corners than an index can count.
void checkCount(uint64_t count, std::string_view things);

std::string bytePlace(uint64_t offset);
std::string badCoordinate(double value);
std::string badIndex(std::string_view thing, int64_t index, uint64_t count);
/// Text from a file, shortened and made printable.
std::string quoted(std::string_view text);
/// "1 face", "2 faces".
std::string counted(uint64_t count, std::string_view thing);

}  // namespace meshlens::io
