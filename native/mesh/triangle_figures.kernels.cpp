#include "mesh/triangle_figures.hpp"

#include "mesh/adjacency.hpp"
#include "mesh/exact_surface.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr double kSliverAngle = 10;
constexpr double kDegrees = 180 / kPi;

}  // namespace

Value angleFigures(Exec& exec, const Mesh& mesh) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Tally tally = exec.reduce(surface.triangles.size(), Tally{}, Merge{}, [=] ML_DEVICE(size_t t) {
    const Triangle3d p = surface.localCorners(t);
    const double twiceArea = length(p.areaVector());
    if (twiceArea == 0) return Tally{0, 180, 1};
    // The sides at each corner span the same area, so their dot products put the angles in order.
    const Vec3d dots{dot(p.b - p.a, p.c - p.a), dot(p.c - p.b, p.a - p.b), dot(p.a - p.c, p.b - p.c)};
    const double least = std::atan2(twiceArea, largestComponent(dots)) * kDegrees;
    const double most = std::atan2(twiceArea, -largestComponent(-dots)) * kDegrees;
    return Tally{least, most, least < kSliverAngle ? 1.0 : 0.0};
  });
  return record(
      {{"min", tally.least}, {"max", tally.most}, {"shareUnder10", tally.sum / mesh.triangleCount()}});
}

Value edgeFigures(Exec& exec, const Mesh& mesh) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Edges& edges = derive<Edges>(exec, mesh);
  if (edges.size() == 0) return record({{"min", 0}, {"mean", 0}, {"max", 0}});
  const Tally tally = exec.reduce(edges.size(), Tally{}, Merge{}, [=] ML_DEVICE(size_t edge) {
    const Index half = edges[edge][0];
    const double size = length(surface.scaled(vertexAt(surface.triangles, half)) -
                               surface.scaled(vertexAt(surface.triangles, nextAround(half))));
    return Tally{size, size, size};
  });
  const double unit = surface.frame.toWorldLength(1);
  return record(
      {{"min", tally.least * unit}, {"mean", tally.sum / edges.size() * unit}, {"max", tally.most * unit}});
}

}  // namespace meshlens::ML_BACKEND
