// Applies a matrix, and then sizes and places the mesh by where that has put it. All else stays the file's
// own.
#include <cfloat>

#include "mesh/pick_rows.hpp"
#include "mesh/surface.hpp"
#include "ops/transform/affine.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// As in a file that is read: volumes, which are cubes of coordinates, must fit a double.
constexpr double kLargestCoordinate = 1e100;

Affine affineFrom(const Value& matrix) {
  const Value::List rows = matrix.items();
  const auto at = [&](int row, int column) { return rows[row].items()[column].number(); };
  const auto row = [&](int i) { return Vec3d{at(i, 0), at(i, 1), at(i, 2)}; };
  return {row(0), row(1), row(2), {at(0, 3), at(1, 3), at(2, 3)}};
}

Value matrixOf(const Affine& map) {
  // Adding zero turns −0 into 0.
  const auto row = [](Vec3d linear, double last) {
    return Value::List{linear.x + 0.0, linear.y + 0.0, linear.z + 0.0, last + 0.0};
  };
  return Value::List{row(map.x, map.offset.x), row(map.y, map.offset.y), row(map.z, map.offset.z),
                     row({0, 0, 0}, 1)};
}

/// The vertices that give a mesh its size: the corners of its triangles, or all of a point cloud's.
struct Places {
  Source source;

  size_t size() const {
    return source.triangles.empty() ? source.vertexCount() : 3 * source.triangles.size();
  }
  ML_DEVICE Vec3d operator[](size_t i) const {
    if (source.triangles.empty()) return source.position(i);
    const Triangle triangle = source.triangles[i / 3];
    return source.position(triangle[i % 3]);
  }
};

Box3d boxUnder(Exec& exec, const Places& places, const Affine& map) {
  return exec.reduce(places.size(), Box3d::empty(), Merge{},
                     [=] ML_DEVICE(size_t i) { return Box3d::around(map(places[i])); });
}

double radiusUnder(Exec& exec, const Places& places, const Affine& map) {
  return exec.reduce(places.size(), 0.0, Max{}, [=] ML_DEVICE(size_t i) { return length(map(places[i])); });
}

double factorFor(double wanted, double present, const std::string& what) {
  if (present > 0) return wanted / present;
  throw Error(ErrorKind::input, "has no " + what + ", so it cannot be scaled to one");
}

Affine requestedMap(Exec& exec, const Places& places, const Value& params) {
  Affine map = affineFrom(params["matrix"]);
  const int up = params["up"].choice<int>({"x", "y", "z"});
  if (params.has("scale")) map = map.scaled(params["scale"].number());
  if (params.has("height")) {
    const Vec3d size = boxUnder(exec, places, map).size();
    map = map.scaled(factorFor(params["height"].number(), size[up], "height along " + params["up"].text()));
  }
  if (params.has("normalize")) {
    const Box3d box = boxUnder(exec, places, map);
    map = map.moved(-box.centre());
    const bool sphere = params["normalize"].choice<bool>({"cube", "sphere"});
    const double size = sphere ? radiusUnder(exec, places, map) : largestComponent(box.size());
    map = map.scaled(factorFor(1, size, "size"));
  }
  if (params["onPlate"].flag()) {
    // Measured without the offset, so that the lowest vertex comes out at exactly zero.
    map.offset[up] = 0;
    map.offset[up] = -boxUnder(exec, places, map).low[up];
  }
  return map;
}

template <class T>
Array<Vec3<T>> mappedPositions(Exec& exec, const Source& source, const Affine& map) {
  return exec.download(exec.tabulate<Vec3<T>>(
      source.vertexCount(), [=] ML_DEVICE(size_t vertex) { return map(source.position(vertex)).as<T>(); }));
}

Positions positionsUnder(Exec& exec, const Source& source, const Affine& map) {
  const double largest = exec.reduce(source.vertexCount(), 0.0, Max{}, [=] ML_DEVICE(size_t vertex) {
    const double size = length(map(source.position(vertex)));
    return size <= kLargestCoordinate ? size : DBL_MAX;  // NaN too
  });
  if (largest > kLargestCoordinate)
    throw Error(ErrorKind::usage, "would have coordinates past the limit of 1e100. Scale it less");
  // Floats stay floats, unless the mesh goes too far from zero for them, or out of their range.
  const bool nearZero = Frame::around(boxUnder(exec, {source}, map)).origin == Vec3d{0, 0, 0};
  if (source.wide.empty() && nearZero && largest < FLT_MAX && largest > FLT_MIN / FLT_EPSILON)
    return {.single = mappedPositions<float>(exec, source, map)};
  return {.wide = mappedPositions<double>(exec, source, map)};
}

void turnNormals(Exec& exec, Attribute& normals, const Affine& map) {
  const Affine turn = map.scaled(1 / length(map.x)).forNormals();
  const Buffer<Vec3f> given = exec.upload(normals.values.as<Vec3f>());
  const Buffer<Vec3f> turned = exec.tabulate<Vec3f>(
      given.size(), [=] ML_DEVICE(size_t i) { return normalized(turn(given[i].as<double>())).as<float>(); });
  normals.values = exec.download(turned).as<float>();
  normals.exact = {};
}

/// A mirrored solid would be inside out. Each face keeps its first corner, and runs the other way from there.
void reverseFaces(const Job& job, Mesh& mesh) {
  std::vector<Index> order;
  order.reserve(mesh.corners.size());
  for (size_t face = 0; face < mesh.faceCount(); ++face) {
    order.push_back(mesh.faceStart(face));
    for (Index corner = mesh.faceStart(face + 1) - 1; corner > mesh.faceStart(face); --corner)
      order.push_back(corner);
  }
  mesh.corners = pickRows(job, mesh.corners, 1, order);
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain != Domain::corner) continue;
    attribute.values = pickRows(job, attribute.values, attribute.width, order);
    attribute.exact = pickRows(job, attribute.exact, attribute.width, order);
  }
}

Value transform(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const Source& source = derive<Source>(exec, mesh);
  const Affine map = requestedMap(exec, {source}, params);

  Mesh result = mesh;
  result.positions = positionsUnder(exec, source, map);
  result.unit = params.has("unit") ? params["unit"].text() : "";
  for (Attribute& attribute : result.attributes) {
    if (attribute.name == "normal" && attribute.width == 3) turnNormals(exec, attribute, map);
  }
  if (map.mirrors()) reverseFaces(exec.job, result);
  return record({{"mesh", share(std::move(result))}, {"matrix", matrixOf(map)}, {"up", params["up"]}});
}

const Operation transformOperation("transform", transform);

}  // namespace
}  // namespace meshlens::ML_BACKEND
