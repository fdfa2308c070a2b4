// A vertex sums its faces' unit normals, in their order. Angle weights: Thürmer and Wüthrich 1998.
#include "mesh/normals.hpp"

#include <bit>

#include "mesh/adjacency.hpp"
#include "mesh/bulk.hpp"
#include "mesh/same_place.hpp"
#include "mesh/separate_solids.hpp"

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

/// What a corner adds to its vertex, or the sum of those.
template <class T>
struct alignas(16) Share {
  /// A unit normal times the weight.
  Vec3<T> normal;
  T weight;

  ML_DEVICE Share operator+(const Share& other) const {
    return {normal + other.normal, weight + other.weight};
  }

  ML_DEVICE Vec3<T> direction() const {
    // What is left when faces cancel, as on a double-sided sheet, is rounding and has no direction.
    const bool cancels = largestComponent(absolute(normal)) <= weight * T(sizeof(T) == 4 ? 1e-6 : 1e-14);
    return cancels ? Vec3<T>{0, 0, 0} : normalized(normal);
  }
};

/// atan2 for y > 0, without branches, to within 2e-8 before rounding (Abramowitz and Stegun 4.4.49).
ML_DEVICE inline float angleOf(float y, float x) {
  const float across = std::fabs(x), t = min(across, y) / max(across, y), s = t * t, ss = s * s;
  const float low = (1 - 0.3333314528f * s) + ss * (0.1999355085f - 0.1420889944f * s);
  const float high =
      (0.1065626393f - 0.0752896400f * s) + ss * ((0.0429096138f - 0.0161657367f * s) + 0.0028662257f * ss);
  const float slight = t * (low + ss * ss * high), acute = y > across ? float(kPi / 2) - slight : slight;
  return x < 0 ? float(kPi) - acute : acute;
}

/// Works out the shares of some faces in a row. `shares` begins at the first one's first corner.
template <class T>
ML_DEVICE void shareOut(const Polygons& polygons, Weight weight, Index first, Index end, Share<T>* shares) {
  for (Index face = first; face < end; ++face) {
    const Vec3<T> areaVector = accurateAreaVector<T>(polygons, face), normal = normalized(areaVector);
    for (Index corner = polygons.start(face), last = polygons.start(face + 1); corner < last; ++corner) {
      const T amount = normal == Vec3<T>{0, 0, 0} ? 0
                       : weight == Weight::angle  ? polygons.angle(face, corner, normal)
                       : weight == Weight::area   ? dot(areaVector, normal)
                                                  : 1;
      *shares++ = {normal * amount, amount};
    }
  }
}

/// The faces that one thread takes, each in a lane of a CPU's vector registers.
constexpr int kLanes = kBackend == Backend::cpu ? 64 : 1;

/// The same in floats, for at most kLanes triangles.
ML_VECTORISED ML_DEVICE void shareOutTriangles(const Polygons& polygons, Weight weight, Index first,
                                               Index end, Share<float>* shares) {
  const int count = end - first;
  float sides[6][kLanes], normals[3][kLanes], amounts[3][kLanes];
  int needsCare[kLanes];
  for (int i = 0; i < kLanes; ++i) {
    const Index corner = 3 * (first + min(i, count - 1));
    const Vec3f u = polygons.side<float>(corner, corner + 1), v = polygons.side<float>(corner, corner + 2);
    sides[0][i] = u.x, sides[1][i] = u.y, sides[2][i] = u.z;
    sides[3][i] = v.x, sides[4][i] = v.y, sides[5][i] = v.z;
  }
  const float byAngle = weight == Weight::angle, byArea = weight == Weight::area;
  for (int i = 0; i < kLanes; ++i) {
    const Vec3f u{sides[0][i], sides[1][i], sides[2][i]}, v{sides[3][i], sides[4][i], sides[5][i]};
    const Vec3f areaVector = cross(u, v), normal = areaVector * (1 / length(areaVector));
    const float size = length(areaVector), otherwise = byArea * size + (1 - byAngle - byArea);
    // A sliver, or a face whose squared area floats cannot hold.
    const float least = kSliver * kSliver * squaredLength(u) * squaredLength(v) + 1e-30f;
    needsCare[i] = !((size * size > least) & (size < kInfinity));
    normals[0][i] = normal.x, normals[1][i] = normal.y, normals[2][i] = normal.z;
    amounts[0][i] = byAngle * angleOf(size, dot(u, v)) + otherwise;
    amounts[1][i] = byAngle * angleOf(size, dot(u, u - v)) + otherwise;
    amounts[2][i] = byAngle * angleOf(size, dot(v, v - u)) + otherwise;
  }
  for (int i = 0; i < count; ++i) {
    const Vec3f normal{normals[0][i], normals[1][i], normals[2][i]};
    for (int k = 0; k < 3; ++k) shares[3 * i + k] = {normal * amounts[k][i], amounts[k][i]};
    if (needsCare[i]) shareOut(polygons, weight, first + i, first + i + 1, shares + 3 * i);
  }
}

