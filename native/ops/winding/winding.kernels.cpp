// The three requests of extension/protocol/operations/winding.ts: their checks, chunks and results.
#include "mesh/winding/winding.hpp"
#include "mesh/bulk.hpp"
#include "mesh/layer.hpp"
#include "mesh/winding/grid_box.hpp"
#include "mesh/winding/misleading.hpp"
#include "mesh/winding/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr uint64_t kMostCellsOnAxis = 1 << 20;
/// A result that is not streamed must fit one ArrayBuffer, also in Electron.
constexpr uint64_t kMostValuesInMemory = (uint64_t{1} << 29) - 1;

/// Enough to fill a GPU many times over, or for a CPU to report progress about once a second.
constexpr uint64_t kMostDistancesInLaunch = kBackend == Backend::cuda ? 1 << 24 : 1 << 21;

/// What the three requests share.
class FieldRequest {
 public:
  FieldRequest(Exec& exec, const Value& params, uint64_t queries)
      : mesh(meshWithFaces(params)),
        signedDistance(params["signedDistance"].flag()),
        frame(frameOf(exec.job, mesh)),
        exec_(exec),
        queries_(queries) {
    if (!exec.job.stream && queries > kMostValuesInMemory) {
      throw Error(ErrorKind::usage, formatCount(queries) +
                                        " values are more than can be returned at once, which is " +
                                        formatCount(kMostValuesInMemory) + ". Write them to a file.");
    }
    if (signedDistance && !params["toSolid"].flag()) warnIfMisleading(exec, mesh);
    method = WindingMethod::choose(exec, mesh, queries, params["exact"].flag());
  }

  /// compute(chunk) gives `valuesPerItem` values for each of the chunk's items.
  Value run(const char* domain, uint64_t valuesPerItem, uint64_t bytesPerValue,
            const std::function<Buffer<float>(Chunk)>& compute) {
    const uint64_t mostValues =
        signedDistance ? min(method.mostQueries, kMostDistancesInLaunch) : method.mostQueries;
    const ChunkRequest request{.items = queries_ / valuesPerItem,
                               .bytesPerItem = valuesPerItem * bytesPerValue,
                               .fixedBytes = sizeof(float),
                               .mostItems = mostValues / valuesPerItem};
    Array<float> all;
    const char* stage = signedDistance ? "Computing distances" : "Computing winding numbers";
    const uint64_t chunks = exec_.forEachChunk(stage, request, [&](Chunk chunk) {
      const Buffer<float> values = compute(chunk);
      if (exec_.job.stream) {
        const Array<float> piece = exec_.download(values);
        exec_.job.stream(std::as_bytes(std::span(piece.data(), piece.size())));
      } else if (chunk.count == request.items) {
        all = exec_.download(values);
      } else {
        if (all.empty()) all = Array<float>(queries_);
        exec_.downloadInto(&all[chunk.first * valuesPerItem], values);
      }
    });
    const char* meaning = signedDistance ? "signedDistance" : "winding";
    return record(
        {{"layer", layer(meaning, meaning, domain, all)}, {"chunks", chunks}, {"exact", method.exact}});
  }

  Value runOn(const char* domain, const Lattice& lattice) {
    return run(domain, lattice.z.size(), kWindingBytesPerCell, [&](Chunk rows) {
      const Buffer<float> values = windingOnRows(exec_, mesh, method, lattice, rows);
      if (signedDistance) toSignedDistance(exec_, mesh, values, lattice, rows);
      return values;
    });
  }

  const Mesh& mesh;
  const bool signedDistance;
  const Frame frame;
  WindingMethod method;

 private:
  static const Mesh& meshWithFaces(const Value& params) {
    const Mesh& mesh = *params["mesh"].mesh();
    requireFaces(mesh, "tell inside from outside");
    return mesh;
  }

  Exec& exec_;
  uint64_t queries_;
};

