#include "ops/maps/maps.hpp"

#include <ranges>

#include "core/bits.hpp"
#include "mesh/adjacency.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/field/thickness.hpp"
#include "mesh/field/tiles.hpp"
#include "mesh/layer.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The Surface's triangles, by the file's face.
struct CutFaces : ExactSurface {
  Buffer<Index> faceStarts;

  static CutFaces build(Exec& exec, const Mesh& mesh) {
    return {derive<ExactSurface>(exec, mesh), exec.upload(mesh.faceStarts)};
  }

  ML_DEVICE Index firstTriangle(Index face) const {
    return faceStarts.empty() ? face : faceStarts[face] - 2 * face;
  }

  /// Zero where it has no area.
  ML_DEVICE Vec3d normal(Index face) const {
    Vec3d sum{0, 0, 0};
    for (Index t = firstTriangle(face); t < firstTriangle(face + 1); ++t) sum += localCorners(t).areaVector();
    return normalized(sum);
  }

  /// Unlike a concave polygon's centroid, that of this triangle is in the face.
  ML_DEVICE Index largestTriangle(Index face) const {
    Index largest = firstTriangle(face);
    for (Index t = largest + 1; t < firstTriangle(face + 1); ++t) {
      if (localCorners(t).area() > localCorners(largest).area()) largest = t;
    }
    return largest;
  }
};

}  // namespace

Site middleOfFace(const HostSurface& surface, Index face) {
  const auto firstOf = [&](Index face) { return surface.mesh.faceStart(face) - 2 * face; };
  return surface.middleOf(std::ranges::max(std::views::iota(firstOf(face), firstOf(face + 1)), {},
                                           [&](Index t) { return surface.corners(t).area(); }));
}

Buffer<float> overhang(Exec& exec, const Mesh& mesh, Chunk faces, Vec3d up) {
  const CutFaces& cut = derive<CutFaces>(exec, mesh);
  const Vec3f roughUp = up.as<float>();
  const float plate =
      1e-5f + exec.reduce(cut.points.size(), float{kInfinity}, Min{},
                          [=] ML_DEVICE(size_t point) { return dot(cut.points[point], roughUp); });
  return exec.tabulate<float>(faces.count, [=] ML_DEVICE(size_t i) -> float {
    const Index face = faces.first + i;
    const Vec3d normal = cut.normal(face);
    const Triangle3f corners = cut.corners(cut.largestTriangle(face));
    const float top = max(dot(corners.a, roughUp), max(dot(corners.b, roughUp), dot(corners.c, roughUp)));
    const float down = -dot(normal, up), across = length(cross(normal, up));
    if (squaredLength(normal) == 0 || (down > 0 && top <= plate)) return NAN;
    return std::atan2(down, across) * float(180 / kPi);
  });
}

Buffer<float> triangleQuality(Exec& exec, const Mesh& mesh, Chunk faces) {
  const CutFaces& cut = derive<CutFaces>(exec, mesh);
  return exec.tabulate<float>(faces.count, [=] ML_DEVICE(size_t i) {
    double worst = 1;
    for (Index t = cut.firstTriangle(faces.first + i); t < cut.firstTriangle(faces.first + i + 1); ++t) {
      const Triangle3d p = cut.localCorners(t);
      const double sides = squaredLength(p.b - p.a) + squaredLength(p.c - p.b) + squaredLength(p.a - p.c);
      worst = min(worst, sides > 0 ? std::sqrt(48.0) * p.area() / sides : 0);
    }
    return static_cast<float>(worst);
  });
}

/// Meyer, Desbrun, Schröder and Barr, "Discrete differential-geometry operators for triangulated
/// 2-manifolds", 2003: cotangent weights over mixed Voronoi areas.
Buffer<float> meanCurvature(Exec& exec, const Mesh& mesh, Chunk vertices) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Groups& cornersAt = derive<VertexCorners>(exec, mesh);
  return exec.tabulate<float>(vertices.count, [=] ML_DEVICE(size_t i) -> float {
    const Index point = surface.weldedVertex[vertices.first + i];
    if (point == kNone) return NAN;
    const Vec3d here = surface.local(point);
    Vec3d pull{0, 0, 0}, normal{0, 0, 0};
    double area = 0;
    // Around an inner vertex, each neighbour comes once as the next and once as the previous.
    uint64_t unmatched = 0;
    for (const Index corner : cornersAt[point]) {
      const Index next = vertexAt(surface.triangles, nextAround(corner));
      const Index previous = vertexAt(surface.triangles, previousAround(corner));
      unmatched += mix(next) - mix(previous);
      const Vec3d u = surface.local(next) - here, v = surface.local(previous) - here;
      const double twiceArea = length(cross(u, v));
      if (twiceArea == 0) continue;
      const double facingU = dot(v, v - u) / twiceArea, facingV = dot(u, u - v) / twiceArea;
      pull -= u * facingU + v * facingV;
      normal += cross(u, v);
      area += dot(u, v) < 0                ? twiceArea / 4
              : facingU < 0 || facingV < 0 ? twiceArea / 8
                                           : (squaredLength(u) * facingU + squaredLength(v) * facingV) / 8;
    }
    if (unmatched != 0 || area == 0) return NAN;
    return dot(pull, normalized(normal)) / (4 * area) * surface.frame.scale;
  });
}

