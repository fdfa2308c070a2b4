#pragma once

#include <vector>

#include "core/job.hpp"
#include "mesh/arrangement/site.hpp"

namespace meshlens {

/// Triangulates one face so that given sites are corners, and given segments run along edges. Segments may
/// cross, and a site is then made there. Every decision is exact; the triangles are Delaunay as far as
/// doubles can tell, which keeps them from being needlessly thin.
///
/// Half-edge 3t + k runs from triangle t's corner k to its next, counter-clockwise as the face does.
class FaceSplitter {
 public:
  FaceSplitter(const Job& job, Points points, Triangle face);

  /// Of a site in the face or on its rim. All come before the first segment. Returns its number, which is
  /// that of an equal site if there is one. The face's corners are 0, 1 and 2.
  Index addSite(const CutSite& site);
  /// `plane` meets the face's plane in the segment's line.
  void addSegment(Index from, Index to, Plane plane);
  std::vector<Triangle> triangles() const;

  const std::vector<CutSite>& sites() const { return sites_; }
  /// 1 where three sites turn the way that the face does.
  int turn(Index a, Index b, Index c);
  /// Whether a site is inside a triangle of the mesh's points that lies in the face's plane, or on its rim.
  bool liesIn(Index site, Triangle other);

 private:
  struct Half {
    Index from, twin = kNone;
    /// In `planes_`, where the edge is part of a segment.
    Index plane = kNone;
  };
  struct Segment {
    Index from, to, plane;
  };

  static Index next(Index half) { return half % 3 == 2 ? half - 2 : half + 1; }
  static Index previous(Index half) { return half % 3 == 0 ? half + 2 : half - 1; }
  Index from(Index half) const { return halves_[half].from; }
  Index to(Index half) const { return from(next(half)); }
  Index apex(Index half) const { return from(previous(half)); }
  Vec2<double> flat(Vec3d point) const { return {point[x_], point[y_]}; }
  const Homogeneous& exact(Index site);

  Index append(const CutSite& site);
  /// Writes a triangle whose half-edges are these, and tells their twins.
  void write(Index triangle, Half first, Half second, Half third);
  Index addTriangle();
  void splitTriangle(Index triangle, Index site);
  void splitEdge(Index half, Index site);
  void flip(Index half);
  bool breaksDelaunay(Index half) const;
  void restoreDelaunay();

  /// The first half-edge from the site that passes, or kNone.
  template <class Passes>
  Index findFrom(Index site, const Passes& passes) const;
  Index edgeBetween(Index a, Index b) const;
  void mark(Index half, Index plane);
  /// Lays the start of a segment, and adds what is left of it to `pending`.
  void advance(Segment segment, std::vector<Segment>& pending);
  void flipAway(std::vector<std::pair<Index, Index>> crossed, Index from, Index to);

  const Job& job_;
  Points points_;
  Triangle face_;
  /// The two axes that are kept, in the order that makes the face counter-clockwise.
  int x_, y_;
  NearSigns near_;
  std::vector<CutSite> sites_;
  std::vector<std::unique_ptr<Homogeneous>> exact_;
  /// For each site, a half-edge that starts there.
  std::vector<Index> leaving_;
  std::vector<Half> halves_;
  std::vector<Plane> planes_;
  /// Half-edges that may no longer be Delaunay.
  std::vector<Index> doubtful_;
  Index lastSite_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace meshlens
