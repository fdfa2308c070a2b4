// A triangle mesh that is changed on the host, a few elements at a time.
//
// A *point* is a place, and triangles that share one are connected there. *Values* are the colour, texture
// coordinates and other attributes at one corner of a triangle. The editor only numbers them: 3t + k stands
// for those at corner k of the starting triangle t, and higher numbers for *blends* of others. A Revision
// then makes a mesh of it all. Numbers never change: what is new comes last, and what is dropped leaves a
// gap.
#pragma once

#include "core/triangle.hpp"
#include "mesh/mesh.hpp"

namespace meshlens {

enum class Fate : uint8_t { keep, flip, drop };

class Editor {
 public:
  struct Blend {
    Triangle of;
    Vec3f weights{1, 0, 0};
    /// Where given, the texture coordinates are those of these values.
    Index uvFrom = kNone;
  };
  struct Addition {
    Triangle values;
    /// The starting triangle whose part and material it takes.
    Index donor;
    /// It is some of the donor's surface, and not new surface.
    bool isPiece;
  };

  /// Point p starts at positions[vertexOf[p]], or without `vertexOf` at positions[p].
  Editor(Positions positions, Array<Triangle> triangles, Array<Index> vertexOf = {});

  size_t pointCount() const { return startingPoints_ + newPoints_.size(); }
  /// With the dropped ones.
  size_t triangleCount() const { return triangles_.size(); }
  bool has(Index triangle) const { return fates_[triangle] != Fate::drop; }
  Vec3d position(Index point) const;
  Triangle pointsOf(Index triangle) const;
  Triangle3d cornersOf(Index triangle) const;
  Index valuesAt(Index triangle, Index point) const;
  /// The triangle's point that is neither of the two.
  Index apexOf(Index triangle, Index a, Index b) const;
  /// The starting triangle that it is, or is a piece of. kNone for new surface.
  Index originOf(Index triangle) const;

  // The first of these questions takes a pass over all triangles, so none is safe from several threads.
  std::vector<Index> trianglesAt(Index point);
  /// Whichever way they run along the edge.
  std::vector<Index> trianglesOn(Index a, Index b);

  Index addPoint(Vec3d place);
  Index addBlend(Blend blend);
  /// `share` of the way from one to the other.
  Index blend(Index from, Index to, float share) { return addBlend({{from, to, to}, {1 - share, share, 0}}); }

  /// New surface.
  Index add(Triangle points, Triangle values, Index donor);
  /// Some of the surface of `whole`, which the caller drops.
  Index addPiece(Index whole, Triangle points, Triangle values);
  /// The same, with the values that `whole` has at those places.
  Index addPiece(Index whole, Triangle points);
  void drop(Index triangle);
  void turnOver(Index triangle);
  /// Takes one triangle's corner to another point. It keeps its values.
  void reattach(Index triangle, Index from, Index to);

  /// Cuts each triangle on the edge in two, at a new point, which it returns.
  Index split(Index a, Index b, Vec3d place);
  /// Trades the edge for the other diagonal of its two triangles. False, with no change, unless there are two
  /// that run it opposite ways, and that diagonal is no edge yet.
  bool flip(Index a, Index b);

  bool hasChanged() const { return changed_; }
  /// A polygon with a corner that is reattached becomes its triangles, which may then go different ways.
  bool cutsPolygons = false;

 private:
  friend class Assembly;

  /// The corners at each point, as lists that are linked both ways.
  struct Links {
    std::vector<Index> first, degree;
    std::vector<Index> next, previous;
  };

  Index append(Triangle points, Addition addition);
  Index donorOf(Index triangle) const;
  Index valuesNear(Index triangle, Index point);
  void connect();
  void link(Index corner);
  void unlink(Index corner);

  Positions positions_;
  Array<Index> vertexOf_;
  Array<Triangle> start_;
  size_t startingPoints_;
  std::vector<Vec3d> newPoints_;
  /// As they were before any was turned over.
  std::vector<Triangle> triangles_;
  std::vector<Fate> fates_;
  std::vector<Addition> additions_;
  std::vector<Blend> blends_;
  Links links_;
  bool connected_ = false, changed_ = false;
};

}  // namespace meshlens
