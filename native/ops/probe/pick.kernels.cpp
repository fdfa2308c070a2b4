#include "mesh/ray.hpp"
#include "mesh/triangulation.hpp"
#include "ops/maps/maps.hpp"
#include "ops/probe/describe.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A stretch of a line, in the file's coordinates.
struct Sight {
  Vec3d origin, direction;
  double from, to;

  /// It starts beside the mesh, however far away the camera is, so that float32 serves.
  static Sight of(const Value& params, Box3d bounds) {
    const Vec3d eye = params["origin"].vector(), direction = directionFrom(params["direction"], "direction");
    const double skipped = max(dot(bounds.centre() - eye, direction) - bounds.diagonal(), 0.0);
    Sight sight{eye + direction * skipped, direction, 0, kInfinity};
    if (params.has("clip")) sight.clip(params["clip"]["point"].vector(), params["clip"]["normal"].vector());
    return sight;
  }

  void clip(Vec3d point, Vec3d normal) {
    const double height = dot(origin - point, normal), climb = dot(direction, normal);
    if (climb > 0) from = max(from, -height / climb);
    if (climb < 0) to = -height / climb;
    if (climb == 0 && height < 0) to = 0;
  }
};

struct TriangleParts {
  Buffer<Index> partOf;

  static TriangleParts build(Exec& exec, const Mesh& mesh) {
    const Array<Index> faces = triangulationOf(exec.job, mesh).faces;
    if (mesh.faceParts.empty()) return {exec.zeroed<Index>(mesh.triangleCount())};
    const Buffer<Index> parts = exec.upload(mesh.faceParts);
    return {faces.empty() ? parts : exec.gather(parts, exec.upload(faces))};
  }
};

struct Sighted {
  Index triangle;
  float distance;
};

Sighted firstTriangle(Exec& exec, const Mesh& mesh, const Sight& sight, const Value::List& hiddenParts) {
  const Frame frame = derive<Surface>(exec, mesh).frame;
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Array<uint8_t> flags(max<size_t>(mesh.parts.size(), 1), 0);
  for (const Value& part : hiddenParts) {
    if (part.count() < flags.size()) flags[part.count()] = 1;
  }
  const Buffer<uint8_t> hidden = exec.upload(flags);
  const Buffer<Index> partOf =
      hiddenParts.empty() ? Buffer<Index>() : derive<TriangleParts>(exec, mesh).partOf;
  const Buffer<Sighted> sighted = exec.tabulate<Sighted>(1, [=] ML_DEVICE(size_t) {
    const Ray::Hit hit =
        Ray(frame.toLocal(sight.origin), sight.direction.as<float>())
            .cast(bvh, frame.toLocalLength(sight.from), frame.toLocalLength(sight.to),
                  [&](Index leaf) { return partOf.empty() || !hidden[partOf[bvh.triangleOf[leaf]]]; });
    return Sighted{hit.leaf == kNone ? kNone : bvh.triangleOf[hit.leaf], hit.distance};
  });
  return exec.read(sighted, 0);
}

Value pick(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const Sight sight = Sight::of(params, boundsOf(exec.job, mesh));
  if (mesh.faceCount() == 0) return record({{"hit", nullptr}});
  const Sighted sighted = firstTriangle(exec, mesh, sight, params["hiddenParts"].items());
  if (sighted.triangle == kNone) return record({{"hit", nullptr}});

  const Triangulation& cut = triangulationOf(exec.job, mesh);
  const Triangle v = cut.vertices[sighted.triangle];
  const Triangle3d triangle{mesh.positions[v.x], mesh.positions[v.y], mesh.positions[v.z]};
  const Frame frame = derive<Surface>(exec, mesh).frame;
  const double distance = frame.toWorldLength(sighted.distance);
  const Vec3d position = triangle.closestTo(sight.origin + sight.direction * distance);

  const Site site{frame.toLocal(position), sighted.triangle};
  const Index face = cut.face(sighted.triangle);
  const Index* corners = mesh.corners.data();
  const Index* nearest = std::ranges::min_element(
      corners + mesh.faceStart(face), corners + mesh.faceStart(face + 1), {},
      [&](Index vertex) { return squaredLength(mesh.positions[vertex] - position); });
  return record({{"hit", record({{"position", position},
                                 {"fromBehind", dot(triangle.areaVector(), sight.direction) > 0},
                                 {"face", describeFace(exec, mesh, site, upFrom(params))},
                                 {"vertex", describeVertex(exec, mesh, *nearest, nearest - corners)}})}});
}

struct NearestPoint {
  double distance;
  Index vertex;
  Padding<4> padding = {};

  ML_DEVICE NearestPoint merged(NearestPoint other) const {
    return other.distance < distance || (other.distance == distance && other.vertex < vertex) ? other : *this;
  }
};

Value pickPoint(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const Source& source = derive<Source>(exec, mesh);
  const Vec3d eye = params["origin"].vector(), direction = directionFrom(params["direction"], "direction");
  const double radius = params["radius"].number(), spread = params["spread"].number();
  const NearestPoint none{kInfinity, kNone};
  const NearestPoint nearest = exec.reduce(source.vertexCount(), none, Merge{}, [=] ML_DEVICE(size_t vertex) {
    const Vec3d offset = source.position(vertex) - eye;
    const double distance = dot(offset, direction), reach = radius + spread * distance;
    const bool seen = distance >= 0 && squaredLength(cross(offset, direction)) <= reach * reach;
    return seen ? NearestPoint{distance, static_cast<Index>(vertex)} : none;
  });
  return record({{"vertex", nearest.vertex == kNone ? Value() : describeVertex(exec, mesh, nearest.vertex)}});
}

const Operation pickOperation("pick", pick);
const Operation pickPointOperation("pickPoint", pickPoint);

}  // namespace
}  // namespace meshlens::ML_BACKEND
