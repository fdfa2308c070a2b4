#include "mesh/offset/offset.hpp"

#include "core/format_number.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/offset/level.hpp"
#include "mesh/rebuild/thin_out.hpp"
#include "mesh/solid/carve.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Marching cubes makes about this many triangles for each cell's face of area.
constexpr double kTrianglesPerCell = 3;
/// A few seconds' work on two cores, and a few minutes'.
constexpr double kQuickTriangles = 400'000, kMostTriangles = 20'000'000;
/// The peak, which comes while the band's last blocks are halved, or while the contour is simplified.
constexpr double kBytesPerTriangle = 400;
/// Along the longest side. Fewer would look coarse however great the distance. With more, floats would have
/// too few places along a cell's edge.
constexpr double kFewestCells = 64, kMostCells = 8192;
/// In the solid's diagonals. By then any solid gives a ball.
constexpr double kFarthest = 1000;

[[noreturn]] void refuseAsTooDeep(Exec& exec, const Mesh& solid, const OffsetRequest& request) {
  const double depth = derive<Surface>(exec, solid).frame.toWorldLength(greatestDepth(exec, solid));
  const std::string asked = request.name + " of " + formatNumber(-request.distance);
  if (depth > -request.distance && request.cellSize)
    throw Error(ErrorKind::input,
                "has nothing as thick as a cell within " + asked + ". Choose smaller cells.");
  throw Error(ErrorKind::input, "is too thin for " + asked + ": it is about " + formatNumber(2 * depth, 2) +
                                    " thick at most. Choose well under half of that.");
}

double cellSizeFor(Exec& exec, const Mesh& solid, const OffsetRequest& request) {
  const double distance = std::fabs(request.distance), growth = 2 * max(request.distance, 0.0);
  const double unit = derive<Surface>(exec, solid).frame.toWorldLength(1);
  const double side = largestComponent(boundsOf(exec.job, solid).size()) + growth;
  const double area = derive<Totals>(exec, solid).area * unit * unit + kPi * growth * growth;
  const auto cellFor = [&](double triangles) { return std::sqrt(kTrianglesPerCell * area / triangles); };

  const double usual = min(distance / 2, side / kFewestCells);
  const double quick = min(max(cellFor(kQuickTriangles), side / kMostCells), request.coarsestCell * distance);
  const double cell = request.cellSize ? min(*request.cellSize, side) : max(usual, quick);
  const double free = min(exec.freeMemory(), exec.job.freeHostMemory);
  const double limit = max(cellFor(kMostTriangles), side / kMostCells),
               finest = max(limit, cellFor(free / kBytesPerTriangle));
  if (cell >= finest) return cell;

  const double cells = area / cell / cell;
  const bool onGpu = free < exec.job.freeHostMemory;
  throw Error(cell < limit ? ErrorKind::usage
              : onGpu      ? ErrorKind::deviceMemory
                           : ErrorKind::memory,
              (request.cellSize ? "a cell size of " + formatNumber(cell)
                                : request.name + " of " + formatNumber(distance)) +
                  " would need " +
                  (cells < 1e15 ? "about " + formatCount(std::stod(formatNumber(cells, 2))) : "countless") +
                  " cells along its surface, which is more than " +
                  (cell < limit ? "the limit" : "memory holds") + ". Choose at least " +
                  formatNumber(1.06 * finest / (request.cellSize ? 1 : request.coarsestCell), 2) + ".");
}

MeshRef meshOf(Exec& exec, const Skin& skin, const Mesh& solid) {
  const Frame frame = derive<Surface>(exec, solid).frame;
  Mesh mesh{.corners = exec.download(skin.triangles).as<Index>(), .unit = solid.unit};
  // Far from zero, float32 is too coarse for the new places.
  if (frame.origin == Vec3d{0, 0, 0} && std::abs(std::ilogb(frame.scale)) < 64) {
    mesh.positions.single = exec.download(exec.tabulate<Vec3f>(skin.vertices.size(), [=] ML_DEVICE(size_t i) {
      return frame.toWorld(skin.vertices[i].point).as<float>();
    }));
  } else {
    mesh.positions.wide = exec.download(exec.tabulate<Vec3d>(
        skin.vertices.size(), [=] ML_DEVICE(size_t i) { return frame.toWorld(skin.vertices[i].point); }));
  }
  return share(std::move(mesh));
}

