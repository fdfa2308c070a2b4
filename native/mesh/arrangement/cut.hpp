// Cuts faces along their crossings, so that no two pieces cross. Zhou, Grinspun, Zorin and Jacobson, "Mesh
// arrangements for solid geometry", 2016.
#pragma once

#include "core/array.hpp"
#include "core/job.hpp"
#include "mesh/arrangement/site.hpp"

namespace meshlens {

/// The most pairs of faces that may cross, and the most places at which three may. Cutting keeps up to a
/// kilobyte for each, and WebAssembly has 4 GiB.
inline constexpr uint64_t kMostCrossings = sizeof(size_t) == 8 ? 2'000'000 : 500'000;

[[noreturn]] void refuseCrossings();

/// A count for each of a boolean's two operands.
struct Winding {
  int first = 0, second = 0;

  ML_SHARED Winding operator+(Winding other) const { return {first + other.first, second + other.second}; }
  ML_SHARED Winding operator*(int times) const { return {first * times, second * times}; }
  /// Of the first count that is not zero.
  ML_SHARED int sign() const { return signOf(first != 0 ? first : second); }
};

struct FacePair {
  Index first, second;
};

struct Piece {
  /// Points, and past them sites.
  Triangle corners;
  /// The face that it is part of.
  Index parent;
  /// By how much the winding numbers behind it exceed those in front. It stands for all faces that lie there.
  Winding step;
};

struct Arrangement {
  /// Each face has its own, so a place may have several.
  Array<CutSite> sites;
  /// In the order of their parents. Each faces the way that makes its step's sign positive, and where faces
  /// cancel there is none.
  Array<Piece> pieces;
};

/// `steps` has each face's, which is zero for one that is to be left out and otherwise positive. No two
/// others have the same corners, and `crossings` lists all that meet anywhere but in the corners that they
/// share.
Arrangement cutAlongCrossings(const Job& job, Points points, std::span<const Triangle> faces,
                              std::span<const Winding> steps, std::span<const FacePair> crossings);

}  // namespace meshlens
