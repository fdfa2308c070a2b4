#include "mesh/solid/carve.hpp"

#include "mesh/bulk.hpp"
#include "mesh/bvh.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/findings/strays.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/close.hpp"
#include "mesh/mend/repair.hpp"
#include "mesh/separate_solids.hpp"
#include "mesh/solid/joined.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// As Make solid has them unless told otherwise: its rounds of mending what rounding broke, and the share of
/// the diagonal to which it thickens a double-sided sheet.
constexpr int kRounds = 12;
constexpr double kFilm = 0.005;

Revision solidRevision(Exec& exec, const MeshRef& mesh, Rule rule, Precision precision) {
  const Start start = Start::of(exec, mesh, precision);
  auto [soup, rebuiltParts] =
      solidOf(exec, start.soup, Audit::of(exec, start.soup), rule, precision, kRounds);
  if (soup.size() == 0) return {share({})};
  warnOfRebuilding(exec.job, rebuiltParts);
  return revisedToSolid(exec, start, soup, precision, Wanted::automatic);
}

/// With the solid's kind of numbers and its attributes, so that joining them loses nothing. Colours and
/// texture coordinates are left to `joined`.
Mesh dressedLike(const Mesh& solid, Mesh tool) {
  if (solid.positions.wide.empty() && !tool.positions.wide.empty()) {
    const Array<Vec3f> single(tool.vertexCount());
    std::ranges::transform(tool.positions.wide, single.begin(),
                           [](Vec3d point) { return point.as<float>(); });
    tool.positions = {single, {}};
  }
  for (Attribute attribute : solid.attributes) {
    if (attribute.name == "color" || attribute.name == "uv") continue;
    const bool isNormal = attribute.name == "normal" && attribute.width == 3;
    if (isNormal) attribute.domain = Domain::face;
    attribute.values = Array<float>(tool.count(attribute.domain) * attribute.width, 0);
    if (!attribute.exact.empty()) attribute.exact = Array<double>(isNormal ? 0 : attribute.values.size(), 0);
    for (size_t face = 0; isNormal && face < tool.faceCount(); ++face) {
      const auto corner = [&](int k) { return tool.positions[tool.corners[3 * face + k]]; };
      attribute.values.as<Vec3f>()[face] =
          normalized(areaVector(corner(0), corner(1), corner(2))).as<float>();
    }
    tool.attributes.push_back(attribute);
  }
  return tool;
}

/// Gives some triangles of `result` the part and material of the nearest face of `solid`. A material with a
/// texture is not taken, since they have no place in it.
void takeAfterNearest(Exec& exec, const Mesh& solid, const std::vector<Index>& faces, Mesh& result) {
  result.parts = solid.parts;
  const Frame frame = derive<Surface>(exec, solid).frame;
  const Bvh& bvh = derive<Bvh>(exec, solid);
  const Array<Vec3f> middles(faces.size());
  for (size_t i = 0; i < faces.size(); ++i) {
    const auto corner = [&](int k) {
      return result.positions[result.corners[result.faceStart(faces[i]) + k]];
    };
    middles[i] = frame.toLocal((corner(0) + corner(1) + corner(2)) / 3.0);
  }
  const Buffer<Vec3f> queries = exec.upload(middles);
  const Array<Index> nearest = exec.download(exec.tabulate<Index>(
      faces.size(), [=] ML_DEVICE(size_t i) { return bvh.triangleOf[bvh.closestTo(queries[i]).leaf]; }));
  const Triangulation& cut = triangulationOf(exec.job, solid);
  for (size_t i = 0; i < faces.size(); ++i) {
    const Index face = cut.face(nearest[i]);
    if (!solid.faceParts.empty()) result.faceParts[faces[i]] = solid.faceParts[face];
    const Index material = solid.faceMaterials.empty() ? kNone : solid.faceMaterials[face];
    if (material != kNone && solid.materials[material].colorTexture == kNone)
      result.faceMaterials[faces[i]] = material;
  }
}

MeshRef closedFlat(Exec& exec, const MeshRef& mesh) {
  return resultOf(exec,
                  closed(exec, mesh, {Fill::flat, kFilm * bulkOf(exec.job, *mesh).diagonal()}).revision);
}

/// Without stray vertices too. Real holes stay open.
MeshRef withoutCracks(Exec& exec, const MeshRef& mesh) {
  // Without an open edge, all that can need closing is left by doubled or turned faces.
  if (derive<Topology>(exec, *mesh).boundaryEdges.empty()) return closedFlat(exec, mesh);
  Repair repair(exec, mesh);
  repair.clean();
  const MeshRef shut = resultOf(exec, repair.revision);
  return derive<Topology>(exec, *shut).balanced && hasStrays(exec, *shut) ? closedFlat(exec, shut) : shut;
}

}  // namespace

MeshRef soundInput(Exec& exec, const MeshRef& mesh, const std::string& purpose) {
  requireFaces(*mesh, purpose);
  exec.job.progress("Checking the solid", 0);
  const MeshRef whole = asOneSurface(mesh);
  const Precision precision = precisionFor(exec.job, *whole, Wanted::wide);
  if (isSound(exec, Start::of(exec, whole, precision).soup, precision) && !hasStrays(exec, *whole))
    return mesh;

  const MeshRef shut = withoutCracks(exec, whole);
  const std::string wayOut = ", so it has no inside to " + purpose + ". Make it solid first (solidify).";
  if (!derive<Topology>(exec, *shut).balanced) throw Error(ErrorKind::input, "is open" + wayOut);
  const MeshRef solid = enclosedBy(exec, shut, Rule::either).mesh;
  if (solid->faceCount() == 0) throw Error(ErrorKind::input, "encloses nothing" + wayOut);
  exec.job.warn("It was not one sound solid, so it was mended first, and any parts that touch were joined.");
  return solid;
}

Shaped enclosedBy(Exec& exec, const MeshRef& mesh, Rule::Kind inside) {
  const Precision precision = precisionFor(exec.job, *mesh, Wanted::automatic);
  return {solidRevision(exec, mesh, {inside}, precision).mesh, precision.single};
}

Shaped carved(Exec& exec, const MeshRef& solid, const Mesh& tool, Rule::Kind kept) {
  const Precision precision = precisionFor(exec.job, *solid, Wanted::automatic);
  const MeshRef both = joined(exec.job, *asOneSurface(solid), dressedLike(*solid, tool));
  const Revision revision =
      solidRevision(exec, both, {kept, static_cast<Index>(solid->triangleCount())}, precision);
  if (revision.mesh->faceCount() == 0) return {revision.mesh, precision.single};

  std::vector<Index> toolFaces;
  for (Index face = 0; face < revision.lineage.size(); ++face) {
    if (revision.lineage[face].face >= solid->faceCount()) toolFaces.push_back(face);
  }
  if (solid->faceParts.empty() && solid->faceMaterials.empty())
    return {revision.mesh, precision.single, toolFaces};
  Mesh result = *revision.mesh;
  takeAfterNearest(exec, *solid, toolFaces, result);
  result.partSolids = solid->partSolids;
  return {share(std::move(result)), precision.single, toolFaces};
}

double volumeOf(Exec& exec, const Mesh& solid) {
  const double unit = derive<Surface>(exec, solid).frame.toWorldLength(1);
  return derive<Totals>(exec, solid).volume * unit * unit * unit;
}

}  // namespace meshlens::ML_BACKEND
