#include "mesh/solid/start.hpp"

#include <utility>

#include "mesh/edit/editor_of.hpp"
#include "mesh/known_bounds.hpp"
#include "mesh/same_place.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens::ML_BACKEND {
namespace {

using Lineage = Revision::Lineage;

ML_SHARED bool areSame(Triangle a, Triangle b) {
  return a == b || a == Triangle{b.y, b.z, b.x} || a == Triangle{b.z, b.x, b.y};
}

/// Facing as its origin does.
ML_SHARED Triangle unturned(Triangle t, Index origin) {
  return origin & Successor::kTurned ? Triangle{t.x, t.z, t.y} : t;
}

/// For triangles that carry nothing, such as a scan's. It is all in parallel, which the editor is not.
Revision bareRevision(Exec& exec, const Start& start, const Soup& result, bool single) {
  const Buffer<Index> corners = result.triangles.as<Index>(),
                      numbers = exec.zeroed<Index>(result.points.size());
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t corner) { storeRelaxed(numbers[corners[corner]], 1); });
  const Buffer<Index> used =
      exec.select(numbers.size(), [=] ML_DEVICE(size_t point) { return numbers[point] != 0; });
  exec.forEach(used.size(), [=] ML_DEVICE(size_t i) { numbers[used[i]] = i; });
  Mesh mesh = *start.mesh;
  mesh.positions = {};
  if (single) {
    mesh.positions.single = exec.download(exec.tabulate<Vec3f>(
        used.size(), [=] ML_DEVICE(size_t i) { return result.points[used[i]].as<float>(); }));
  } else {
    mesh.positions.wide = exec.download(exec.gather(result.points, used));
  }

  // As two words, since what comes back from a GPU may have no gaps.
  static_assert(sizeof(Lineage) == sizeof(uint64_t));
  const Buffer<Triangle> whole = start.soup.triangles, triangles(result.size());
  const Buffer<uint64_t> lineage = exec.zeroed<uint64_t>(result.size());
  exec.forEach(result.size(), [=] ML_DEVICE(size_t t) {
    Lineage& from = reinterpret_cast<Lineage&>(lineage[t]);
    from.face = result.origin(t);
    from.flipped = result.origins[t] != from.face;
    from.cut = !areSame(unturned(result.triangles[t], result.origins[t]), whole[from.face]);
    // One that was cut and became whole again starts at its own first corner.
    const Triangle v = from.cut || from.flipped ? result.triangles[t] : whole[from.face];
    triangles[t] = {numbers[v.x], numbers[v.y], numbers[v.z]};
  });
  mesh.corners = exec.download(triangles.as<Index>());
  const Box3d bounds = exec.reduce(used.size(), Box3d::empty(), Merge{},
                                   [=] ML_DEVICE(size_t i) { return Box3d::around(result.points[used[i]]); });
  return {sharedWithBounds(std::move(mesh), bounds), exec.download(lineage).as<Lineage>()};
}

/// A soup on the host, and the triangles that it started with.
struct Outcome {
  Array<Vec3d> points;
  Array<Triangle> triangles, whole;
  Array<Index> origins, pointOf;
};

/// `broken` marks the faces that may not stay polygons.
Revision edited(const Job& job, const MeshRef& mesh, const Outcome& outcome,
                const std::vector<bool>& broken) {
  const size_t vertexCount = mesh->vertexCount();
  const Triangulation& cut = triangulationOf(job, *mesh);
  Editor editor({{}, outcome.points.slice(0, vertexCount)}, outcome.whole);
  for (size_t point = vertexCount; point < outcome.points.size(); ++point)
    editor.addPoint(outcome.points[point]);
  std::vector<Fate> fates(cut.size(), Fate::drop);
  for (Index t = 0; t < outcome.triangles.size(); ++t) {
    job.throwIfCancelled();
    const Index origin = outcome.origins[t] & ~Successor::kTurned;
    const Triangle corners = unturned(outcome.triangles[t], outcome.origins[t]);
    const bool turned = origin != outcome.origins[t];
    if (areSame(corners, outcome.whole[origin]) && !broken[cut.face(origin)])
      fates[origin] = turned ? Fate::flip : Fate::keep;
    else if (const Index piece = editor.addPiece(origin, corners); turned)
      editor.turnOver(piece);
  }
  for (Index t = 0; t < cut.size(); ++t) {
    if (fates[t] != Fate::keep) fates[t] == Fate::drop ? editor.drop(t) : editor.turnOver(t);
  }
  Revision revision{mesh};
  revision.widen();
  revision.apply(job, editor);

  Mesh placed = *revision.mesh;
  placed.positions.wide = Array<Vec3d>(placed.vertexCount());
  for (size_t vertex = 0; vertex < placed.vertexCount(); ++vertex) {
    placed.positions.wide[vertex] =
        vertex < vertexCount ? outcome.points[outcome.pointOf[vertex]] : revision.mesh->positions[vertex];
  }
  if (revision.lineage.empty()) {
    revision.lineage = Array<Lineage>(placed.faceCount());
    for (Index face = 0; face < placed.faceCount(); ++face) revision.lineage[face] = {face};
  }
  return {share(std::move(placed)), revision.lineage};
}

