#include "mesh/findings/sheets.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/steps.hpp"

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

/// By more than chance, and than a glimpse through a hole.
ML_DEVICE bool showsMore(float side, float other) { return side > min(other + 0.15f, 4 * other + 0.08f); }

}  // namespace

uint64_t orientConsistently(Exec& exec, Revision& revision) {
  const Mesh& mesh = *revision.mesh;
  if (derive<Topology>(exec, mesh).misorientedEdges.empty()) return 0;
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<float> against =
      shareOfArea(exec, mesh, [=] ML_DEVICE(size_t t) { return sheets.against[t]; });
  return editTriangles(exec, revision, Fate::flip, [=] ML_DEVICE(size_t t) {
    return sheets.groupOf[t] != kNone && (sheets.against[t] != 0) != (against[sheets.groupOf[t]] > 0.5f);
  });
}

// An open sheet should show its front. A closed one is judged by winding numbers, by which a cavity is sound.
uint64_t orientOutward(Exec& exec, Revision& revision) {
  const Mesh& mesh = *revision.mesh;
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<Exposure> exposures = exposureOf(exec, mesh, sheets.open);
  // Where what shows is mostly backs, as after mirroring, the sheets that show too little to tell follow.
  const bool mirrored = 0 < exec.reduce(sheets.size(), 0.0, Sum{}, [=] ML_DEVICE(size_t sheet) {
    return sheets.extents[sheet].area * (exposures[sheet].back - 4 * exposures[sheet].front);
  });
  Buffer<float> insideOut;
  if (exec.countIf(sheets.size(), [=] ML_DEVICE(size_t sheet) { return !sheets.open[sheet]; }) > 0) {
    const FaceWinding& winding = derive<FaceWinding>(exec, mesh);
    insideOut = shareOfArea(exec, mesh, [=] ML_DEVICE(size_t t) { return winding.isInsideOut(t); });
  }
  return editTriangles(exec, revision, Fate::flip, [=] ML_DEVICE(size_t t) {
    const Index sheet = sheets.groupOf[t];
    if (sheet == kNone) return false;
    const auto [front, back] = exposures[sheet];
    if (sheets.open[sheet]) return mirrored ? !showsMore(front, back) : showsMore(back, front);
    // One that faces outward is wrong only as the cavity of a solid that is inside out.
    return insideOut[sheet] > (sheets.extents[sheet].volume < 0 ? 0.05f : 0.95f);
  });
}

}  // namespace meshlens::ML_BACKEND
