#include "ops/remesh/goal.hpp"

#include "core/format_number.hpp"
#include "mesh/bulk.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// The area of an equilateral triangle with sides of 1.
constexpr double kUnitTriangle = 0.4330127018922193;
/// At the peak, which is while the result is tested for crossings. More would not fit the largest GPU.
constexpr double kBytesPerTriangle = 350, kMostTriangles = 200e6;
/// Of the diagonal: about a hundred steps of a float.
constexpr double kShortestEdge = 1e-5;

/// 123456 as "about 120,000".
std::string roughly(double count) {
  return count < 1e15 ? "about " + formatCount(std::stod(formatNumber(count, 2))) : "countless";
}

/// The edge at which equal triangles would be as many as were asked for. It refuses what `remesh` would.
Value remeshEdge(Exec& exec, const Value& params) {
  return record({{"edge", Goal::of(exec, *params["mesh"].mesh(), params).edge}});
}

const Operation edgeOperation("remeshEdge", remeshEdge);

}  // namespace

double areaOf(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles) {
  constexpr double kUnit = 0x1p-44;
  return kUnit * exec.reduce(triangles.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t t) {
    const auto corner = [&](int k) { return points[triangles[t][k]].as<double>(); };
    return static_cast<uint64_t>(Triangle3d{corner(0), corner(1), corner(2)}.area() / kUnit);
  });
}

Goal Goal::of(Exec& exec, const Mesh& mesh, const Value& params) {
  requireFaces(mesh, "remesh");
  const Surface& surface = derive<Surface>(exec, mesh);
  const Frame frame = surface.frame;
  if (isDwarfed(exec.job, mesh)) {
    throw Error(ErrorKind::input,
                "has vertices far beyond all the rest, and no edge length suits both. Repair it to drop "
                "stray vertices, or take out a wide ground.");
  }
  const double units = areaOf(exec, surface.points, surface.triangles) / kUnitTriangle;
  if (units == 0) throw Error(ErrorKind::input, "has no area to remesh");
  const bool byEdge = params.has("edge");
  const double asked = params[byEdge ? "edge" : "triangles"].number(), diagonal = surface.box.diagonal();
  // A longer edge changes nothing more, and its square might overflow.
  const double edge = min(byEdge ? frame.toLocalLength(asked) : std::sqrt(units / asked), diagonal);
  const double triangles = byEdge ? units / edge / edge : asked;
  const double least = max(std::sqrt(units / kMostTriangles), kShortestEdge * diagonal);
  if (edge >= least) return {frame.toWorldLength(edge), triangles};

  if (!byEdge)
    throw Error(ErrorKind::usage,
                "can be remeshed to at most " + formatCount(units / least / least + 0.5) + " triangles");
  const std::string cause =
      triangles > kMostTriangles
          ? "would make " + roughly(triangles) + " triangles, and the most is " + formatCount(kMostTriangles)
          : "is too short for a mesh that is " + formatNumber(frame.toWorldLength(diagonal)) + " across";
  // Rounded to two figures, it must still be long enough.
  throw Error(ErrorKind::usage, "an edge of " + formatNumber(asked) + " " + cause + ". Use at least " +
                                    formatNumber(1.06 * frame.toWorldLength(least), 2) + ".");
}

void Goal::requireMemory(Exec& exec) const {
  const uint64_t needed = triangles * kBytesPerTriangle, available = exec.freeMemory();
  if (needed <= available) return;
  throw Error(kBackend == Backend::cuda ? ErrorKind::deviceMemory : ErrorKind::memory,
              roughly(triangles) + " triangles need " + formatBytes(needed) + " of memory, and " +
                  formatBytes(available) + " is free. Ask for fewer, or for a longer edge.");
}

}  // namespace meshlens::ML_BACKEND::remeshing
