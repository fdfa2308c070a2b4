#include "ops/inspect/topology.hpp"
#include "ops/repair/sheets.hpp"
#include "ops/repair/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

struct Area {
  double value;

  ML_DEVICE Area merged(Area other) const { return {value + other.value}; }
};

/// For each sheet, the share of its area whose triangles pass.
template <class Predicate>
Buffer<float> shareOfArea(Exec& exec, const Mesh& mesh, Predicate passes) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<Area> areas = reduceRuns<Area>(exec, sheets.starts, [=] ML_DEVICE(size_t, Index i) {
    return Area{passes(sheets.members[i]) ? surface.corners(sheets.members[i]).area() : 0};
  });
  return exec.tabulate<float>(sheets.size(), [=] ML_DEVICE(size_t sheet) {
    return areas[sheet].value / max(sheets.extents[sheet].area, 1e-300);
  });
}

}  // namespace

Edit orientConsistently(Exec& exec, const Mesh& mesh) {
  if (derive<Topology>(exec, mesh).misorientedEdges.empty()) return Edit(mesh);
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<float> against =
      shareOfArea(exec, mesh, [=] ML_DEVICE(size_t t) { return sheets.against[t]; });
  return editTriangles(exec, mesh, Fate::flip, [=] ML_DEVICE(size_t t) {
    return sheets.groupOf[t] != kNone && (sheets.against[t] != 0) != (against[sheets.groupOf[t]] > 0.5f);
  });
}

// An open sheet should show its front. A closed one is judged by winding numbers, by which a cavity is sound.
Edit orientOutward(Exec& exec, const Mesh& mesh) {
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<Exposure> exposures = exposureOf(exec, mesh, sheets.open);
  Buffer<float> insideOut;
  if (exec.countIf(sheets.size(), [=] ML_DEVICE(size_t sheet) { return !sheets.open[sheet]; }) > 0) {
    const FaceWinding& winding = derive<FaceWinding>(exec, mesh);
    insideOut = shareOfArea(exec, mesh, [=] ML_DEVICE(size_t t) { return winding.isInsideOut(t); });
  }
  return editTriangles(exec, mesh, Fate::flip, [=] ML_DEVICE(size_t t) {
    const Index sheet = sheets.groupOf[t];
    if (sheet == kNone) return false;
    if (sheets.open[sheet]) return exposures[sheet].back > exposures[sheet].front + 0.15f;
    // One that faces outward is wrong only as the cavity of a solid that is inside out.
    return insideOut[sheet] > (sheets.extents[sheet].volume < 0 ? 0.05f : 0.95f);
  });
}

}  // namespace meshlens::ML_BACKEND
