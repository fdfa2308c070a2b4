// The winding grid, reduced to what each cell is, so that a byte a cell crosses to the webview.
#include "mesh/surface.hpp"
#include "ops/display/layout.hpp"

namespace meshlens::ML_BACKEND {
namespace {

// These mirror REGIONS and LEAK_THRESHOLD in extension/protocol/operations/display.ts.
enum Region : uint8_t { outside, inside, overlap, inverted, leak, regionCount };
constexpr float kLeakThreshold = 0.25f;

constexpr uint64_t kLeastResolution = 8, kMostResolution = 512;
/// The room around the mesh, as a share of its longest side, in which leaks can be seen.
constexpr double kMargin = 0.03;

Region regionOf(float winding) {
  const float whole = std::rint(winding);
  if (std::fabs(winding - whole) > kLeakThreshold) return leak;
  return whole < 0 ? inverted : whole == 0 ? outside : whole == 1 ? inside : overlap;
}

Value windingCells(Exec& exec, const Value& params) {
  const uint64_t resolution = params["resolution"].count();
  if (resolution < kLeastResolution || resolution > kMostResolution) {
    throw Error(ErrorKind::usage, "the resolution must be from " + formatCount(kLeastResolution) + " to " +
                                      formatCount(kMostResolution));
  }
  const Box3d box = boundsOf(exec.job, *params["mesh"].mesh());
  const double longest = Placement::around(box).size, cell = longest * (1 + 2 * kMargin) / resolution;
  Vec3d size;
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = min<double>(resolution, std::ceil((box.size()[axis] + 2 * kMargin * longest) / cell));
  const Vec3d half = size * (cell / 2);
  const Value bounds = record({{"min", box.centre() - half}, {"max", box.centre() + half}});

  const Value field =
      (*findOperation("windingOnGrid", kBackend))(exec.job, record({{"mesh", params["mesh"]},
                                                                    {"cubic", false},
                                                                    {"size", size},
                                                                    {"bounds", bounds},
                                                                    {"exact", false},
                                                                    {"signedDistance", false}}));
  const Array<float> windings = field["layer"]["values"].array<float>();
  const Array<uint8_t> cells =
      tabulateOnHost<uint8_t>(exec.job, windings.size(), [&](size_t i) { return regionOf(windings[i]); });
  Value::List counts;
  for (uint8_t region = 0; region < regionCount; ++region)
    counts.push_back(std::ranges::count(cells, region));
  return record(
      {{"cells", cells}, {"size", size}, {"bounds", bounds}, {"counts", counts}, {"exact", field["exact"]}});
}

const Operation windingCellsOperation("windingCells", windingCells);

}  // namespace
}  // namespace meshlens::ML_BACKEND
