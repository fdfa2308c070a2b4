// The layout of binary STL, from 3D Systems' StereoLithography Interface Specification.
#pragma once

#include <string_view>

#include "io/source.hpp"

namespace meshlens::io {

inline constexpr size_t kStlCommentBytes = 80;
/// The comment, and the count of triangles.
inline constexpr size_t kStlHeaderBytes = 84;
/// A normal, three vertices, and 16 spare bits.
inline constexpr size_t kStlFacetBytes = 50;
/// VisCAM sets this spare bit on a facet whose other 15 hold a colour; Materialise Magics clears it.
inline constexpr uint16_t kStlColorFlag = 0x8000;

inline uint64_t declaredStlFacets(std::string_view head) {
  return load<uint32_t>(reinterpret_cast<const uint8_t*>(head.data()) + kStlCommentBytes);
}

inline bool hasBinaryStlSize(std::string_view head, uint64_t size) {
  return size >= kStlHeaderBytes && size == kStlHeaderBytes + kStlFacetBytes * declaredStlFacets(head);
}

}  // namespace meshlens::io
