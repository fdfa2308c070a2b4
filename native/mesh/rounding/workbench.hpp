// Some faces of a balanced surface, on the host, where a small change can be judged exactly before it is
// made. Every change keeps the surface balanced. It need not be a manifold, and two faces that lie back to
// back cancel.
//
// The *link* of a point is the far edges of its faces. It is one loop where the surface is a manifold, and
// each further loop is a *pinch*.
#pragma once

#include <span>

#include "core/job.hpp"
#include "core/triangle.hpp"
#include "mesh/arrangement/precision.hpp"
#include "mesh/rounding/box_tree.hpp"

namespace meshlens {

class Workbench {
 public:
  struct Change {
    std::vector<Index> removed;
    std::vector<Successor> added;
    /// Of the one point that it may add, whose number is `nextPoint()`.
    Vec3d position{0, 0, 0};
    /// It moves a point, and joins or parts nothing.
    bool keepsLinks = false;
  };
  struct Score {
    /// By how much the faults' weight falls.
    int gain;
    /// The weight of those that are left there.
    int left;
  };

  /// `isFree` marks the points whose faces are all here, and only those may go.
  Workbench(const Job& job, std::span<const Vec3d> points, std::span<const Triangle> triangles,
            std::span<const uint8_t> isFree);

  size_t faceCount() const { return faces_.size(); }
  bool has(Index face) const { return faces_[face].present; }
  Triangle pointsOf(Index face) const { return faces_[face].corners; }
  Index parentOf(Index face) const { return faces_[face].parent; }
  Triangle3d cornersOf(Triangle t) const { return {points_[t.x], points_[t.y], points_[t.z]}; }
  Vec3d position(Index point) const { return points_[point]; }
  Index nextPoint() const { return points_.size() - 1; }
  bool isFree(Index point) const { return isFree_[point]; }
  const std::vector<Index>& facesAt(Index point) const { return facesAt_[point]; }
  int pinchesAt(Index point) const { return pinchesAt(point, {}); }
  /// Some of the ways to pick one loop of a point's link, as their faces.
  std::vector<std::vector<Index>> loopsAt(Index point) const;

  Change merging(Index from, Index to) const { return replacing(from, facesAt(from), to); }
  /// Gives some of a point's faces, whose far edges make loops, a new point.
  Change moving(Index point, std::span<const Index> faces, Vec3d position) const;
  /// Leads the edge through `via`, in all its faces. That flips an edge whose own face has `via` as its third
  /// corner.
  Change bending(Index from, Index to, Index via) const;
  void apply(const Change& change);

  /// From now on, faults are kept track of. No face has one but those given.
  void watch(std::span<const Index> faulty);
  const std::vector<Index>& crossedBy(Index face) const { return faces_[face].crossed; }
  bool hasArea(Index face) const { return faces_[face].axis >= 0; }
  /// Stops counting once the gain cannot exceed `toBeat`.
  Score score(const Change& change, int toBeat);
  /// How many pairs of faces have been tested.
  uint64_t effort() const { return effort_; }

  /// In the order of their parents.
  std::vector<Successor> successors() const;
  std::vector<Vec3d> newPoints() const { return {points_.begin() + firstNewPoint_, points_.end() - 1}; }

 private:
  struct Face : Successor {
    bool present = true;
    /// One along which it has an area, or −1. Known while faults are watched.
    int axis = 0;
    /// The face with the same parent that was added before this one.
    Index sibling = kNone;
    std::vector<Index> crossed = {};
  };

  Change replacing(Index point, std::span<const Index> faces, Index replacement) const;
  void cancelOpposites(Change& change) const;
  int pinchesAt(Index point, const Change& change) const;
  int axisOf(Triangle t) const;
  bool cross(Triangle a, int axis, Triangle b);
  /// Visits the faces that the triangle crosses, for as long as `visit` returns true.
  template <class Visit>
  void forEachCrossed(Triangle triangle, int axis, std::span<const Index> except, const Visit& visit);
  void add(Successor face);

  const Job& job_;
  /// The last is the place of the point that a change adds.
  std::vector<Vec3d> points_;
  size_t firstNewPoint_;
  std::vector<uint8_t> isFree_;
  std::vector<Face> faces_;
  std::vector<std::vector<Index>> facesAt_;
  /// For each parent, its latest face.
  std::vector<Index> youngest_;
  /// Over the parents, each with a box around all its faces.
  BoxTree tree_;
  bool watching_ = false;
  uint64_t effort_ = 0;
};

}  // namespace meshlens
