// A vertex gathers its faces' unit normals, without atomics. Angle weights: Thürmer and Wüthrich 1998.
#include "mesh/normals.hpp"

#include "mesh/adjacency.hpp"
#include "mesh/bulk.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The file's own faces, uncut.
struct Polygons {
  Source source;
  /// Powers of two that bring sides to about 1, so that their products neither overflow nor underflow.
  double scale;
  float singleScale;
  Buffer<Index> corners;
  /// Empty when all are triangles.
  Buffer<Index> starts;

  static Polygons build(Exec& exec, const Mesh& mesh) {
    const Source& source = derive<Source>(exec, mesh);
    const double scale = frameOf(exec.job, mesh).scale;
    return {source, scale, static_cast<float>(clamp(scale, 0x1p-126, 0x1p126)),
            mesh.faceStarts.empty() ? source.triangles.as<Index>() : exec.upload(mesh.corners),
            exec.upload(mesh.faceStarts)};
  }

  ML_DEVICE Index start(Index face) const { return starts.empty() ? 3 * face : starts[face]; }

  /// Subtracts at the file's precision, and only then rounds.
  template <class T>
  ML_DEVICE Vec3<T> side(Index fromCorner, Index toCorner) const {
    const Index from = corners[fromCorner], to = corners[toCorner];
    if constexpr (std::is_same_v<T, float>) {
      if (source.wide.empty()) return (source.single[to] - source.single[from]) * singleScale;
    }
    return ((source.position(to) - source.position(from)) * scale).template as<T>();
  }

  /// Twice the area long. For a polygon it is Newell's normal, summed about the first corner.
  template <class T>
  ML_DEVICE Vec3<T> areaVector(Index face) const {
    const Index first = start(face), end = start(face + 1);
    if (end - first == 4) return cross(side<T>(first, first + 2), side<T>(first + 1, first + 3));
    Vec3<T> sum{0, 0, 0};
    for (Index corner = first + 2; corner < end; ++corner)
      sum += cross(side<T>(first, corner - 1), side<T>(first, corner));
    return sum;
  }

  /// Inside the face, so more than π at a polygon's reflex corner.
  template <class T>
  ML_DEVICE T angle(Index face, Index corner, Vec3<T> normal) const {
    const Index first = start(face), last = start(face + 1) - 1;
    const Vec3<T> out = side<T>(corner, corner == last ? first : corner + 1);
    const Vec3<T> back = side<T>(corner, corner == first ? last : corner - 1);
    const Vec3<T> turn = cross(out, back);
    const T between = std::atan2(length(turn), dot(out, back));
    return last - first > 2 && dot(turn, normal) < 0 ? T(2 * kPi) - between : between;
  }
};

/// The polygons' corners at each of the Surface's points.
struct PolygonCorners : Groups {
  static PolygonCorners build(Exec& exec, const Mesh& mesh) {
    if (mesh.faceStarts.empty()) return {derive<VertexCorners>(exec, mesh)};
    const Surface& surface = derive<Surface>(exec, mesh);
    return {exec.group(exec.gather(surface.weldedVertex, derive<Polygons>(exec, mesh).corners),
                       surface.points.size())};
  }
};

/// Where the sine of a triangle's angle is this small, float32 gives its normal to no better than 1e-5.
constexpr float kSliver = 1e-2f;

template <class T>
ML_DEVICE Vec3<T> accurateAreaVector(const Polygons& polygons, Index face) {
  const Vec3<T> vector = polygons.areaVector<T>(face);
  if constexpr (std::is_same_v<T, float>) {
    const Index first = polygons.start(face);
    const float sides =
        squaredLength(polygons.side<T>(first, first + 1)) * squaredLength(polygons.side<T>(first, first + 2));
    if (squaredLength(vector) <= kSliver * kSliver * sides)
      return polygons.areaVector<double>(face).as<float>();
  }
  return vector;
}

template <class T>
struct alignas(16) Share {
  Vec3<T> normal;
  T weight;
};

}  // namespace

template <class T>
Buffer<Vec3<T>> faceNormals(Exec& exec, const Mesh& mesh) {
  const Polygons& polygons = derive<Polygons>(exec, mesh);
  return exec.tabulate<Vec3<T>>(mesh.faceCount(), [=] ML_DEVICE(size_t face) {
    return normalized(accurateAreaVector<T>(polygons, face));
  });
}

/// For each of the Surface's points.
template <class T>
static Buffer<Vec3<T>> pointNormals(Exec& exec, const Mesh& mesh, Weight weight) {
  const Polygons& polygons = derive<Polygons>(exec, mesh);
  const Groups& cornersAt = derive<PolygonCorners>(exec, mesh);
  // Faces lie in order in memory and a vertex's do not, so each face works out what its corners add.
  const Buffer<Share<T>> shares(polygons.corners.size());
  exec.forEach(mesh.faceCount(), [=] ML_DEVICE(size_t face) {
    const Vec3<T> areaVector = accurateAreaVector<T>(polygons, face), normal = normalized(areaVector);
    for (Index corner = polygons.start(face), end = polygons.start(face + 1); corner < end; ++corner) {
      shares[corner] = {normal, weight == Weight::angle  ? polygons.angle(face, corner, normal)
                                : weight == Weight::area ? dot(areaVector, normal)
                                                         : 1};
    }
  });
  return exec.tabulate<Vec3<T>>(cornersAt.size(), [=] ML_DEVICE(size_t point) {
    Vec3<T> sum{0, 0, 0};
    T total = 0;
    for (const Index corner : cornersAt[point]) {
      const Share<T> share = shares[corner];
      sum += share.normal * share.weight;
      total += share.weight;
    }
    // What is left when faces cancel, as on a double-sided sheet, is rounding and has no direction.
    const bool cancels = largestComponent(absolute(sum)) <= total * T(sizeof(T) == 4 ? 1e-6 : 1e-14);
    return cancels ? Vec3<T>{0, 0, 0} : normalized(sum);
  });
}

template <class T>
Buffer<Vec3<T>> vertexNormals(Exec& exec, const Mesh& mesh, Weight weight) {
  const Buffer<Vec3<T>> normals = pointNormals<T>(exec, mesh, weight);
  if (normals.size() == mesh.vertexCount()) return normals;
  const Buffer<Index> welded = derive<Surface>(exec, mesh).weldedVertex;
  return exec.tabulate<Vec3<T>>(welded.size(), [=] ML_DEVICE(size_t vertex) {
    return welded[vertex] == kNone ? Vec3<T>{0, 0, 0} : normals[welded[vertex]];
  });
}

template Buffer<Vec3f> faceNormals(Exec&, const Mesh&);
template Buffer<Vec3d> faceNormals(Exec&, const Mesh&);
template Buffer<Vec3f> vertexNormals(Exec&, const Mesh&, Weight);
template Buffer<Vec3d> vertexNormals(Exec&, const Mesh&, Weight);

}  // namespace meshlens::ML_BACKEND
