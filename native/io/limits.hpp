// What the readers refuse, before they allocate for it. docs/formats.md states the same figures.
#pragma once

#include "core/portable.hpp"

namespace meshlens::io {

inline constexpr uint64_t kMaxFileBytes = 64ull << 30;
/// Of vertices, and of corners: both are counted in 32 bits, of which one value means none.
inline constexpr uint64_t kMaxElements = kNone - 1;
/// Keeps areas and volumes finite.
inline constexpr double kMaxCoordinate = 1e100;
inline constexpr uint64_t kMaxHeaderBytes = 1 << 20;
/// Of PLY elements, and of each one's properties.
inline constexpr size_t kMaxDeclarations = 1024;

/// False for NaN too.
inline bool isCoordinate(double value) { return value >= -kMaxCoordinate && value <= kMaxCoordinate; }

}  // namespace meshlens::io
