#include "mesh/solid/solid.hpp"

#include "mesh/bulk.hpp"
#include "mesh/bvh.hpp"
#include "mesh/components.hpp"
#include "mesh/rebuild/rebuild.hpp"
#include "mesh/rounding/settle.hpp"
#include "mesh/rounding/twins.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Twice Rebuild's default, since the user did not ask to lose detail.
constexpr uint64_t kGridCells = 256;

/// Replaces the connected parts that have one of the given triangles, and counts them.
uint64_t rebuildParts(Exec& exec, Soup& whole, const Buffer<Index>& faulty, Precision precision) {
  const Soup soup = whole;
  const DisjointSets sets = DisjointSets::of(exec, soup.points.size());
  exec.forEach(2 * soup.size(), [=] ML_DEVICE(size_t i) {
    sets.unite(soup.triangles[i / 2].z, soup.triangles[i / 2][i % 2]);
  });
  const Buffer<uint8_t> isFaulty = exec.zeroed<uint8_t>(soup.points.size());
  exec.forEach(faulty.size(), [=] ML_DEVICE(size_t i) {
    storeRelaxed(isFaulty[sets.find(soup.triangles[faulty[i]].x)], 1);
  });
  const Excerpt parts = Excerpt::of(exec, soup, exec.select(soup.size(), [=] ML_DEVICE(size_t t) {
    return isFaulty[sets.find(soup.triangles[t].x)] != 0;
  }));

  // Each new triangle takes after the old one that is nearest.
  const MeshRef rebuilt = rebuiltOnGrid(exec, parts.mesh, kGridCells).mesh;
  const Source& grid = derive<Source>(exec, *rebuilt);
  const Bvh& bvh = derive<Bvh>(exec, *parts.mesh);
  const Frame frame = derive<Surface>(exec, *parts.mesh).frame;
  Buffer<Index> parents = exec.tabulate<Index>(grid.triangles.size(), [=] ML_DEVICE(size_t t) {
    return bvh.triangleOf[bvh.closestTo(frame.toLocal(grid.corners(t).centroid())).leaf];
  });
  Buffer<Index> order = exec.tabulate<Index>(parents.size(), [] ML_DEVICE(size_t t) { return t; });
  exec.sortPairs(parents, order);
  const Index first = parts.points.size();
  whole = replaced(
      exec, soup, parts,
      exec.tabulate<Successor>(order.size(),
                               [=] ML_DEVICE(size_t i) {
                                 return Successor{grid.triangles[order[i]] + Triangle{first, first, first},
                                                  parents[i]};
                               }),
      exec.tabulate<Vec3d>(grid.vertexCount(),
                           [=] ML_DEVICE(size_t i) { return precision.rounded(grid.position(i)); }));
  return exec.countIf(isFaulty.size(), [=] ML_DEVICE(size_t point) { return isFaulty[point] != 0; });
}

Soup withOwnDigits(Exec& exec, const Start& start, const Soup& solid) {
  constexpr int kAttempts = 4;
  const Source& source = derive<Source>(exec, *start.mesh);
  Soup restored = solid;
  const Buffer<Vec3d> points = restored.points =
      exec.tabulate<Vec3d>(solid.points.size(), [=] ML_DEVICE(size_t point) {
        return point < solid.firstNewPoint ? source.position(point) : solid.points[point];
      });
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Audit audit = Audit::of(exec, restored);
    const Buffer<Index> faulty = audit.faulty(exec);
    if (faulty.empty()) {
      const Precision wide = Precision::of(solid.bounds, solid.bounds, false);
      return boundaryOf(exec, restored, audit, {Rule::positive}, wide).size() == solid.size() ? restored
                                                                                              : solid;
    }
    const Buffer<uint8_t> reverts = exec.zeroed<uint8_t>(points.size());
    exec.forEach(3 * faulty.size(), [=] ML_DEVICE(size_t i) {
      storeRelaxed(reverts[solid.triangles[faulty[i / 3]][i % 3]], 1);
    });
    exec.forEach(points.size(), [=] ML_DEVICE(size_t point) {
      if (reverts[point]) points[point] = solid.points[point];
    });
  }
  return solid;
}

