// Which of the input's edges must stay.
#pragma once

#include "mesh/reduce/draft.hpp"

namespace meshlens::ML_BACKEND::remeshing {

/// How an edge is kept.
enum class Hold : uint8_t {
  none,
  /// Sharp, and nothing more. A line like any other, unless it is found to be noise.
  crease,
  line,
  /// Only ever halved.
  joint,
  /// Left as it is.
  frozen,
};

/// What may become of a triangle of the input. It rises where a result crossed itself.
enum class Care : uint8_t {
  usual,
  /// Every bend at its sides is a line, so the new triangles lie in its plane.
  exact,
  /// It stays.
  frozen,
};

/// Lengths are in the frame.
struct Features {
  /// The cosine of the feature angle.
  float cosine;
  /// The edge length that was asked for.
  float edge;
  /// For each of the draft's triangles.
  Buffer<Care> care;
  /// For each half-edge, whether attributes or regions differ across it. Empty when there are none.
  Buffer<uint8_t> seams;
  /// For each of the draft's vertices, whether it must stay, because a result wore it away.
  Buffer<uint8_t> pins;

  /// The sine of a bend that is more than the rounding of floats, between faces of ordinary shape.
  static constexpr float kLeastBend = 1e-4f;
};

/// What all runs share of the input's connections and shape.
struct Layout {
  Edges edges;
  /// As in Net.
  Buffer<Index> twins;
  /// For each triangle. One that is too thin to have a normal has a neighbour's.
  Buffer<Vec3f> normals;
  /// For each triangle, whether another has the same vertices, and faces the same way.
  Buffer<uint8_t> doubled;

  static Layout of(Exec& exec, const Draft& draft);

  bool hasBorder(Exec& exec) const;

  /// Whether any two neighbours disagree on which side is the front.
  bool isMisoriented(Exec& exec, const Draft& draft) const;
};

/// For each half-edge, whether the faces beside it differ in part or material, or with `ofValues` in the
/// values at either end. Normals and tangents do not count.
Buffer<uint8_t> seamsOf(Exec& exec, const Mesh& mesh, const Draft& draft, const Layout& layout,
                        bool ofValues);

/// For each half-edge.
Buffer<Hold> holdsOf(Exec& exec, const Draft& draft, const Layout& layout, const Features& features);

}  // namespace meshlens::ML_BACKEND::remeshing
