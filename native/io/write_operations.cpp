// What extension/engine/files calls in order to save a file.
#include "core/box.hpp"
#include "core/registry.hpp"
#include "io/mesh_value.hpp"
#include "io/reshape.hpp"
#include "io/writers.hpp"
#include "mesh/bulk.hpp"
#include "mesh/frame.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::io {
namespace {

std::vector<std::string> textsOf(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& item : list.items()) texts.push_back(item.text());
  return texts;
}

/// Whether rounding to float moves no coordinate by more than a millionth of the mesh's size. That is
/// about twenty times what it does to a mesh near the origin, and no more than six printed digits do. The
/// size is that of the bulk, but for a vertex that lies further out.
bool fitsFloat(const Job& job, const Mesh& mesh) {
  const Box3d bulk = bulkOf(job, mesh);
  const double size = bulk.diagonal();
  return std::ranges::all_of(mesh.positions.wide, [&](Vec3d position) {
    const double moved = largestComponent(absolute(position - position.as<float>().as<double>()));
    return moved <= 1e-6 * size || moved <= 1e-6 * std::sqrt(bulk.squaredDistanceTo(position));
  });
}

/// What floats are offsets from, where they could not hold the coordinates themselves.
Vec3d firstInBulk(const Job& job, const Mesh& mesh) {
  const Box3d bulk = bulkOf(job, mesh);
  const auto found = std::ranges::find_if(
      mesh.positions.wide, [&](Vec3d position) { return bulk.squaredDistanceTo(position) == 0; });
  return found == mesh.positions.wide.end() ? Vec3d{0, 0, 0} : *found;
}

/// Whether a texture's wrapping shows anywhere. A tenth of a texel beyond its edge is rounding.
bool leavesTexture(const Mesh& mesh) {
  const Attribute* uvs = mesh.attribute("uv");
  return uvs &&
         std::ranges::any_of(uvs->values, [](float value) { return std::fabs(value - 0.5f) > 0.5001f; });
}

/// Whether the colours are finer than bytes. Those that were bytes are not, even after they have been
/// blended.
bool hasFineColours(const Mesh& mesh) {
  // A byte that was printed with three decimals is this far off, in steps.
  constexpr float kPrinted = 0.13f;
  const Attribute* colors = mesh.attribute("color");
  return colors && colors->stored != ScalarType::uint8 &&
         std::ranges::any_of(colors->values, [](float value) {
           return std::fabs(value * 255 - std::round(clamp(value, 0.0f, 1.0f) * 255)) > kPrinted;
         });
}

Value outline(Job& job, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  return record({{"outline", outlineOf(mesh)},
                 {"faces", mesh.faceCount()},
                 {"triangles", mesh.triangleCount()},
                 {"longestSide", largestComponent(boundsOf(job, mesh).size())},
                 {"fitsFloat", fitsFloat(job, mesh)},
                 {"anchor", firstInBulk(job, mesh)},
                 {"hasFineColours", hasFineColours(mesh)},
                 {"leavesTexture", leavesTexture(mesh)}});
}

/// The mesh in another unit. Scaled coordinates are doubles, so that only the writer rounds them.
Value resized(Job&, const Value& params) {
  Mesh mesh = *params["mesh"].mesh();
  mesh.unit = params["unit"].text();
  if (const double scale = params["scale"].number(); scale != 1) {
    Array<Vec3d> scaled(mesh.vertexCount());
    for (size_t vertex = 0; vertex < scaled.size(); ++vertex) scaled[vertex] = mesh.positions[vertex] * scale;
    mesh.positions = {{}, scaled};
  }
  return record({{"mesh", share(std::move(mesh))}});
}

/// For a format that cannot keep solids apart.
Value oneSurface(Job&, const Value& params) {
  Mesh mesh = *params["mesh"].mesh();
  mesh.partSolids.clear();
  return record({{"mesh", share(std::move(mesh))}});
}

/// The triangles that a format of floats would hold, or null where that rounds nothing. With
/// `aboutAnchor`, as in glTF, the floats are offsets from the outline's anchor.
Value inFloats(Job& job, const Value& params) {
  const Mesh& original = *params["mesh"].mesh();
  const Array<Vec3d>& wide = original.positions.wide;
  const Vec3d origin = params["aboutAnchor"].flag() ? firstInBulk(job, original) : Vec3d{0, 0, 0};
  const auto rounded = [&](Vec3d position) { return (position - origin).as<float>().as<double>() + origin; };
  if (std::ranges::all_of(wide, [&](Vec3d position) { return rounded(position) == position; })) return {};

  Mesh mesh;
  mesh.corners = triangulationOf(job, original).vertices.as<Index>();
  mesh.unit = original.unit;
  mesh.positions.wide = Array<Vec3d>(wide.size());
  std::ranges::transform(wide, mesh.positions.wide.begin(), rounded);
  return record({{"mesh", share(std::move(mesh))}});
}

/// The same mesh with its coordinates rounded to floats, or null where that rounds nothing.
Value narrowed(Job&, const Value& params) {
  Mesh mesh = *params["mesh"].mesh();
  const Array<Vec3d> wide = mesh.positions.wide;
  if (std::ranges::all_of(wide.as<double>(), [](double value) { return static_cast<float>(value) == value; }))
    return {};
  mesh.positions = {Array<Vec3f>(wide.size()), {}};
  std::ranges::transform(wide, mesh.positions.single.begin(), [](Vec3d place) { return place.as<float>(); });
  return record({{"mesh", share(std::move(mesh))}});
}

Value toData(Job& job, const Value& params) {
  enum class Layout { own, split, welded };
  const auto layout = params["layout"].choice<Layout>({"own", "split", "welded"});
  Mesh mesh = *params["mesh"].mesh();
  if (layout != Layout::own) mesh = triangulated(job, mesh);
  if (layout == Layout::split) mesh = withOnVertices(job, mesh, {"normal", "color", "uv"});
  if (layout == Layout::welded) mesh = welded(job, mesh);
  return record({{"data", toValue(mesh)}});
}

Value writeNative(Job& job, const Value& params) {
  const MeshRef mesh = params["mesh"].mesh();
  const auto format = params["format"].choice<size_t>({"stl", "obj", "ply", "off", "xyz"});
  WriteOptions options{params["text"].flag(),
                       textsOf(params["partNames"]),
                       textsOf(params["materialNames"]),
                       params["materialLibrary"].text(),
                       textsOf(params["textureFiles"]),
                       {},
                       params["inDoubles"].flag()};
  for (const Value& place : params["materialTextures"].items())
    options.materialTextures.push_back(place.number());
  const size_t materials = mesh->materials.size();
  if (options.partNames.size() != mesh->parts.size() || options.materialNames.size() != materials ||
      (!options.textureFiles.empty() && options.materialTextures.size() != materials)) {
    throw Error(ErrorKind::usage, "each part and material must have a name");
  }

  Output output(job, params["path"].text());
  constexpr std::array kWriters{writeStl, writeObj, writePly, writeOff, writeXyz};
  kWriters[format](job, *mesh, options, output);
  output.close();
  return record({});
}

const HostOperation outlineOperation("outline", outline);
const HostOperation resizedOperation("resized", resized);
const HostOperation oneSurfaceOperation("oneSurface", oneSurface);
const HostOperation inFloatsOperation("inFloats", inFloats);
const HostOperation narrowedOperation("narrowed", narrowed);
const HostOperation toDataOperation("toData", toData);
const HostOperation writeOperation("writeNative", writeNative);

}  // namespace
}  // namespace meshlens::io