/// `triangles` gets the contour's number of them.
Offset offsetOnGrid(Exec& exec, const Mesh& solid, const OffsetRequest& request, double cell,
                    size_t& triangles) {
  // Sharpening and simplifying each get a part of the 5% that the result is to be within.
  const double scale = clamp(std::fabs(request.distance), cell / 4, 2 * cell);

  const Frame frame = derive<Surface>(exec, solid).frame;
  const Level level{solid, static_cast<float>(frame.toLocalLength(request.distance))};
  Skin skin = contourOf(exec, level, frame.toLocalLength(cell));
  if (skin.triangles.empty() && request.distance > 0)
    throw Error(ErrorKind::input, "has nothing as thick as a cell. Choose smaller cells.");
  if (skin.triangles.empty()) refuseAsTooDeep(exec, solid, request);
  triangles = skin.triangles.size();
  skin = sharpened(exec, level, skin, frame.toLocalLength(0.015 * scale));

  const MeshRef fine = enclosedBy(exec, meshOf(exec, skin, solid), Rule::positive).mesh;
  skin = {};
  if (fine->faceCount() == 0) refuseAsTooDeep(exec, solid, request);
  const MeshRef mesh = thinnedOut(exec, withoutSpecks(exec, fine, cell), {0.02 * scale, 0.2 * scale});
  return {mesh, cell, Clearance::of(exec, solid, *mesh, request.distance)};
}

}  // namespace

Offset offsetOf(Exec& exec, const Mesh& solid, const OffsetRequest& request) {
  const Box3d bounds = boundsOf(exec.job, solid);
  if (request.distance > kFarthest * bounds.diagonal()) {
    throw Error(ErrorKind::usage, request.name + " of " + formatNumber(request.distance) +
                                      " is over a thousand times its size. Is that in the mesh's unit?");
  }
  if (2 * request.distance <= largestComponent(-bounds.size())) refuseAsTooDeep(exec, solid, request);
  const double cell = cellSizeFor(exec, solid, request);
  size_t triangles;
  const Offset first = offsetOnGrid(exec, solid, request, cell, triangles);
  // Where much of it is thin wedges, the usual cells are too coarse. Halving them makes four times the
  // triangles.
  if (!first.clearance.isLoose() || request.cellSize || 4 * triangles > kQuickTriangles) return first;
  return offsetOnGrid(exec, solid, request, cell / 2, triangles);
}

Clearance Clearance::of(Exec& exec, const Mesh& solid, const Mesh& offset, double distance) {
  // A share near 99% is then good to 0.04%.
  constexpr size_t kSamples = 1 << 16;
  exec.job.progress("Measuring the distance", 0);
  const Surface& surface = derive<Surface>(exec, offset);
  const Frame frame = derive<Surface>(exec, solid).frame;
  const Buffer<Site> sites = samplesOn(exec, surface, kSamples);
  const Level level{solid, static_cast<float>(frame.toLocalLength(distance))};
  const Array<Bearing> bearings =
      exec.download(level.bearingsAt(exec, exec.tabulate<Vec3f>(kSamples, [=] ML_DEVICE(size_t i) {
        return frame.toLocal(surface.frame.toWorld(sites[i].point));
      })));

  double low = kInfinity, high = -kInfinity, squares = 0, within = 0;
  for (const Bearing& bearing : bearings) {
    const double excess = bearing.height / level.distance;
    low = meshlens::min(low, excess), high = meshlens::max(high, excess);
    squares += excess * excess, within += std::fabs(excess) <= 0.05;
  }
  const double asked = std::fabs(distance);
  return {asked * (1 + low), asked * (1 + high), asked * std::sqrt(squares / kSamples),
          asked * meshlens::max(-low, high), within / kSamples};
}

void Clearance::warnIfLoose(Job& job) const {
  if (!isLoose()) return;
  job.warn(formatNumber(100 * (1 - within), 2) +
           "% of the new surface is off by more than 5% of the distance. Smaller cells would mend that.");
}

}  // namespace meshlens::ML_BACKEND