uint64_t cellsOnAxis(const Value& value) {
  const uint64_t cells = value.count();
  if (cells >= 1 && cells <= kMostCellsOnAxis) return cells;
  throw Error(ErrorKind::usage, "a grid has from 1 to " + formatCount(kMostCellsOnAxis) +
                                    " cells on an axis, not " + formatCount(cells));
}

template <class T>
Buffer<Vec3f> localPoints(Exec& exec, Frame frame, const Array<Vec3<T>>& all, Chunk chunk) {
  const Buffer<Vec3<T>> points = exec.upload(all.slice(chunk.first, chunk.count));
  const Buffer<Vec3f> local(chunk.count);
  const uint64_t firstBad = exec.reduce(chunk.count, UINT64_MAX, Min{}, [=] ML_DEVICE(size_t i) -> uint64_t {
    const Vec3<T> point = points[i];
    const Vec3f far{kFarthestQuery, kFarthestQuery, kFarthestQuery};
    local[i] = highest(-far, lowest(far, frame.toLocal(point.template as<double>())));
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z) ? UINT64_MAX : i;
  });
  if (firstBad == UINT64_MAX) return local;
  throw Error(ErrorKind::usage, "point " + formatCount(chunk.first + firstBad) +
                                    " has a coordinate that is not a finite number");
}

template <class T>
Value atPointsOf(Exec& exec, const Value& params) {
  const Array<Vec3<T>> points = params["points"].array<Vec3<T>>();
  FieldRequest request(exec, params, points.size());
  return request.run("points", 1, sizeof(Vec3<T>) + sizeof(Vec3f) + kWindingBytesPerPoint, [&](Chunk chunk) {
    const Buffer<Vec3f> local = localPoints(exec, request.frame, points, chunk);
    const Buffer<float> values = windingAtPoints(exec, request.mesh, request.method, local);
    if (request.signedDistance) toSignedDistance(exec, request.mesh, values, local);
    return values;
  });
}

Value atPoints(Exec& exec, const Value& params) {
  return params["points"].holdsArray<double>() ? atPointsOf<double>(exec, params)
                                               : atPointsOf<float>(exec, params);
}

Value onGrid(Exec& exec, const Value& params) {
  const Value::List sizes = params["size"].items();
  if (sizes.size() != 3) throw Error(ErrorKind::usage, "a grid has three sizes");
  const Vec3<uint64_t> size{cellsOnAxis(sizes[0]), cellsOnAxis(sizes[1]), cellsOnAxis(sizes[2])};
  const Value given = params["bounds"];
  Box3d bounds = given.isNull() ? withMargin(boundsOf(exec.job, *params["mesh"].mesh()))
                                : Box3d{given["min"].vector(), given["max"].vector()};
  if (!(lowest(bounds.low, bounds.high) == bounds.low)) {
    throw Error(ErrorKind::usage, "the bounds' first corner must not be above their second on any axis");
  }
  if (params["cubic"].flag()) bounds = withCubicCells(bounds, size);
  FieldRequest request(exec, params, size.x * size.y * size.z);
  Value result = request.runOn("grid", Lattice::grid(exec, request.frame, bounds, size));
  result.set("bounds", record({{"min", bounds.low}, {"max", bounds.high}}));
  return result;
}

Value onPlane(Exec& exec, const Value& params) {
  const uint64_t width = cellsOnAxis(params["width"]), height = cellsOnAxis(params["height"]);
  const Vec3d u = params["u"].vector(), v = params["v"].vector();
  if (!(length(cross(normalized(u), normalized(v))) > 1 - 1e-6)) {
    throw Error(ErrorKind::usage, "a plane's two sides must be perpendicular");
  }
  FieldRequest request(exec, params, width * height);
  return request.runOn("plane",
                       Lattice::plane(exec, request.frame, params["corner"].vector(), u, v, width, height));
}

const Operation atPointsOperation("windingAtPoints", atPoints);
const Operation onGridOperation("windingOnGrid", onGrid);
const Operation onPlaneOperation("windingOnPlane", onPlane);

}  // namespace
}  // namespace meshlens::ML_BACKEND
