#include <cstdio>
#include <optional>

#include "mesh/bulk.hpp"
#include "mesh/distance/deviation.hpp"
#include "mesh/edit/changes.hpp"
#include "mesh/edit/editor_of.hpp"
#include "mesh/findings/strays.hpp"
#include "mesh/mend/close.hpp"
#include "mesh/separate_solids.hpp"
#include "mesh/solid/joined.hpp"
#include "mesh/solid/solid.hpp"

namespace meshlens::ML_BACKEND {
namespace {

using Lineage = Revision::Lineage;

struct Request {
  Wanted wanted;
  CloseOptions closing;
  int rounds;

  explicit Request(const Value& params)
      : wanted(params["precision"].choice<Wanted>({"auto", "single", "double"})),
        closing{fillNamed(params["fill"]), params["thickness"].number()},
        rounds(params["rounds"].count()) {}
};

Closed closedAndTidy(Exec& exec, const MeshRef& mesh, const Request& request) {
  Closed result = closed(exec, mesh, request.closing);
  result.revision.mesh = resultOf(exec, result.revision);
  if (!isBalanced(exec, Start::of(exec, result.revision.mesh, {false}).soup))
    throw Error(ErrorKind::input, "has holes that could not be closed. Rebuild it on a grid instead.");
  return result;
}

/// `later` started from the mesh of `earlier`.
Revision composed(const Revision& earlier, const Revision& later) {
  for (size_t face = 0; face < later.lineage.size() && !earlier.lineage.empty(); ++face) {
    const Lineage last = later.lineage[face], first = earlier.lineage[last.face];
    later.lineage[face] = {first.face, first.flipped != last.flipped, first.cut || last.cut};
  }
  return later;
}

struct Made {
  /// Of the original.
  Revision revision;
  bool single;
  uint64_t rebuiltParts = 0, thickenedSheets = 0;
  /// That those were given.
  std::optional<double> thickness;
};

/// `source` is the revision whose mesh is the start's.
Made made(Exec& exec, const Revision& source, const Start& start, const Audit& audit, Rule rule,
          Precision precision, const Request& request) {
  auto [soup, rebuiltParts] = solidOf(exec, start.soup, audit, rule, precision, request.rounds);
  if (soup.size() == 0) {
    throw Error(ErrorKind::input,
                rule.kind == Rule::both        ? "does not overlap the other mesh, so nothing would be left"
                : rule.kind == Rule::firstOnly ? "lies within the other mesh, so nothing would be left"
                                               : "encloses nothing. Give its sheets a greater thickness.");
  }
  return {composed(source, revisedToSolid(exec, start, soup, precision, request.wanted)), precision.single,
          rebuiltParts};
}

Value answer(Job& job, const Mesh& original, const Made& solid, const Request& request) {
  const Mesh& mesh = *solid.revision.mesh;
  const Changes changes = Changes::of(job, original, solid.revision);
  if (solid.thickenedSheets > 0) {
    job.warn(
        "Open surfaces that were given a thickness, since a cover would enclose nothing or hide what "
        "shows: " +
        formatCount(solid.thickenedSheets) + ". To have them covered instead, repair the mesh first.");
  }
  warnOfRebuilding(job, solid.rebuiltParts);
  return record({{"mesh", solid.revision.mesh},
                 {"changed", !solid.revision.lineage.empty()},
                 {"precision", solid.single ? "single" : "double"},
                 {"rebuiltParts", solid.rebuiltParts},
                 {"thickenedSheets", solid.thickenedSheets},
                 {"thickness", solid.thickness.value_or(request.closing.thickness)},
                 {"counts", record({{"cut", changes.cut.size()},
                                    {"added", changes.added.size()},
                                    {"flipped", changes.flipped.size()},
                                    {"removed", changes.removed.size()}})},
                 {"preview", record({{"cut", highlightOf(job, mesh, changes.cut)},
                                     {"added", highlightOf(job, mesh, changes.added)},
                                     {"removed", highlightOf(job, original, changes.removed)}})}});
}

/// The mesh itself where it is sound, without any unused vertices, and rounded if single precision was asked
/// for.
std::optional<Made> asItIs(Exec& exec, const MeshRef& mesh, Wanted wanted) {
  const Precision precision = precisionFor(exec.job, *mesh, wanted);
  const Precision asked = wanted == Wanted::single ? precision : precisionFor(exec.job, *mesh, Wanted::wide);
  const Start start = Start::of(exec, mesh, asked);
  if (!isSound(exec, start.soup, asked) || hasStrays(exec, *mesh)) return std::nullopt;
  const Source& source = derive<Source>(exec, *mesh);
  const bool allFloats = 0 == exec.countIf(source.wide.size(), [=] ML_DEVICE(size_t vertex) {
    return Precision{true}.rounded(source.wide[vertex]) != source.wide[vertex];
  });
  const bool single = asked.single || allFloats ||
                      (precision.single && isSound(exec, Start::of(exec, mesh, precision).soup, precision));
  const Buffer<Index> weldedVertex = derive<Surface>(exec, *mesh).weldedVertex;
  const bool hasUnused = exec.countIf(weldedVertex.size(),
                                      [=] ML_DEVICE(size_t vertex) { return weldedVertex[vertex] == kNone; });
  if (!hasUnused && (allFloats || !asked.single)) return Made{{mesh}, single};
  const Revision revision = start.revisedTo(exec, start.soup, asked.single || allFloats);
  return Made{hasUnused ? revision : Revision{revision.mesh}, single};
}

Value solidify(Exec& exec, const Value& params) {
  const MeshRef original = asOneSurface(params["mesh"].mesh());
  requireFaces(*original, "make solid");
  const Request request(params);
  std::optional<Made> solid = asItIs(exec, original, request.wanted);
  Deviation deviation{};
  if (!solid) {
    const Closed source = closedAndTidy(exec, original, request);
    const Precision precision = precisionFor(exec.job, *source.revision.mesh, request.wanted);
    const Start start = Start::of(exec, source.revision.mesh, precision);
    solid =
        made(exec, source.revision, start, Audit::of(exec, start.soup), {Rule::either}, precision, request);
    solid->thickenedSheets = source.thickenedSheets;
    solid->thickness = source.thickness;
    deviation = deviationOf(exec, *original, *solid->revision.mesh);
    warnOfDeviation(exec.job, deviation);
  }
  if (params.has("maxDeviation") && deviation.max > params["maxDeviation"].number()) {
    char message[160];
    std::snprintf(message, sizeof message,
                  "its outer surface would move by %.3g, and the largest deviation allowed is %.3g",
                  deviation.max, params["maxDeviation"].number());
    throw Error(ErrorKind::input, message);
  }
  Value result = answer(exec.job, *original, *solid, request);
  result.set("deviation", deviation.toValue());
  return result;
}

/// Of the two operands side by side, where `faceCount` is that of the first one's original.
Revision joinedRevisions(Job& job, const Revision& first, const Revision& second, Index faceCount) {
  Revision all{joined(job, *first.mesh, *second.mesh)};
  all.lineage = Array<Lineage>(all.mesh->faceCount());
  for (Index face = 0; face < all.lineage.size(); ++face) {
    const bool isFirst = face < first.mesh->faceCount();
    Lineage& from = all.lineage[face] =
        isFirst ? first.lineageOf(face) : second.lineageOf(face - first.mesh->faceCount());
    if (!isFirst && from.face != kNone) from.face += faceCount;
  }
  return all;
}

/// Whether each operand is closed, and meets only the other. It then needs no mending, which would take far
/// longer than the boolean.
std::optional<Audit> auditOfCleanOperands(Exec& exec, const Soup& soup, Index firstOfSecond) {
  Soup first = soup, second = soup;
  first.triangles = soup.triangles.slice(0, firstOfSecond);
  second.triangles = soup.triangles.slice(firstOfSecond, soup.size() - firstOfSecond);
  if (!isBalanced(exec, first) || !isBalanced(exec, second)) return std::nullopt;
  const Audit audit = Audit::of(exec, soup);
  return audit.meetsOnlyAcross(exec, firstOfSecond) ? std::optional(audit) : std::nullopt;
}

MeshRef otherInFirstsUnit(Job& job, const Value& params) {
  const MeshRef other = asOneSurface(params["other"].mesh());
  const std::string unit =
      other->unit.empty() && params.has("assumeUnit") ? params["assumeUnit"].text() : other->unit;
  const double scale = params["scales"].has(unit) ? params["scales"][unit].number() : 1;
  const bool firstHasUnit = !params["mesh"].mesh()->unit.empty() || params.has("assumeUnit");
  if (firstHasUnit == unit.empty())
    job.warn("Only one of the meshes has a unit, so neither was converted. Assume a unit for the other.");
  if (scale == 1) return other;
  job.warn("The second mesh was converted from its unit (" + unit + ") to that of the first.");
  Mesh scaled = *other;
  scaled.positions = {{}, Array<Vec3d>(other->vertexCount())};
  for (size_t vertex = 0; vertex < other->vertexCount(); ++vertex)
    scaled.positions.wide[vertex] = other->positions[vertex] * scale;
  return share(std::move(scaled));
}

/// A cutter that stands for a half-space can have as many corners as the part, and is then no outlier.
Box3d bulkOfOperands(const Job& job, const Mesh& first, const Mesh& second, const Mesh& both) {
  const Box3d whole = bulkOf(job, both);
  const Box3d smaller = std::ranges::min({bulkOf(job, first), bulkOf(job, second)}, {}, &Box3d::diagonal);
  return smaller.diagonal() > 0 && kOutlierGap * smaller.diagonal() < whole.diagonal() ? smaller : whole;
}

Value boolean(Exec& exec, const Value& params) {
  const MeshRef first = asOneSurface(params["mesh"].mesh()), second = otherInFirstsUnit(exec.job, params);
  requireFaces(*first, "combine");
  if (second->faceCount() == 0)
    throw Error(ErrorKind::input, "cannot be combined with a point cloud, which has no faces");
  const Request request(params);
  Rule rule{params["kind"].choice<Rule::Kind>({"union", "difference", "intersection"}),
            static_cast<Index>(first->triangleCount())};
  const MeshRef original = joined(exec.job, *first, *second);
  const Precision precision =
      precisionFor(exec.job, *original, bulkOfOperands(exec.job, *first, *second, *original), request.wanted);

  Revision source{original};
  Start start = Start::of(exec, original, precision);
  std::optional<Audit> audit = auditOfCleanOperands(exec, start.soup, rule.firstOfSecond);
  uint64_t thickenedSheets = 0;
  std::optional<double> thickness;
  if (!audit) {
    const Closed a = closedAndTidy(exec, first, request), b = closedAndTidy(exec, second, request);
    thickenedSheets = a.thickenedSheets + b.thickenedSheets;
    thickness = (a.thickenedSheets > 0 ? a : b).thickness;
    // What joining leaves out has been said.
    const std::vector<std::string> said = exec.job.warnings;
    source = joinedRevisions(exec.job, a.revision, b.revision, first->faceCount());
    exec.job.warnings = said;
    rule.firstOfSecond = a.revision.mesh->triangleCount();
    start = Start::of(exec, source.mesh, precision);
    audit = Audit::of(exec, start.soup);
  }
  Made solid = made(exec, source, start, *audit, rule, precision, request);
  solid.thickenedSheets = thickenedSheets;
  solid.thickness = thickness;
  return answer(exec.job, *original, solid, request);
}

const Operation solidifyOperation("solidify", solidify), booleanOperation("boolean", boolean);

}  // namespace
}  // namespace meshlens::ML_BACKEND
