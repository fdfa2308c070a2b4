#include "mesh/findings/solid.hpp"

#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {

Buffer<Extent> measureGroups(Exec& exec, const Mesh& mesh, const Groups& triangles) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  const bool balanced = derive<Topology>(exec, mesh).balanced;
  // Volumes are summed about a vertex of the group, so that a small one far out keeps its digits.
  const Buffer<Vec3d> apexes = exec.tabulate<Vec3d>(triangles.size(), [=] ML_DEVICE(size_t group) {
    return surface.local(surface.triangles[triangles[group][0]].x);
  });
  const Buffer<Extent> extents =
      reduceRuns<Extent>(exec, triangles.starts, [=] ML_DEVICE(size_t group, Index i) {
        const Index t = triangles.members[i];
        bool open = false;
        for (Index half = 3 * t; !balanced && half < 3 * t + 3; ++half) {
          const Index edge = edges.edgeOf[half];
          // An edge's first face answers for it, so that one with very many is looked at once.
          if (edge != kNone && (edges[edge].size() < 8 || edges[edge][0] == half))
            open |= !isBalanced(surface.triangles, edges[edge]);
        }
        const Triangle3d corners = surface.localCorners(t);
        const Vec3d normal = corners.areaVector() / 2.0;
        return Extent{corners.box(), normal, length(normal), dot(corners.a - apexes[group], normal) / 3,
                      open};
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
  const Vec3d middle = surface.box.centre().as<double>();
  const Totals sums = exec.reduce(surface.triangles.size(), Totals{0, 0}, Merge{}, [=] ML_DEVICE(size_t t) {
    const Triangle3d corners = surface.localCorners(t);
    const Vec3d normal = corners.areaVector();
    return Totals{length(normal), dot(corners.a - middle, normal)};
  });
  return {sums.area / 2, sums.volume / 6};
}

FaceWinding FaceWinding::build(Exec& exec, const Mesh& mesh) {
  const Topology& topology = derive<Topology>(exec, mesh);
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  const size_t count = mesh.triangleCount();
  const double volume = derive<Totals>(exec, mesh).volume;
  // One closed surface that never touches itself parts space in two (Jordan and Brouwer): no ray is needed.
  const bool simple =
      topology.components == 1 && topology.balanced && topology.nonManifoldEdges.empty() &&
      topology.nonManifoldVertices.empty() && std::fabs(volume) > 1e-9 &&
      exec.countIf(count, [=] ML_DEVICE(size_t t) { return redundancy.degenerate[t] != 0; }) == 0 &&
      derive<Intersections>(exec, mesh).pairs == 0;
  if (simple || count == 0) return {exec.filled(count, volume > 0 ? 0.5f : -0.5f)};
  return {windingAtFaces(exec, mesh)};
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
