// Meshes from and to plain arrays.
#include "core/registry.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {
namespace {

void require(bool holds, const char* fault) {
  if (!holds) throw Error(ErrorKind::input, fault);
}

void validate(const Mesh& mesh) {
  const auto finite = [](auto coordinate) { return std::isfinite(coordinate); };
  require(std::ranges::all_of(mesh.positions.single.as<float>(), finite) &&
              std::ranges::all_of(mesh.positions.wide.as<double>(), finite),
          "a coordinate is not a finite number");
  require(std::ranges::all_of(mesh.corners, [&](Index vertex) { return vertex < mesh.vertexCount(); }),
          "a face names a vertex that is not there");
  require(mesh.faceStart(0) == 0 && mesh.faceStart(mesh.faceCount()) == mesh.corners.size(),
          "the faces do not cover the corners");
  for (size_t face = 0; face + 1 < mesh.faceStarts.size(); ++face) {
    require(uint64_t{mesh.faceStarts[face]} + 3 <= mesh.faceStarts[face + 1],
            "a face has fewer than three corners");
  }
}

const HostOperation create("create", [](Job&, const Value& params) {
  Mesh mesh;
  const Value positions = params["positions"];
  if (positions.holdsArray<double>())
    mesh.positions.wide = positions.array<Vec3d>();
  else
    mesh.positions.single = positions.array<Vec3f>();
  mesh.corners = params["corners"].array<Index>();
  if (params.has("faceStarts")) mesh.faceStarts = params["faceStarts"].array<Index>();
  validate(mesh);
  if (mesh.corners.size() == 3 * mesh.faceCount()) mesh.faceStarts = {};
  return record({{"mesh", share(std::move(mesh))}});
});

const HostOperation withUnit("withUnit", [](Job&, const Value& params) {
  Mesh mesh = *params["mesh"].mesh();
  mesh.unit = params["unit"].text();
  return record({{"mesh", share(std::move(mesh))}});
});

const HostOperation arrays("arrays", [](Job& job, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  return record(
      {{"positions", mesh.positions.wide.empty() ? Value(mesh.positions.single) : Value(mesh.positions.wide)},
       {"corners", mesh.corners},
       {"faceStarts", mesh.faceStarts},
       {"triangles", triangulationOf(job, mesh).vertices}});
});

}  // namespace
}  // namespace meshlens
