// The grid goes in slabs of layers across x, of which each shares its last layer with the next. Only the
// distance's sign is needed at the grid's points: along an edge, its zero is where a ray meets the mesh.
#include "mesh/rebuild/contour.hpp"

#include "mesh/bvh/subset.hpp"
#include "mesh/ray.hpp"
#include "mesh/rebuild/cube_cases.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Of an edge, how near a vertex may come to its ends. Nearer, triangles would lose their area in float32.
constexpr float kMargin = 1.0f / 128;
constexpr uint64_t kMostPointsInSlab = 1 << 26;

struct Slab {
  Lattice lattice;
  Index firstLayer, layers;
  /// Of winding numbers.
  Buffer<float> values;

  ML_SHARED Index layerSize() const { return lattice.y.size() * lattice.z.size(); }
  ML_DEVICE Index stride(int axis) const {
    return axis == 0 ? layerSize() : axis == 1 ? lattice.z.size() : 1;
  }
  ML_DEVICE Vec3<Index> placeOf(Index point) const {
    return {firstLayer + point / layerSize(), point % layerSize() / lattice.z.size(),
            point % lattice.z.size()};
  }
  ML_DEVICE Vec3f position(Index point) const {
    const Vec3<Index> place = placeOf(point);
    return {lattice.x.at[place.x], lattice.y.at[place.y], lattice.z.at[place.z]};
  }
  /// A point past the slab is outside, as is each row's first and last.
  ML_DEVICE bool isInside(Index point) const { return point < values.size() && values[point] > 0.5f; }

  ML_DEVICE int cubeAt(Index point) const {
    int inside = 0;
    for (int corner = 0; corner < 8; ++corner) inside |= isInside(cornerOf(point, corner)) << corner;
    return inside;
  }
  ML_DEVICE Index cornerOf(Index point, int corner) const {
    return point + (corner & 1) * stride(0) + (corner >> 1 & 1) * stride(1) + (corner >> 2);
  }

  /// A layer's own edges come before those that leave it, so that the last layer's end the slab's.
  ML_DEVICE Index edgeAt(Index point, int axis) const {
    return (point / layerSize() * 3 + (2 - axis)) * layerSize() + point % layerSize();
  }
  struct Edge {
    Index from, to;
  };
  ML_DEVICE Edge endsOf(Index edge) const {
    const Index run = edge / layerSize(), from = run / 3 * layerSize() + edge % layerSize();
    return {from, from + stride(2 - run % 3)};
  }
};

Slab slabOf(Exec& exec, const Mesh& mesh, WindingMethod method, const Lattice& lattice, Chunk layers) {
  const uint64_t rows = lattice.y.size();
  const Slab slab{lattice, static_cast<Index>(layers.first), static_cast<Index>(layers.count),
                  windingOnRows(exec, mesh, method, lattice, {layers.first * rows, layers.count * rows})};
  // Sheets that lie on each other can make a point inside beyond the mesh's box.
  exec.forEach(slab.values.size(), [=] ML_DEVICE(size_t point) {
    if (!slab.isInside(point)) return;
    const Vec3<Index> place = slab.placeOf(point),
                      last{lattice.x.size() - 1, lattice.y.size() - 1, lattice.z.size() - 1};
    for (int axis = 0; axis < 3; ++axis) {
      if (place[axis] == 0 || place[axis] == last[axis]) slab.values[point] = 0;
    }
  });
  return slab;
}

ML_DEVICE Vec3f vertexOn(const Slab& slab, const Bvh& bvh, Slab::Edge edge) {
  if (slab.isInside(edge.from)) exchange(edge.from, edge.to);
  const Vec3f outside = slab.position(edge.from), along = slab.position(edge.to) - outside;
  const Ray::Hit hit = Ray(outside, along).cast(bvh, -kMargin, 1 + kMargin);
  // Across a hole there is nothing to meet, and the winding number changes smoothly.
  const float low = slab.values[edge.from], high = slab.values[edge.to];
  const float share = hit.leaf != kNone ? hit.distance : (0.5f - low) / (high - low);
  return outside + along * clamp(share, kMargin, 1 - kMargin);
}

struct Piece {
  /// Without those of the last layer, which start the next piece.
  Array<Vec3f> points;
  Array<Triangle> triangles;
};

