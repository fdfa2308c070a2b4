#pragma once

#include "core/array.hpp"
#include "core/job.hpp"

namespace meshlens::io {

/// No stream unpacks to more than so many times its size: three bytes copy at most 264.
inline constexpr uint64_t kMostLzfGrowth = 88;

/// Unpacks Lehmann's LZF. False unless the bytes fill `target` exactly.
bool unpackLzf(const Job& job, const Array<uint8_t>& packed, const Array<uint8_t>& target);

}  // namespace meshlens::io