/// They do up to about thirty diagonals from zero, unless rounding a far corner, as of a huge cutter, would
/// move its faces where they pass the `bulk`.
bool floatsHold(const Job& job, const Mesh& mesh, Box3d bulk) {
  const Box3d own = bulkOf(job, mesh);
  const Precision single = Precision::of(boundsOf(job, mesh), own, true);
  if (single.bulkUnit >= 4e-6 * own.diagonal()) return false;
  const double unnoticed = 1e-4 * bulk.diagonal();
  return single.coarsestUnit < unnoticed ||
         std::ranges::all_of(
             mesh.corners,
             [&](Index vertex) {
               return length(single.rounded(mesh.positions[vertex]) - mesh.positions[vertex]) < unnoticed;
             });
}

}  // namespace

Precision precisionFor(const Job& job, const Mesh& mesh, Wanted wanted) {
  return precisionFor(job, mesh, bulkOf(job, mesh), wanted);
}

Precision precisionFor(const Job& job, const Mesh& mesh, Box3d bulk, Wanted wanted) {
  const Box3d bounds = boundsOf(job, mesh);
  const double largest = largestComponent(highest(absolute(bounds.low), absolute(bounds.high)));
  if (bounds.diagonal() == 0)
    throw Error(ErrorKind::input, "has no face with an area, so nothing would be left");
  // Products of four coordinates, and of their last digits, must be doubles.
  if (largest > 1e50 || largest < 1e-50)
    throw Error(ErrorKind::input,
                "has coordinates too large or too small to be cut exactly. Scale it first.");
  const Precision single = Precision::of(bounds, bulk, true);
  const bool inRange = largest < 1e37 && largest > 1e-30;
  if (wanted == Wanted::single && !inRange)
    throw Error(ErrorKind::input, "has coordinates that single precision cannot hold. Scale it first.");
  // A file that has only floats is written in them again.
  const bool floatsServe = inRange && (mesh.positions.wide.empty() || floatsHold(job, mesh, bulk));
  return wanted == Wanted::single || (wanted == Wanted::automatic && floatsServe)
             ? single
             : Precision::of(bounds, bulk, false);
}

bool isSound(Exec& exec, const Soup& soup, Precision precision) {
  if (!isBalanced(exec, soup)) return false;
  const Audit audit = Audit::of(exec, soup);
  if (!audit.crossings.empty() || !audit.faulty(exec).empty()) return false;
  return boundaryOf(exec, soup, audit, {Rule::positive}, precision).size() == soup.size();
}

Solid solidOf(Exec& exec, const Soup& soup, const Audit& audit, Rule rule, Precision precision, int rounds) {
  const std::optional<Soup> merged = withTwinsMerged(exec, soup, audit, precision);
  const Soup boundary =
      boundaryOf(exec, merged.value_or(soup), merged ? Audit::of(exec, *merged) : audit, rule, precision);
  Settled result = settled(exec, boundary, merged.value_or(soup).triangles, precision, rounds);
  uint64_t rebuiltParts = 0;
  // A rebuilt part may come to cross a sound one, which is then rebuilt with it.
  for (int attempt = 0; attempt < 2 && !result.faulty.empty(); ++attempt) {
    rebuiltParts += rebuildParts(exec, result.soup, result.faulty, precision);
    result = settled(exec, result.soup, {}, precision, max(rounds, 4));
  }
  if (!result.faulty.empty() || !isBalanced(exec, result.soup)) {
    throw Error(
        ErrorKind::input,
        "could not be made sound at this precision. Move it nearer to zero, or rebuild it on a grid.");
  }
  return {result.soup, rebuiltParts};
}

void warnOfRebuilding(Job& job, uint64_t parts) {
  if (parts == 0) return;
  job.warn(
      "Parts that could not be made sound exactly, and were rebuilt on a grid without their fine detail: " +
      formatCount(parts) + ".");
}

Revision revisedToSolid(Exec& exec, const Start& start, const Soup& solid, Precision precision,
                        Wanted wanted) {
  const bool keepsDigits =
      precision.single && wanted == Wanted::automatic && !start.mesh->positions.wide.empty();
  return start.revisedTo(exec, keepsDigits ? withOwnDigits(exec, start, solid) : solid,
                         precision.single && !keepsDigits);
}

}  // namespace meshlens::ML_BACKEND
