#include "ops/measure/measure.hpp"

#include "mesh/distance/distance.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/field/map_mesh.hpp"
#include "mesh/field/thickness.hpp"
#include "mesh/ramp.hpp"
#include "mesh/triangle_figures.hpp"
#include "ops/maps/maps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// In degrees. A file's rounding tilts a small face this much, and a 45° chamfer is not to count as over 45°.
constexpr double kAngleSlack = 0.01;

std::optional<double> optionalNumber(const Value& value) {
  return value.isNull() ? std::nullopt : std::optional(value.number());
}

Buffer<float> overhangOfFaces(Exec& exec, const Mesh& mesh, const Value& params) {
  Vec3d up{0, 0, 0};
  up[params["up"].choice<int>({"x", "y", "z"})] = 1;
  return overhang(exec, mesh, {0, mesh.faceCount()}, up);
}

Value overhangFigures(Exec& exec, const Mesh& mesh, const Value& params, double area) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Buffer<float> angles = overhangOfFaces(exec, mesh, params);
  const Buffer<Index> faces = exec.upload(triangulationOf(exec.job, mesh).faces);
  const double limit = params["overhang"].number();
  const Tally tally = exec.reduce(surface.triangles.size(), Tally{}, Merge{}, [=] ML_DEVICE(size_t t) {
    const double angle = angles[faces.empty() ? t : faces[t]];
    if (std::isnan(angle)) return Tally{};
    return Tally{angle, angle, angle > limit + kAngleSlack ? surface.localCorners(t).area() : 0};
  });
  const double above = surface.frame.toWorldLength(surface.frame.toWorldLength(tally.sum));
  return record({{"areaAbove", above},
                 {"shareAbove", area > 0 ? above / area : 0},
                 {"max", clamp(std::round(tally.most * 1000) / 1000, 0.0, 90.0)},
                 {"limit", limit},
                 {"up", params["up"]}});
}

Value measure(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  requireFaces(mesh, "measure");
  exec.job.progress("Measuring", 0);
  warnIfOutweighed(exec, {&mesh});
  Value result = massProperties(exec, mesh, optionalNumber(params["density"]));
  const double area = result["area"].number();
  result.set("massUnit", params["massUnit"]);
  result.set("thickness", thicknessFigures(exec, mesh, area, optionalNumber(params["minWall"])));
  result.set("overhang", overhangFigures(exec, mesh, params, area));
  result.set("angles", angleFigures(exec, mesh));
  result.set("edgeLength", edgeFigures(exec, mesh));
  return result;
}

/// Of the thickness: finer steps would not be told apart in its colours.
constexpr double kMapTolerance = 0.1;

Value withMaps(Exec& exec, const Value& params) {
  const Mesh& source = *params["mesh"].mesh();
  requireFaces(source, "measure");
  MapMesh map =
      mapMeshOf(exec.job, HostSurface::of(exec.job, source), thicknessField(exec, source),
                derive<Thickness>(exec, source).survey, {.domain = Domain::face, .share = kMapTolerance});
  const auto onPieces = [&](const Buffer<float>& onFaces) {
    return exec.download(exec.gather(onFaces, exec.upload(map.sourceFaces)));
  };
  Attribute faces{"source_face",
                  Domain::face,
                  1,
                  Array<float>(map.values.size()),
                  ScalarType::uint32,
                  Array<double>(map.values.size())};
  std::ranges::copy(map.sourceFaces, faces.values.begin());
  std::ranges::copy(map.sourceFaces, faces.exact.begin());
  map.mesh.attributes = {
      colorAttribute(map.values, Domain::face, Ramp::of(params["ramp"])),
      {"thickness", Domain::face, 1, map.values},
      {"overhang", Domain::face, 1, onPieces(overhangOfFaces(exec, source, params))},
      {"quality", Domain::face, 1, onPieces(triangleQuality(exec, source, {0, source.faceCount()}))},
      faces};
  return record({{"mesh", share(std::move(map.mesh))}});
}

const Operation measureOperation("measure", measure);
const Operation withMapsOperation("withMaps", withMaps);

}  // namespace
}  // namespace meshlens::ML_BACKEND
