// A *body* is a shell, or several whose rims were paired. Each is either covered, or thickened as a sheet.
#include "mesh/mend/close.hpp"

#include "exec/threads.hpp"
#include "mesh/bulk.hpp"
#include "mesh/findings/strays.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/mend/add_cover.hpp"
#include "mesh/mend/films.hpp"
#include "mesh/mend/repair.hpp"
#include "mesh/mend/rim_edges.hpp"
#include "mesh/mend/shells.hpp"
#include "mesh/mend/swallowing.hpp"
#include "mesh/mend/thicken.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Of the diagonal. Gaps this narrow are welded, since a cover would be too narrow for single precision, and
/// the move is a third of what counts as a surface staying in place.
constexpr double kNarrowestGap = 3e-5;
/// Covers with less than this share of a body's area are holes in it, whatever they do. It is about that of
/// the open end of a tube twice as long as it is wide.
constexpr double kWideOpening = 0.12;

struct Hole {
  Rim rim;
  Cover cover;
};

enum class Treatment : uint8_t { cover, coverAndTurn, thicken, drop };

/// In the Surface's frame.
struct Body {
  Box3d box = Box3d::empty();
  double area = 0, coverArea = 0;
  /// With its covers, about the middle of its box.
  double volume = 0;
  /// The areas from whose front and back a ray gets out.
  double frontSeen = 0, backSeen = 0;
  /// The length of its rims, and of their parts where the cover folds back to an edge like a knife's.
  double rim = 0, knifeEdge = 0;
  bool isBuried = true;
  Treatment treatment = Treatment::cover;

  bool isWideOpen() const { return coverArea > kWideOpening * area; }
};

std::vector<Hole> holesOf(Exec& exec, const Mesh& mesh, const Shells& shells, Fill fill) {
  const Buffer<Index> open = exec.upload(shells.openHalves);
  const Array<RimEdge> edges = rimEdgesOf(exec, mesh, open);
  std::vector<Vec3d> normals(shells.extents.size(), {0, 0, 0});
  std::vector<double> areas(shells.extents.size(), 0);
  for (Index sheet = 0; sheet < areas.size(); ++sheet) {
    normals[shells.shellOf[sheet]] += shells.extents[sheet].normal;
    areas[shells.shellOf[sheet]] += shells.extents[sheet].area;
  }
  std::vector<Rim> rims, flatOutlines;
  for (size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
    const Index shell = shells.at(edges[begin].half);
    while (end < edges.size() && shells.at(edges[end].half) == shell) ++end;
    for (Rim& rim : traceRims(exec.job, edges.slice(begin, end - begin)))
      (rim.shareOf(normals[shell], areas[shell]) > kFlatSheet ? flatOutlines : rims)
          .push_back(std::move(rim));
  }
  pairRims(exec.job, rims, flatOutlines);
  std::vector<Hole> holes;
  for (Rim& rim : rims) holes.push_back({std::move(rim)});
  for (Rim& rim : flatOutlines) holes.push_back({std::move(rim)});

  const Chords chords = chordsOf(exec, mesh, open), none;
  parallelBlocks(exec.job, holes.size(), holes.size() / 1024 + 1, [&](size_t begin, size_t end) {
    for (Hole& hole : std::span(holes).subspan(begin, end - begin)) {
      // An edge that is repeated does no harm but to leave more to part later.
      std::optional<Cover> cover;
      for (int attempt = 0; !cover && attempt < 2; ++attempt)
        cover = coverFor(exec.job, hole.rim, chords, fill, attempt);
      hole.cover = cover ? std::move(*cover) : *coverFor(exec.job, hole.rim, none, fill, 0);
    }
  });
  return holes;
}

void measureCover(const Hole& hole, Body& body) {
  const auto& [rim, cover] = hole;
  for (const Triangle t : cover.triangles) {
    const Vec3d normal = areaVector(cover.points[t.x], cover.points[t.y], cover.points[t.z]) / 2.0;
    body.coverArea += length(normal);
    body.volume += dot(cover.points[t.x] - body.box.centre(), normal) / 3;
    for (int k = 0; k < 3; ++k) {
      if (t[k] >= rim.size() || rim.next[t[k]] != t[nextCorner(k)]) continue;
      const RimEdge& edge = rim.edges[t[k]];
      body.rim += length(edge.end - edge.start);
      // Sharper than 45°. At a ragged rim the cover's own triangles lean every way, and its plane tells more.
      const double fold =
          min(dot(normalized(normal), edge.faceNormal()), dot(normalized(rim.normal), edge.faceNormal()));
      if (fold < -0.7) body.knifeEdge += length(edge.end - edge.start);
    }
  }
}

