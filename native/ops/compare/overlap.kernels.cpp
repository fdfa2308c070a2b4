// Volumes by counting the cells of a lattice. It is tilted: a wall that lay along it would be hit by a whole
// layer of cells or by none.
#include "ops/compare/overlap.hpp"

#include "mesh/findings/solid.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/flat.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Cells along each axis. A finer lattice is tried until enough cells are inside.
constexpr size_t kResolutions[] = {112, 224, 448};
/// Were the cells random, this many would have a standard error of at most 0.0025.
constexpr uint64_t kEnoughCells = 40'000, kTooFewCells = 4'000;
/// Clear of 0.5 by the winding numbers' error, since a flat sheet comes that near.
constexpr float kInside = 0.505f;

/// Slight, so that the box around a plate or a rod stays small.
Rotation tilt() {
  const Vec3d z = normalized(Vec3d{0.0731, -0.1129, 1}), x = normalized(cross(Vec3d{0.0947, 1, 0}, z));
  return {x.as<float>(), cross(z, x).as<float>(), z.as<float>()};
}

/// A mesh along the tilted axes, measured from a point that both meshes share.
struct Tilted {
  const Mesh& mesh;
  Vec3d origin;
  double scale;
  Box3d box;

  static Tilted of(Exec& exec, const Mesh& mesh, Vec3d shared) {
    const Surface& surface = derive<Surface>(exec, mesh);
    const Rotation turn = tilt();
    const Buffer<Vec3f> points = surface.points;
    const Box3f box = exec.reduce(points.size(), Box3f::empty(), Merge{},
                                  [=] ML_DEVICE(size_t i) { return Box3f::around(turn(points[i])); });
    const Vec3d offset = surface.frame.origin - shared;
    const Vec3d origin{dot(offset, turn.x.as<double>()), dot(offset, turn.y.as<double>()),
                       dot(offset, turn.z.as<double>())};
    const double scale = surface.frame.scale;
    return {
        mesh, origin, scale, {origin + box.low.as<double>() / scale, origin + box.high.as<double>() / scale}};
  }

  Lattice latticeIn(Exec& exec, Box3d bounds, size_t cells) const {
    return Lattice::grid(exec, Frame{origin, scale}, bounds, {cells, cells, cells}).turnedBy(tilt());
  }
};

struct Tally {
  uint64_t both, either;

  ML_SHARED Tally merged(Tally other) const { return {both + other.both, either + other.either}; }
};

Tally tallyAt(Exec& exec, const Tilted& a, const Tilted& b, size_t cells) {
  const Box3d bounds = a.box.merged(b.box);
  const Lattice latticeA = a.latticeIn(exec, bounds, cells), latticeB = b.latticeIn(exec, bounds, cells);
  const WindingMethod methodA = WindingMethod::choose(exec, a.mesh, cells * cells * cells);
  const WindingMethod methodB = WindingMethod::choose(exec, b.mesh, cells * cells * cells);
  const uint64_t mostCells = min<uint64_t>(min(methodA.mostQueries, methodB.mostQueries), 1 << 24);
  const ChunkRequest request{.items = cells * cells,
                             .bytesPerItem = 2 * cells * kWindingBytesPerCell,
                             .fixedBytes = 2 * sizeof(float),
                             .mostItems = mostCells / cells};
  Tally tally{0, 0};
  exec.forEachChunk("Comparing volumes", request, [&](Chunk rows) {
    const Buffer<float> inA = windingOnRows(exec, a.mesh, methodA, latticeA, rows);
    const Buffer<float> inB = windingOnRows(exec, b.mesh, methodB, latticeB, rows);
    tally = tally.merged(exec.reduce(inA.size(), Tally{0, 0}, Merge{}, [=] ML_DEVICE(size_t i) {
      return Tally{min(inA[i], inB[i]) > kInside, max(inA[i], inB[i]) > kInside};
    }));
  });
  return tally;
}

Tally tallyOf(Exec& exec, const Tilted& a, const Tilted& b) {
  Tally tally = tallyAt(exec, a, b, kResolutions[0]);
  if (tally.either < kEnoughCells) tally = tallyAt(exec, a, b, kResolutions[1]);
  if (tally.either < kEnoughCells && tally.either > 0) tally = tallyAt(exec, a, b, kResolutions[2]);
  return tally;
}

bool isSolid(Exec& exec, const Mesh& mesh) {
  return derive<Topology>(exec, mesh).balanced && derive<Totals>(exec, mesh).volume > 1e-15;
}

}  // namespace

std::optional<double> volumeIoU(Exec& exec, const Mesh& a, const Mesh& b) {
  if (liesInOnePlane(exec.job, a) && liesInOnePlane(exec.job, b)) return std::nullopt;
  const Vec3d shared = derive<Surface>(exec, a).frame.origin;
  const Tilted first = Tilted::of(exec, a, shared), second = Tilted::of(exec, b, shared);
  if (!first.box.overlaps(second.box)) {
    const bool encloses = tallyOf(exec, first, first).either > 0 || tallyOf(exec, second, second).either > 0;
    return encloses ? std::optional(0.0) : std::nullopt;
  }
  const Tally tally = tallyOf(exec, first, second);
  if (tally.either == 0) {
    if (isSolid(exec, a) || isSolid(exec, b))
      exec.job.warn("The meshes enclose too little of their box for the shared volume to be measured.");
    return std::nullopt;
  }
  if (tally.either < kTooFewCells)
    exec.job.warn("The meshes enclose so little of their box that the shared volume is only a rough figure.");
  return static_cast<double>(tally.both) / tally.either;
}

}  // namespace meshlens::ML_BACKEND
