// The outlines of holes. Coordinates are in the Surface's frame.
//
// A *loop* is a closed run of open edges that passes no point twice. A *rim* is what one cover spans: a loop,
// with the *islands* that lie inside it, as the inner wall of a cut pipe does, or with one that faces it
// across a gap.
#pragma once

#include <span>
#include <vector>

#include "core/box.hpp"
#include "core/job.hpp"
#include "core/predicates.hpp"

namespace meshlens {

/// An open edge as a cover would run along it, which is against its face.
struct RimEdge {
  /// The face's half-edge, and its corner at `from`.
  Index half, corner;
  Index from, to;
  Vec3d start, end;
  /// The face's third corner.
  Vec3d beyond;

  Vec3d faceNormal() const { return normalized(areaVector(end, start, beyond)); }
  /// The way from the edge straight into its face, as long as the edge.
  Vec3d onward() const { return cross(end - start, faceNormal()); }
};

/// A loop with a greater share than this is the outline of a flat sheet. A cover would lie on the sheet.
inline constexpr double kFlatSheet = 0.98;

struct Rim {
  /// Loop after loop.
  std::vector<RimEdge> edges;
  /// For each edge, the one that follows it in its loop.
  std::vector<Index> next;
  /// The edges' starts as one polygon, which goes out to each island and back.
  std::vector<Index> outline;
  /// How many of the edges are the first loop's, of which the next three fields tell.
  size_t firstLoop;
  /// Newell's: along a cover's normal, and as long as its area.
  Vec3d normal{0, 0, 0};
  Box3d box = Box3d::empty();
  double perimeter = 0;
  /// How far its points are from the first loop's plane, as a share of that loop's size.
  double unevenness = 0;
  size_t loops = 1;

  explicit Rim(std::vector<RimEdge> loop);
  /// Takes in another's only loop. It leaves the outline to the caller.
  void append(const Rim& other);

  size_t size() const { return edges.size(); }
  /// Up to the rounding of a file with few digits.
  bool isFlat() const { return unevenness < 3e-4; }
  /// Its second loop lies across a gap, and not inside the first.
  bool isGap() const { return outline.size() < edges.size(); }
  /// Of the surface with this area and this sum of area vectors: 1 for the outline of a flat sheet, and a
  /// half for that of a hemisphere.
  double shareOf(Vec3d surfaceNormal, double area) const {
    return -dot(normal, normalized(surfaceNormal)) / area;
  }
  /// As seen against the normal, so that the rim runs counter-clockwise.
  Vec2<double> flattened(Vec3d point) const;

 private:
  void measureUnevenness(size_t firstEdge);

  double lowest_ = 0, highest_ = 0;
};

/// Edges that are in no loop, as where faces are misoriented, are left out.
std::vector<Rim> traceRims(const Job& job, std::span<const RimEdge> edges);

/// Joins islands to the single loop around them, and empties them. Those that no bridge reaches stay as they
/// are.
void bridge(const Job& job, Rim& host, std::vector<Rim*> islands);

/// Joins the loops that nest or face each other. One of the `loners` may be joined to one of `rims`, and then
/// leaves their list.
void pairRims(const Job& job, std::vector<Rim>& rims, std::vector<Rim>& loners);

}  // namespace meshlens