/// At the number of each one's first sheet.
std::vector<Body> measureBodies(Exec& exec, const Mesh& mesh, const Shells& shells,
                                std::span<const Hole> holes) {
  const Sheets& sheets = derive<Sheets>(exec, mesh);
  const Buffer<float> winding = derive<FaceWinding>(exec, mesh).values;
  const Buffer<uint8_t> deep = exec.filled<uint8_t>(sheets.size(), 1);
  exec.forEach(sheets.members.size(), [=] ML_DEVICE(size_t i) {
    // A face of a solid has a half, and a wall inside it one.
    const Index t = sheets.members[i];
    if (winding[t] < 0.7f) storeRelaxed(deep[sheets.groupOf[t]], 0);
  });
  const Array<uint8_t> isDeep = exec.download(deep);

  std::vector<Body> bodies(sheets.size());
  for (Index sheet = 0; sheet < sheets.size(); ++sheet) {
    Body& body = bodies[shells.shellOf[sheet]];
    body.box = body.box.merged(shells.extents[sheet].box);
  }
  for (Index sheet = 0; sheet < sheets.size(); ++sheet) {
    Body& body = bodies[shells.shellOf[sheet]];
    const Extent& extent = shells.extents[sheet];
    const auto [front, back] = shells.exposures[sheet];
    body.area += extent.area;
    body.volume += extent.volume + dot(extent.box.centre() - body.box.centre(), extent.normal) / 3;
    body.frontSeen += front * extent.area;
    body.backSeen += back * extent.area;
    body.isBuried &= isDeep[sheet] && front + back == 0;
  }
  for (const Hole& hole : holes) measureCover(hole, bodies[shells.at(hole.rim.edges[0].half)]);
  return bodies;
}

Treatment treatmentOf(const Body& body, double diagonal) {
  using enum Treatment;
  if (!body.isWideOpen()) return cover;
  const bool isHairline = body.area < kNarrowestGap * diagonal * body.box.diagonal() / 2;
  if (body.isBuried || isHairline) return drop;
  if (std::fabs(body.volume) < 3 * kNarrowestGap * diagonal * body.area) return thicken;
  // With no volume behind it, its cover would lie in front of it, as over a dish.
  if (body.volume < 0) return body.frontSeen + body.backSeen > 0 ? thicken : coverAndTurn;
  // A leaf or a banner. The same shape with its back against a solid is a boss on that solid.
  const bool isShallow = body.knifeEdge > body.rim / 2;
  return isShallow && body.backSeen > 0.02 * body.area ? thicken : cover;
}

/// Thickens the bodies whose covers would hide what is now in plain view, as a tablecloth's would the table.
void spareWhatShows(Exec& exec, const Mesh& mesh, const Shells& shells, std::span<const Hole> holes,
                    double thickness, std::vector<Body>& bodies) {
  std::vector<Triangle3f> covers;
  std::vector<Index> owners;
  for (const auto& [rim, cover] : holes) {
    const Index owner = shells.at(rim.edges[0].half);
    if (!bodies[owner].isWideOpen() || bodies[owner].treatment != Treatment::cover) continue;
    const auto at = [&](Index point) { return cover.points[point].template as<float>(); };
    for (const Triangle t : cover.triangles)
      covers.push_back({at(t.x), at(t.y), at(t.z)}), owners.push_back(owner);
  }
  const Lids lids{Array<Triangle3f>::adopt(std::move(covers)), Array<Index>::adopt(std::move(owners)),
                  Array<Index>(mesh.triangleCount())};
  for (Index t = 0; t < lids.bodyOf.size(); ++t)
    lids.bodyOf[t] = shells.sheetOf[t] == kNone ? kNone : shells.at(3 * t);
  for (const Index owner : swallowers(exec, mesh, lids, thickness))
    bodies[owner].treatment = Treatment::thicken;
}