/// Fills `shares` with those of the faces from `first` to `end`.
template <class T>
void findShares(Exec& exec, const Polygons& polygons, Weight weight, size_t first, size_t end,
                const Buffer<Share<T>>& shares) {
  exec.forEach(divideUp(end - first, kLanes), [=] ML_DEVICE(size_t run) {
    const Index from = first + run * kLanes, to = min<size_t>(size_t{from} + kLanes, end);
    Share<T>* mine = &shares[polygons.start(from) - polygons.start(first)];
    if (sizeof(T) == 4 && polygons.starts.empty())
      shareOutTriangles(polygons, weight, from, to, reinterpret_cast<Share<float>*>(mine));
    else
      shareOut(polygons, weight, from, to, mine);
  });
}

#ifdef __CUDACC__
/// The polygons' corners at each of the Surface's points.
struct PolygonCorners : Groups {
  static PolygonCorners build(Exec& exec, const Mesh& mesh) {
    if (mesh.faceStarts.empty()) return {derive<VertexCorners>(exec, mesh)};
    const Surface& surface = derive<Surface>(exec, mesh);
    return {exec.group(exec.gather(surface.weldedVertex, derive<Polygons>(exec, mesh).corners),
                       surface.points.size())};
  }
};
#else
/// For each of the file's vertices, the first that is at its place.
struct FirstAtPlace : Buffer<Index> {
  static FirstAtPlace build(Exec& exec, const Mesh& mesh) {
    return {firstAtSamePlace(exec, derive<Source>(exec, mesh),
                             exec.upload(separateSolidsOf(exec.job, mesh).ofVertex))};
  }
};
#endif

}  // namespace

template <class T>
Buffer<Vec3<T>> faceNormals(Exec& exec, const Mesh& mesh) {
  const Polygons& polygons = derive<Polygons>(exec, mesh);
  return exec.tabulate<Vec3<T>>(mesh.faceCount(), [=] ML_DEVICE(size_t face) {
    return normalized(accurateAreaVector<T>(polygons, face));
  });
}

#ifdef __CUDACC__
// Each point gathers its corners' shares.
template <class T>
Buffer<Vec3<T>> vertexNormals(Exec& exec, const Mesh& mesh, Weight weight) {
  const Polygons& polygons = derive<Polygons>(exec, mesh);
  const Groups& cornersAt = derive<PolygonCorners>(exec, mesh);
  const Buffer<Share<T>> shares(polygons.corners.size());
  findShares(exec, polygons, weight, 0, mesh.faceCount(), shares);
  const Buffer<Vec3<T>> normals = exec.tabulate<Vec3<T>>(cornersAt.size(), [=] ML_DEVICE(size_t point) {
    Share<T> sum{};
    for (const Index corner : cornersAt[point]) sum = sum + shares[corner];
    return sum.direction();
  });
  if (normals.size() == mesh.vertexCount()) return normals;
  const Buffer<Index> welded = derive<Surface>(exec, mesh).weldedVertex;
  return exec.tabulate<Vec3<T>>(welded.size(), [=] ML_DEVICE(size_t vertex) {
    return welded[vertex] == kNone ? Vec3<T>{0, 0, 0} : normals[welded[vertex]];
  });
}
#else
// A CPU would spend most of its time on the memory for all the shares, and on grouping them. So it takes as
// many faces as its cache holds, and each thread adds their shares to the vertices that it owns. The order is
// the same.
template <class T>
Buffer<Vec3<T>> vertexNormals(Exec& exec, const Mesh& mesh, Weight weight) {
  constexpr size_t kFacesAtOnce = 1 << 15, kOwnedInARow = 1 << 12;
  const Polygons& polygons = derive<Polygons>(exec, mesh);
  const Buffer<Index> firstAt = derive<FirstAtPlace>(exec, mesh);
  const Buffer<Share<T>> sums = exec.zeroed<Share<T>>(firstAt.size());
  const size_t owners = std::bit_floor<size_t>(threadCount());
  Buffer<Share<T>> shares;
  Buffer<Index> targets;
  for (size_t first = 0; first < mesh.faceCount(); first += kFacesAtOnce) {
    const size_t end = min(first + kFacesAtOnce, mesh.faceCount());
    const size_t start = mesh.faceStart(first), count = mesh.faceStart(end) - start;
    if (count > shares.size()) shares = Buffer<Share<T>>(count), targets = Buffer<Index>(count);
    findShares(exec, polygons, weight, first, end, shares);
    exec.forEach(count, [&](size_t i) { targets[i] = firstAt[polygons.corners[start + i]]; });
    parallelTasks(exec.job, owners, [&](size_t owner) {
      for (size_t i = 0; i < count; ++i) {
        if ((targets[i] / kOwnedInARow & (owners - 1)) == owner)
          sums[targets[i]] = sums[targets[i]] + shares[i];
      }
    });
  }
  return exec.tabulate<Vec3<T>>(firstAt.size(),
                                [=](size_t vertex) { return sums[firstAt[vertex]].direction(); });
}
#endif

template Buffer<Vec3f> faceNormals(Exec&, const Mesh&);
template Buffer<Vec3d> faceNormals(Exec&, const Mesh&);
template Buffer<Vec3f> vertexNormals(Exec&, const Mesh&, Weight);
template Buffer<Vec3d> vertexNormals(Exec&, const Mesh&, Weight);

}  // namespace meshlens::ML_BACKEND
