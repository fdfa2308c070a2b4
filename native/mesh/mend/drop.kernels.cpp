#include "mesh/bulk.hpp"
#include "mesh/distance/sight.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/sheets.hpp"
#include "mesh/findings/strays.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/steps.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// For a triangle that repeats no vertex: 1 or −1, and the same for the same way round.
ML_DEVICE int wayRound(Triangle v) { return (v.x < v.y) + (v.y < v.z) + (v.z < v.x) == 2 ? 1 : -1; }

/// Among open sheets a winding number may be high where there is no solid, so a wall must also be hidden.
ML_DEVICE bool isHidden(const Surface& surface, const Bvh& bvh, Index triangle) {
  constexpr int kRounds = 8;
  const Site middle{surface.corners(triangle).centroid(), triangle};
  bool hidden = true;
  for (int round = 0; hidden && round < kRounds; ++round) {
    forEachView(surface, bvh, middle, round, round % 2 ? 1 : -1, [&](const Ray&, Vec3f) {
      hidden = false;
      return false;
    });
  }
  return hidden;
}

/// Whether a look from outside already shows that no sheet is buried. It is taken only where the sheets are
/// so large that it costs far less than winding numbers at all their faces.
bool allSheetsShow(Exec& exec, const Mesh& mesh) {
  constexpr size_t kLargeSheet = 4096;
  const size_t count = derive<Sheets>(exec, mesh).size();
  if (mesh.triangleCount() / count < kLargeSheet) return false;
  const Buffer<Exposure> exposures = exposureOf(exec, mesh, exec.filled<uint8_t>(count, 1));
  return exec.countIf(count,
                      [=] ML_DEVICE(size_t i) { return exposures[i].front + exposures[i].back == 0; }) == 0;
}

}  // namespace

uint64_t dropGroups(Exec& exec, Revision& revision, const Partition& groups, const Buffer<uint8_t>& dropped) {
  const Buffer<Index> groupOf = groups.groupOf;
  editTriangles(exec, revision, Fate::drop,
                [=] ML_DEVICE(size_t t) { return groupOf[t] != kNone && dropped[groupOf[t]]; });
  return exec.countIf(dropped.size(), [=] ML_DEVICE(size_t group) { return dropped[group] != 0; });
}

uint64_t dropStrays(Exec& exec, Revision& revision) {
  const Buffer<Index> corners = derive<Strays>(exec, *revision.mesh).corners;
  if (corners.empty()) return 0;
  const Surface& surface = derive<Surface>(exec, *revision.mesh);
  const Buffer<Triangle> triangles = surface.triangles;
  const Buffer<uint8_t> isStray = exec.zeroed<uint8_t>(surface.points.size());
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t i) { isStray[vertexAt(triangles, corners[i])] = 1; });
  editTriangles(exec, revision, Fate::drop, [=] ML_DEVICE(size_t t) {
    return isStray[triangles[t].x] || isStray[triangles[t].y] || isStray[triangles[t].z];
  });
  exec.job.warn("Stray vertices, far from all the rest, that were dropped with their faces: " +
                formatCount(corners.size()) + ".");
  return corners.size();
}

uint64_t dropDegenerate(Exec& exec, Revision& revision) {
  const Mesh& mesh = *revision.mesh;
  const Buffer<uint8_t> degenerate = derive<Redundancy>(exec, mesh).degenerate;
  return editTriangles(exec, revision, Fate::drop, [=] ML_DEVICE(size_t t) { return degenerate[t] != 0; });
}

// One copy stays, of those that face as most do. Copies that cancel inside a solid are the wall between two
// that touch, and all go.
uint64_t dropDuplicates(Exec& exec, Revision& revision) {
  const Mesh& mesh = *revision.mesh;
  const Redundancy& redundancy = derive<Redundancy>(exec, mesh);
  const Buffer<Index> original = redundancy.original;
  const size_t count = original.size();
  if (exec.countIf(count, [=] ML_DEVICE(size_t t) { return original[t] != t; }) == 0) return 0;

  const Buffer<Triangle> triangles = derive<Surface>(exec, mesh).triangles;
  const Buffer<int> surplus = exec.zeroed<int>(count);
  exec.forEach(count, [=] ML_DEVICE(size_t t) { fetchAdd(surplus[original[t]], wayRound(triangles[t])); });
  const Buffer<float> winding = derive<FaceWinding>(exec, mesh).values;
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<Index> survivor = exec.filled(count, kNone);
  exec.forEach(count, [=] ML_DEVICE(size_t t) {
    const int most = surplus[original[t]];
    const bool isWall =
        most == 0 && std::fabs(winding[original[t]]) > 0.75f && isHidden(surface, bvh, original[t]);
    if (most == 0 ? !isWall : most * wayRound(triangles[t]) > 0) fetchMin(survivor[original[t]], t);
  });
  return editTriangles(exec, revision, Fate::drop,
                       [=] ML_DEVICE(size_t t) { return survivor[original[t]] != t; });
}