Vec3d directionFrom(const Value& value, const char* name) {
  const Vec3d direction = normalized(value.vector());
  if (squaredLength(direction) == 0) throw Error(ErrorKind::usage, std::string(name) + " must not be zero");
  return direction;
}

namespace {

enum class MapKind { thickness, overhang, curvature, quality };

/// The area below a limit can then be read off to a thousandth.
constexpr size_t kQuantiles = 1000;

Value rangeOf(const Distribution& values, double least, double most) {
  const auto at = [&](double share) { return values.empty() ? least : values.quantile(share); };
  return record({{"min", least}, {"low", at(0.02)}, {"median", at(0.5)}, {"high", at(0.98)}, {"max", most}});
}

/// The percentiles are those of an even sample of the elements.
Value rangeOf(const Array<float>& values) {
  const size_t stride = divideUp(values.size(), 1 << 18);
  std::vector<double> sample;
  float least = kInfinity, most = -kInfinity;
  size_t known = 0;
  for (const float value : values) {
    if (std::isnan(value)) continue;
    least = min(least, value), most = max(most, value);
    if (known++ % stride == 0) sample.push_back(value);
  }
  return sample.empty() ? Value() : rangeOf(Distribution(std::move(sample)), least, most);
}

Value thicknessMap(Exec& exec, const Mesh& mesh) {
  const auto& [survey, distribution, atTriangles, isWall] = derive<Thickness>(exec, mesh);
  const HostSurface surface = HostSurface::of(exec.job, mesh);
  const Array<float> atFaces = mesh.faceStarts.empty() ? atTriangles : Array<float>(mesh.faceCount());
  for (Index face = 0; face + 1 < mesh.faceStarts.size(); ++face)
    atFaces[face] = atTriangles[middleOfFace(surface, face).triangle];
  Value map = layer("thickness", "thickness", "face", atFaces);
  map.set("tiles", tilesOf(exec.job, surface, thicknessField(exec, mesh), survey,
                           {.domain = Domain::face, .values = atFaces, .jumps = true}));

  const Array<float> quantiles(distribution.empty() ? 0 : kQuantiles);
  for (size_t i = 0; i < quantiles.size(); ++i) quantiles[i] = distribution.quantile((i + 0.5) / kQuantiles);
  const std::vector<SiteReading>& ends = survey.extremes;
  return record({{"layer", map},
                 {"range", ends.empty() ? Value() : rangeOf(distribution, ends[0].value, ends[1].value)},
                 {"areas", record({{"quantiles", quantiles}, {"missing", distribution.missing()}})}});
}

Value measureMap(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  requireFaces(mesh, "measure");
  const auto kind = params["kind"].choice<MapKind>({"thickness", "overhang", "curvature", "quality"});
  if (kind == MapKind::thickness) return thicknessMap(exec, mesh);
  const std::string name = params["kind"].text();
  const Vec3d up = upFrom(params);
  const Array<float> values(kind == MapKind::curvature ? mesh.vertexCount() : mesh.faceCount());
  exec.forEachChunk("Measuring", {.items = values.size(), .bytesPerItem = sizeof(float)}, [&](Chunk chunk) {
    exec.downloadInto(&values[chunk.first], kind == MapKind::overhang ? overhang(exec, mesh, chunk, up)
                                            : kind == MapKind::curvature
                                                ? meanCurvature(exec, mesh, chunk)
                                                : triangleQuality(exec, mesh, chunk));
  });
  const char* domain = kind == MapKind::curvature ? "vertex" : "face";
  return record({{"layer", layer(name.c_str(), name.c_str(), domain, values)}, {"range", rangeOf(values)}});
}

const Operation mapOperation("map", measureMap);

}  // namespace
}  // namespace meshlens::ML_BACKEND