/// Marks the polygons that are no longer cut into the triangles that were proved, as may follow from rounding
/// or from turning over. Returns whether there are any.
bool markRecut(const Job& job, const Mesh& before, const Revision& revision, std::vector<bool>& broken) {
  const Mesh& after = *revision.mesh;
  const Triangulation &was = triangulationOf(job, before), &is = triangulationOf(job, after);
  const auto verticesOf = [](const Mesh& mesh, const Triangulation& cut, Index face) {
    std::vector<std::array<Index, 3>> all;
    for (Index t = mesh.faceStart(face) - 2 * face; t < mesh.faceStart(face + 1) - 2 * face - 2; ++t) {
      all.push_back({cut.vertices[t].x, cut.vertices[t].y, cut.vertices[t].z});
      std::ranges::sort(all.back());
    }
    std::ranges::sort(all);
    return all;
  };
  bool any = false;
  for (Index face = 0; face < after.faceCount(); ++face) {
    if (after.faceStart(face + 1) - after.faceStart(face) == 3) continue;
    const Index origin = revision.lineage[face].face;
    if (verticesOf(after, is, face) != verticesOf(before, was, origin)) any = broken[origin] = true;
  }
  return any;
}

}  // namespace

Start Start::of(Exec& exec, const MeshRef& mesh, Precision precision) {
  const Source& source = derive<Source>(exec, *mesh);
  const Buffer<Vec3d> points = exec.tabulate<Vec3d>(source.vertexCount(), [=] ML_DEVICE(size_t vertex) {
    return precision.rounded(source.position(vertex));
  });
  const Buffer<Index> pointOf = firstAtSamePlace(exec, source.wide.empty() ? source : Source{{}, points, {}});
  const bool welds =
      exec.countIf(pointOf.size(), [=] ML_DEVICE(size_t vertex) { return pointOf[vertex] != vertex; });
  return {
      mesh,
      {points, welds ? exec.gather(pointOf, source.triangles.as<Index>()).as<Triangle>() : source.triangles,
       exec.tabulate<Index>(source.triangles.size(), [] ML_DEVICE(size_t t) { return t; }),
       static_cast<Index>(points.size()), boundsOf(exec.job, *mesh)},
      pointOf};
}

Revision Start::revisedTo(Exec& exec, const Soup& result, bool single) const {
  if (mesh->attributes.empty() && mesh->faceStarts.empty() && mesh->faceParts.empty() &&
      mesh->faceMaterials.empty())
    return bareRevision(exec, *this, result, single);
  const Outcome outcome{exec.download(result.points), exec.download(result.triangles),
                        exec.download(soup.triangles), exec.download(result.origins), exec.download(pointOf)};
  std::vector<bool> broken(mesh->faceCount());
  Revision revision = edited(exec.job, mesh, outcome, broken);
  if (markRecut(exec.job, *mesh, revision, broken)) revision = edited(exec.job, mesh, outcome, broken);
  Mesh tidy = *resultOf(exec, revision);
  if (single) {
    const Array<Vec3d> wide = std::exchange(tidy.positions.wide, {});
    tidy.positions.single = Array<Vec3f>(wide.size());
    std::ranges::transform(wide, tidy.positions.single.begin(),
                           [](Vec3d point) { return point.as<float>(); });
  }
  return {share(std::move(tidy)), revision.lineage};
}

}  // namespace meshlens::ML_BACKEND