uint64_t dropBuried(Exec& exec, Revision& revision) {
  const Mesh& mesh = *revision.mesh;
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  if (sheets.size() < 2 || allSheetsShow(exec, mesh)) return 0;
  const Surface& surface = derive<Surface>(exec, mesh);
  const FaceWinding& winding = derive<FaceWinding>(exec, mesh);
  const Buffer<Index> partner = derive<Intersections>(exec, mesh).partner;
  const Buffer<uint8_t> deep = exec.filled<uint8_t>(sheets.size(), 1);
  exec.forEach(sheets.members.size(), [=] ML_DEVICE(size_t i) {
    const Index t = sheets.members[i], sheet = sheets.groupOf[t];
    // A wall inside a solid has about 1, as have the two faces where solids meet back to back. So do two
    // outer faces that lie on each other, but those look the same way.
    const bool isClear =
        partner[t] == kNone || dot(normalized(surface.corners(t).areaVector()),
                                   normalized(surface.corners(partner[t]).areaVector())) < -0.99f;
    const bool isWall = sheets.open[sheet] && isClear && winding.values[t] > 0.9f;
    if (!winding.isBuried(t) && !isWall && !std::isnan(winding.values[t])) storeRelaxed(deep[sheet], 0);
  });
  // Those are numbers at centroids, and a corner may still stick out.
  const Buffer<Exposure> exposures = exposureOf(exec, mesh, deep);
  const Buffer<uint8_t> buried = exec.tabulate<uint8_t>(sheets.size(), [=] ML_DEVICE(size_t sheet) {
    return deep[sheet] && exposures[sheet].front + exposures[sheet].back == 0;
  });
  exec.forEach(partner.size(), [=] ML_DEVICE(size_t t) {
    if (partner[t] != kNone && !deep[sheets.groupOf[partner[t]]]) storeRelaxed(buried[sheets.groupOf[t]], 0);
  });
  return dropGroups(exec, revision, sheets, buried);
}

uint64_t dropDebris(Exec& exec, Revision& revision, double share) {
  const Mesh& mesh = *revision.mesh;
  if (derive<Topology>(exec, mesh).components < 2) return 0;
  const Components& components = derive<Components>(exec, mesh);
  const double limit = share * localBulkOf(exec.job, mesh).diagonal();
  // Nobody models debris with care: what has this many triangles is meant, however wide the scene around it.
  const size_t triangles = mesh.triangleCount(), detailed = max<size_t>(100, triangles / 20);
  const Buffer<uint8_t> small = exec.tabulate<uint8_t>(components.size(), [=] ML_DEVICE(size_t i) {
    const Extent& extent = components.extents[i];
    const bool isCavity = !extent.open && extent.volume < 0;
    const bool isSplinter = extent.open && extent.area < limit * limit / 8;
    const bool isTiny = extent.box.diagonal() < limit && !isCavity;
    return components[i].size() < detailed && (isSplinter || isTiny);
  });
  const double area = exec.reduce(small.size(), 0.0, Sum{}, [=] ML_DEVICE(size_t i) {
    return small[i] ? components.extents[i].area : 0;
  });
  const uint64_t inSmall = exec.reduce(small.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t i) {
    return small[i] ? components[i].size() : 0;
  });
  // Where most of the mesh is small pieces, such as grains or leaves, they are meant.
  if (area > 0.5 * derive<Totals>(exec, mesh).area || inSmall > max(detailed, triangles / 2)) return 0;
  return dropGroups(exec, revision, components, small);
}

}  // namespace meshlens::ML_BACKEND