void closeShells(Exec& exec, CloseOptions options, Closed& result) {
  const Mesh& mesh = *result.revision.mesh;
  const Surface& surface = derive<Surface>(exec, mesh);
  Shells shells = Shells::of(exec, mesh);
  const std::vector<Hole> holes = holesOf(exec, mesh, shells, options.fill);
  std::vector<Vec2<Index>> paired;
  for (const Hole& hole : holes) {
    for (const RimEdge& edge : std::span(hole.rim.edges).subspan(hole.rim.firstLoop))
      paired.push_back({hole.rim.edges[0].half, edge.half});
  }
  shells.join(paired);
  std::vector<Body> bodies = measureBodies(exec, mesh, shells, holes);
  // The box of a ground plane is far larger than the bulk's, and its coordinates are that much coarser.
  const double diagonal = localBulkOf(exec.job, mesh).diagonal(), whole = surface.box.diagonal();
  for (Body& body : bodies) body.treatment = treatmentOf(body, clamp(body.box.diagonal(), diagonal, whole));
  spareWhatShows(exec, mesh, shells, holes, surface.frame.toLocalLength(options.thickness), bodies);

  Editor editor = editorOf(exec, mesh);
  std::vector<Index> sheets;
  for (Index t = 0; t < mesh.triangleCount(); ++t) {
    if (shells.sheetOf[t] == kNone) continue;
    const Treatment treatment = bodies[shells.at(3 * t)].treatment;
    if (treatment == Treatment::coverAndTurn) editor.turnOver(t);
    if (treatment == Treatment::thicken) sheets.push_back(t);
    if (treatment == Treatment::drop) editor.drop(t);
  }
  for (const auto& [rim, cover] : holes) {
    const Treatment treatment = bodies[shells.at(rim.edges[0].half)].treatment;
    if (treatment == Treatment::thicken || treatment == Treatment::drop) continue;
    const Index first = editor.triangleCount();
    addCover(exec.job, mesh, surface.frame, rim, cover, editor);
    for (Index t = first; treatment == Treatment::coverAndTurn && t < editor.triangleCount(); ++t)
      editor.turnOver(t);
    ++result.holes;
  }
  thicken(exec, mesh, sheets, options.thickness, editor);
  result.thickenedSheets += std::ranges::count(bodies, Treatment::thicken, &Body::treatment);
  result.revision.apply(exec.job, editor);
  if (result.revision.mesh->faceCount() == 0)
    throw Error(ErrorKind::input, "has only faces as narrow as hairlines, so nothing would be left");
}

bool hasInwardSheet(Exec& exec, const Mesh& mesh) {
  if (derive<Topology>(exec, mesh).components == 1) return derive<Totals>(exec, mesh).volume < 0;
  const Buffer<Extent> extents = derive<Components>(exec, mesh).extents;
  return exec.countIf(extents.size(), [=] ML_DEVICE(size_t i) { return extents[i].volume < 0; }) > 0;
}

}  // namespace

Closed closed(Exec& exec, MeshRef mesh, CloseOptions options) {
  if (derive<Topology>(exec, *mesh).balanced && !hasStrays(exec, *mesh) && !hasFilms(exec, *mesh)) {
    Closed result{{mesh}, options.thickness};
    if (hasInwardSheet(exec, *mesh)) orientOutward(exec, result.revision);
    return result;
  }
  Repair repair(exec, mesh);
  if (dropStrays(exec, repair.revision) && repair.revision.mesh->faceCount() > 0) {
    // The thickness may be a share of a size that the strays gave it.
    options.thickness = min(options.thickness, 0.01 * boundsOf(exec.job, *repair.revision.mesh).diagonal());
  }
  repair.clean(kNarrowestGap * bulkOf(exec.job, *repair.revision.mesh).diagonal());
  Closed result{repair.revision, options.thickness};
  exec.job.progress("Closing", 0.5);
  if (!derive<Topology>(exec, *result.revision.mesh).balanced) closeShells(exec, options, result);
  result.thickenedSheets += thickenFilms(exec, result.revision, options.thickness);
  return result;
}

}  // namespace meshlens::ML_BACKEND
