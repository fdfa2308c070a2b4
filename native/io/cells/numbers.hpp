#pragma once

#include "io/ply/ply_header.hpp"
#include "mesh/mesh.hpp"

namespace meshlens::io {

/// VTK has the same ten types as PLY.
using NumberType = PlyType;

/// An array as its file has it, at any alignment. Of a field, only the values at the surface are ever
/// decoded.
struct Numbers {
  NumberType type = NumberType::float64;
  Array<uint8_t> bytes;
  bool bigEndian = false;

  size_t size() const { return bytes.size() / sizeOf(type); }
  double operator[](size_t index) const {
    return visit(
        type, [&]<class T>(T) { return static_cast<double>(load<T>(&bytes[index * sizeof(T)], bigEndian)); });
  }
};

/// After `zeros` zeros. A value that can be no index becomes kNone.
Array<Index> indicesOf(const Job& job, const Numbers& numbers, size_t zeros = 0);
/// Three numbers a point. Refuses those that are no coordinates.
Positions pointsOf(const Job& job, const Numbers& numbers);
/// Each bit as a byte, the highest first.
Numbers unpackBits(const Array<uint8_t>& bytes, uint64_t count);

template <class T>
Array<T> joinArrays(const std::vector<Array<T>>& arrays) {
  if (arrays.size() == 1) return arrays[0];
  uint64_t size = 0;
  for (const Array<T>& array : arrays) size += array.size();
  const Array<T> joined(size);
  T* target = joined.data();
  for (const Array<T>& array : arrays) target = std::copy(array.begin(), array.end(), target);
  return joined;
}

}  // namespace meshlens::io
