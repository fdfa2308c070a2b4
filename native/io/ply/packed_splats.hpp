// The compressed PLY of PlayCanvas and SuperSplat. Each splat is four words of fractions, within the ranges
// that the element "chunk" gives for every 256 splats. The element "sh" has a byte for each higher harmonic.
#pragma once

#include <deque>

#include "io/ply/ply_table.hpp"

namespace meshlens::io {

/// A splat keeps its colour as the constant term of spherical harmonics (Kerbl et al. 2023).
inline constexpr float kConstantHarmonic = 0.28209479f;

class PackedSplats {
 public:
  static bool areIn(const PlyElement& vertices);

  /// False for a table that is no part of them.
  bool take(PlyTable& table);
  /// The vertices as an uncompressed file of splats has them. The table lives as long as this does.
  PlyTable unpack(const Job& job);

 private:
  PlyTable chunks_{}, splats_{}, harmonics_{};
  std::deque<PlyProperty> properties_;
};

}  // namespace meshlens::io
