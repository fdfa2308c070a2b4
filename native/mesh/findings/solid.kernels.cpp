#include "mesh/findings/solid.hpp"

#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/overlaps.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/flat.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A point to sum volumes about. It is the median of a triangle's corners on each axis, so it lies at the
/// mesh even if one of them has strayed. About a distant point, the terms would dwarf their sum.
ML_DEVICE Vec3d apexAt(const ExactSurface& surface, size_t triangle) {
  const auto [a, b, c] = surface.localCorners(triangle);
  return highest(lowest(a, b), lowest(highest(a, b), c));
}

/// A triangle's normal, as long as its area, and three times the signed volume between it and an apex.
struct Cone {
  Vec3d normal;
  double tripleVolume;
};

/// Taken from the nearest corner: the two sides from a stray one would be alike in all their digits.
ML_DEVICE Cone coneOf(Triangle3d corners, Vec3d apex) {
  const double a = squaredLength(corners.a - apex), b = squaredLength(corners.b - apex),
               c = squaredLength(corners.c - apex);
  if (b < a && b <= c)
    corners = {corners.b, corners.c, corners.a};
  else if (c < a)
    corners = {corners.c, corners.a, corners.b};
  const Vec3d normal = corners.areaVector() / 2.0;
  return {normal, dot(corners.a - apex, normal)};
}

}  // namespace

Buffer<Extent> measureGroups(Exec& exec, const Mesh& mesh, const Groups& triangles) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const bool balanced = derive<Topology>(exec, mesh).balanced;
  // Volumes are summed about a point of each group, so that a small one far out keeps its digits.
  const Buffer<Vec3d> apexes = exec.tabulate<Vec3d>(
      triangles.size(), [=] ML_DEVICE(size_t group) { return apexAt(surface, triangles[group][0]); });
  const Buffer<Extent> extents =
      reduceRuns<Extent>(exec, triangles.starts, [=] ML_DEVICE(size_t group, Index i) {
        const Index t = triangles.members[i];
        bool open = false;
        for (Index half = 3 * t; !balanced && half < 3 * t + 3; ++half) {
          const Index edge = edges.edgeOf[half];
          // An edge with many faces is examined only by the first of them, or the work would be their square.
          if (edge != kNone && (edges[edge].size() < 8 || edges[edge][0] == half))
            open |= !isBalanced(surface.triangles, edges[edge]);
        }
        const Triangle3d corners = surface.localCorners(t);
        const Cone cone = coneOf(corners, apexes[group]);
        return Extent{corners.box(), cone.normal, length(cone.normal), cone.tripleVolume / 3, open};
      });
  exec.forEach(extents.size(), [=] ML_DEVICE(size_t group) {
    Extent& extent = extents[group];
    if (extent.open) extent.volume -= dot(extent.box.centre() - apexes[group], extent.normal) / 3;
  });
  return extents;
}

Components Components::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const DisjointSets connected = derive<Topology>(exec, mesh).connected;
  const Buffer<Index> labels = exec.tabulate<Index>(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    return repeatsVertex(surface.triangles[t]) ? kNone : connected.find(surface.triangles[t].x);
  });
  const Partition partition = Partition::of(exec, labels, surface.points.size());
  return {partition, measureGroups(exec, mesh, partition)};
}

Totals Totals::build(Exec& exec, const Mesh& mesh) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Totals sums = exec.reduce(surface.triangles.size(), Totals{0, 0}, Merge{}, [=] ML_DEVICE(size_t t) {
    const Cone cone = coneOf(surface.localCorners(t), apexAt(surface, 0));
    return Totals{length(cone.normal), cone.tripleVolume};
  });
  return {sums.area, sums.volume / 3};
}

FaceWinding FaceWinding::build(Exec& exec, const Mesh& mesh) {
  const Topology& topology = derive<Topology>(exec, mesh);
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  const size_t count = mesh.triangleCount();
  const auto [area, volume] = derive<Totals>(exec, mesh);
  // A ball has 0.09 of this measure. The sign of a billionth of it may be rounding.
  const bool hasSign = std::fabs(volume) > 1e-9 * area * std::sqrt(area);
  // One closed surface that never touches itself parts space in two (Jordan and Brouwer): no ray is needed.
  const bool simple =
      topology.components == 1 && topology.balanced && topology.nonManifoldEdges.empty() &&
      topology.nonManifoldVertices.empty() && hasSign &&
      exec.countIf(count, [=] ML_DEVICE(size_t t) { return redundancy.degenerate[t] != 0; }) == 0 &&
      derive<Intersections>(exec, mesh).pairs == 0;
  if (simple || count == 0) return {exec.filled(count, volume > 0 ? 0.5f : -0.5f)};
  // Faces in one plane see each other edge on. Summing along a drawing's crowded outline would only say so.
  if (liesInOnePlane(exec.job, mesh)) return {exec.zeroed<float>(count)};
  return {windingAtFacesOfEachSolid(exec, mesh)};
}

uint64_t countCavities(Exec& exec, const Mesh& mesh) {
  if (derive<Topology>(exec, mesh).components < 2) return 0;
  const Components& components = derive<Components>(exec, mesh);
  const FaceWinding& winding = derive<FaceWinding>(exec, mesh);
  const Buffer<uint8_t> insideOut = exec.zeroed<uint8_t>(components.size());
  exec.forEach(components.members.size(), [=] ML_DEVICE(size_t i) {
    const Index t = components.members[i];
    if (winding.isInsideOut(t)) storeRelaxed(insideOut[components.groupOf[t]], 1);
  });
  return exec.countIf(components.size(), [=] ML_DEVICE(size_t i) {
    const Extent& extent = components.extents[i];
    // Less than this is the rounding of a flat, double-sided sheet's.
    const double least = 1e-12 * extent.area * extent.box.diagonal();
    return !extent.open && extent.volume < -least && !insideOut[i];
  });
}

}  // namespace meshlens::ML_BACKEND
