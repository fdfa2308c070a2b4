// The outlines of holes. Coordinates are in the Surface's frame.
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
};

/// A closed run of edges that passes no point twice, but for the bridges to its islands.
struct Rim {
  std::vector<RimEdge> edges;
  /// Newell's: along a cover's normal, and as long as its area.
  Vec3d normal{0, 0, 0};
  Box3d box = Box3d::empty();
  bool flat = true;
  bool hasIslands = false;

  explicit Rim(std::vector<RimEdge> loop);

  size_t size() const { return edges.size(); }
  /// As seen against the normal, so that the rim runs counter-clockwise.
  Vec2<double> flattened(Vec3d point) const;
};

/// Edges that are in no loop, as where faces are misoriented, are left out.
std::vector<Rim> traceRims(const Job& job, std::span<const RimEdge> edges);

/// Joins each flat rim that runs the other way inside another to that one, as the two walls of a cut pipe.
/// `loners` may be such islands too, and are otherwise left out.
std::vector<Rim> withIslandsJoined(const Job& job, std::vector<Rim> rims, std::vector<Rim> loners);

}  // namespace meshlens