Piece contourSlab(Exec& exec, const Slab& slab, const Bvh& bvh, const Buffer<CubeCase>& cases,
                  Index firstVertex) {
  const Index cubeLayers = slab.layers - 1, ownEdges = 3 * cubeLayers * slab.layerSize();
  const Buffer<Index> cubes = exec.select(cubeLayers * slab.layerSize(), [=] ML_DEVICE(size_t point) {
    const int inside = slab.cubeAt(point);
    return inside != 0 && inside != 255;
  });
  const Buffer<uint8_t> crossed = exec.zeroed<uint8_t>(ownEdges + 2 * slab.layerSize());
  const Buffer<Index> starts =
      exec.offsets(cubes.size(), [=] ML_DEVICE(size_t i) { return cases[slab.cubeAt(cubes[i])].count; });
  const Buffer<Triangle> triangles(exec.last(starts));
  exec.forEach(cubes.size(), [=] ML_DEVICE(size_t i) {
    const CubeCase& cube = cases[slab.cubeAt(cubes[i])];
    for (int corner = 0; corner < 3 * cube.count; ++corner) {
      const int own = cube.triangles[corner / 3][corner % 3];
      const Index edge = slab.edgeAt(slab.cornerOf(cubes[i], own % 8), own / 8);
      triangles[starts[i] + corner / 3][corner % 3] = edge;
      storeRelaxed(crossed[edge], 1);
    }
  });
  const Buffer<Index> edges =
      exec.select(crossed.size(), [=] ML_DEVICE(size_t edge) { return crossed[edge] != 0; });
  const Buffer<Index> corners = triangles.as<Index>();
  exec.forEach(corners.size(),
               [=] ML_DEVICE(size_t i) { corners[i] = firstVertex + runHolding(edges, corners[i]); });
  const size_t own = exec.countIf(edges.size(), [=] ML_DEVICE(size_t i) { return edges[i] < ownEdges; });
  const Buffer<Vec3f> points = exec.tabulate<Vec3f>(
      own, [=] ML_DEVICE(size_t i) { return vertexOn(slab, bvh, slab.endsOf(edges[i])); });
  return {exec.download(points), exec.download(triangles)};
}

template <class T>
Array<Vec3<T>> inWorld(Frame frame, const std::vector<Vec3f>& points) {
  const Array<Vec3<T>> positions(points.size());
  std::ranges::transform(points, positions.begin(),
                         [&](Vec3f point) { return frame.toWorld(point).as<T>(); });
  return positions;
}

}  // namespace

Contour contourOf(Exec& exec, const Mesh& mesh, uint64_t resolution) {
  const Frame frame = derive<Surface>(exec, mesh).frame;
  const Bvh& bvh = treeWithoutCopies(exec, mesh);
  const Box3d bounds = boundsOf(exec.job, mesh);
  const double cellSize = largestComponent(bounds.size()) / resolution;
  // The mesh's box is filled with whole cells, whose centres are the points, and one more lies on each side.
  Vec3<uint64_t> size;
  for (int axis = 0; axis < 3; ++axis) size[axis] = max(std::round(bounds.size()[axis] / cellSize), 1.0) + 2;
  const Box3d grid = Box3d::around(bounds.centre()).grown(size.as<double>() * (cellSize / 2));
  const Lattice lattice = Lattice::grid(exec, frame, grid, size);
  const uint64_t layerSize = size.y * size.z;
  const WindingMethod method = WindingMethod::choose(exec, mesh, size.x * layerSize);
  const Buffer<CubeCase> cases = exec.upload(cubeCases());

  std::vector<Vec3f> points;
  std::vector<Triangle> triangles;
  // Of the 12 bytes a point, 8 are the grid's. The rest allows for the surface.
  const ChunkRequest request{.items = size.x,
                             .bytesPerItem = 12 * layerSize,
                             .overlap = 1,
                             .mostItems = min(method.mostQueries, kMostPointsInSlab) / layerSize};
  Contour contour{{}, cellSize};
  contour.chunks = exec.forEachChunk("Rebuilding", request, [&](Chunk layers) {
    const Piece piece =
        contourSlab(exec, slabOf(exec, mesh, method, lattice, layers), bvh, cases, points.size());
    if (triangles.size() + piece.triangles.size() > kNone / 3)
      throw Error(ErrorKind::usage, "would have too many triangles at this resolution. Choose a lower one.");
    points.insert(points.end(), piece.points.begin(), piece.points.end());
    triangles.insert(triangles.end(), piece.triangles.begin(), piece.triangles.end());
  });
  // Far from zero, float32 is too coarse for the new places.
  if (mesh.positions.wide.empty() && frame.origin == Vec3d{0, 0, 0})
    contour.mesh.positions.single = inWorld<float>(frame, points);
  else
    contour.mesh.positions.wide = inWorld<double>(frame, points);
  contour.mesh.corners = Array<Triangle>::adopt(std::move(triangles)).as<Index>();
  contour.mesh.unit = mesh.unit;
  return contour;
}

}  // namespace meshlens::ML_BACKEND
