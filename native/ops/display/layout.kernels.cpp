// Lays a mesh out for drawing.
#include <numeric>

#include "core/bits.hpp"
#include "mesh/fans.hpp"
#include "ops/display/layout_of.hpp"
#include "ops/display/stand_in.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The triangles to draw: all of the welded surface, or some that makeStandIn chose.
struct Drawn {
  Buffer<Vec3f> points;
  Buffer<Triangle> triangles;
  Groups cornersAt;
  Edges edges;
  /// For those: the file's vertex for each point, and the Triangulation's index for each triangle.
  Array<Index> fileVertices, sourceTriangles;
  bool standIn;

  Index sourceTriangle(size_t triangle) const {
    return sourceTriangles.empty() ? triangle : sourceTriangles[triangle];
  }
  Index sourceCorner(size_t corner) const { return 3 * sourceTriangle(corner / 3) + corner % 3; }
};

Drawn trianglesToDraw(Exec& exec, const Mesh& mesh, uint64_t budget, const std::optional<Focus>& focus) {
  if (!focus && mesh.triangleCount() <= budget) {
    const Surface& surface = derive<Surface>(exec, mesh);
    return {surface.points,
            surface.triangles,
            derive<VertexCorners>(exec, mesh),
            derive<Edges>(exec, mesh),
            {},
            {},
            false};
  }
  const auto [points, fileVertices, triangles, sourceTriangles, thinned] =
      makeStandIn(exec, mesh, budget, focus);
  if (triangles.empty()) return {.standIn = thinned};
  return {points,
          triangles,
          VertexCorners::of(exec, triangles, points.size()),
          Edges::of(exec, triangles, points.size()),
          exec.download(fileVertices),
          exec.download(sourceTriangles),
          thinned};
}

/// For each corner, a hash of whatever a display vertex carries. Empty when that is nothing.
Array<uint64_t> attributeHashes(const Job& job, const Mesh& mesh, const Triangulation& cut,
                                const Drawn& drawn) {
  std::vector<const Attribute*> carried;
  for (const Attribute& attribute : mesh.attributes) {
    const bool seen = attribute.name == "color" || attribute.name == "uv";
    if (drawn.standIn ? seen && followsCorner(attribute) : seen || attribute.domain != Domain::face)
      carried.push_back(&attribute);
  }
  return tabulateOnHost<uint64_t>(job, carried.empty() ? 0 : 3 * drawn.triangles.size(), [&](size_t corner) {
    uint64_t hash = 0;
    for (const Attribute* attribute : carried) {
      const float* values = valuesAt(*attribute, cut, drawn.sourceCorner(corner));
      for (int k = 0; k < attribute->width; ++k) hash = mix(hash + 1) ^ bitCast<uint32_t>(values[k]);
    }
    return hash;
  });
}

Array<Index> drawingOrder(const Mesh& mesh, const Triangulation& cut, const Drawn& drawn) {
  const Array<Index> order(drawn.triangles.size());
  std::iota(order.begin(), order.end(), 0);
  const auto group = [&](Index triangle) {
    const Index face = cut.face(drawn.sourceTriangle(triangle));
    return std::pair(mesh.faceMaterials.empty() ? 0 : mesh.faceMaterials[face],
                     mesh.faceParts.empty() ? 0 : mesh.faceParts[face]);
  };
  if (!std::ranges::is_sorted(order, {}, group)) std::ranges::stable_sort(order, {}, group);
  return order;
}

/// Each run of a fan's corners with equal attributes is one display vertex, named by its first corner.
struct Runs {
  Buffer<Index> leaders;
  /// Set at leaders.
  Buffer<Vec3f> normals;

  /// The corners of a triangle that repeats a vertex are in no fan, and stand alone.
  ML_DEVICE Index leaderOf(size_t corner) const {
    return leaders[corner] == kNone ? corner : leaders[corner];
  }
};

Runs findRuns(Exec& exec, const Drawn& drawn, const Buffer<uint64_t>& hashes) {
  const Buffer<Triangle> triangles = drawn.triangles;
  const Groups cornersAt = drawn.cornersAt;
  const Fans fans = Fans::of(exec, drawn.points, triangles, drawn.edges);
  const Runs runs{exec.filled<Index>(3 * triangles.size(), kNone),
                  exec.filled<Vec3f>(3 * triangles.size(), {0, 0, 0})};
  exec.forEach(cornersAt.size(), [=] ML_DEVICE(size_t point) {
    for (const Index seed : cornersAt[point]) {
      if (runs.leaders[seed] != kNone) continue;
      Index leader = fans.start(seed);
      Vec3f sum{0, 0, 0};
      fans.walk(leader, [&](Index corner) { sum += fans.weightedNormal(corner); });
      fans.walk(leader, [&](Index corner) {
        if (!hashes.empty() && hashes[corner] != hashes[leader]) leader = corner;
        runs.leaders[corner] = leader;
        if (corner == leader) runs.normals[corner] = normalized(sum);
      });
    }
  });
  return runs;
}

DisplayLayout surfaceLayout(Exec& exec, const Mesh& mesh, uint64_t budget,
                            const std::optional<Focus>& focus) {
  const Job& job = exec.job;
  const Triangulation& cut = triangulationOf(job, mesh);
  const Drawn drawn = trianglesToDraw(exec, mesh, budget, focus);
  if (drawn.triangles.empty()) return {.standIn = drawn.standIn};
  const Runs runs = findRuns(exec, drawn, exec.upload(attributeHashes(job, mesh, cut, drawn)));
  const Buffer<Index> kept = exec.select(
      runs.leaders.size(), [=] ML_DEVICE(size_t corner) { return runs.leaderOf(corner) == corner; });
  const Buffer<Index> numbers(runs.leaders.size());
  exec.forEach(kept.size(), [=] ML_DEVICE(size_t vertex) { numbers[kept[vertex]] = vertex; });
  const Array<Index> order = drawingOrder(mesh, cut, drawn);
  const Buffer<Index> uploadedOrder = exec.upload(order);

  DisplayLayout layout;
  layout.standIn = drawn.standIn;
  layout.triangles = exec.download(exec.tabulate<Triangle>(order.size(), [=] ML_DEVICE(size_t i) {
    const size_t first = size_t{3} * uploadedOrder[i];
    return Triangle{numbers[runs.leaderOf(first)], numbers[runs.leaderOf(first + 1)],
                    numbers[runs.leaderOf(first + 2)]};
  }));
  layout.sourceTriangles =
      tabulateOnHost<Index>(job, order.size(), [&](size_t i) { return drawn.sourceTriangle(order[i]); });
  layout.normals = exec.download(exec.gather(runs.normals, kept));
  const Array<Index> corners = exec.download(kept);
  const Array<Index> points = exec.download(exec.gather(drawn.triangles.as<Index>(), kept));
  layout.triangleCorners =
      tabulateOnHost<Index>(job, corners.size(), [&](size_t v) { return drawn.sourceCorner(corners[v]); });
  layout.fileVertices = tabulateOnHost<Index>(job, corners.size(), [&](size_t v) {
    const Index corner = layout.triangleCorners[v];
    return drawn.standIn ? drawn.fileVertices[points[v]] : cut.vertices[corner / 3][corner % 3];
  });
  return layout;
}

Array<Index> pointsWithin(Exec& exec, const Mesh& mesh, Focus focus) {
  const Source& source = derive<Source>(exec, mesh);
  return exec.download(exec.select(source.vertexCount(), [=] ML_DEVICE(size_t vertex) {
    return squaredLength(focus.toLocal(source.position(vertex))) <= 1;
  }));
}

/// One point from each of `budget` equal runs, at a random place in it so that scan lines make no pattern.
DisplayLayout pointLayout(Exec& exec, const Mesh& mesh, uint64_t budget, const std::optional<Focus>& focus) {
  const Array<Index> within = focus ? pointsWithin(exec, mesh, *focus) : Array<Index>();
  const uint64_t total = focus ? within.size() : mesh.vertexCount(), count = min(total, budget);
  DisplayLayout layout;
  layout.standIn = count < total;
  layout.fileVertices = tabulateOnHost<Index>(exec.job, count, [&](uint64_t i) {
    const uint64_t first = i * total / count, end = (i + 1) * total / count;
    const Index chosen = first + mix(i) % (end - first);
    return focus ? within[chosen] : chosen;
  });
  return layout;
}

Value display(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const bool focused = params.has("focus");
  exec.job.progress(focused ? "Adding detail" : "Preparing the picture", 0);
  return record({{"display", describeDisplay(exec.job, mesh, layoutOf(exec, mesh, params), focused)}});
}

const Operation displayOperation("display", display);

}  // namespace

DisplayLayout layoutOf(Exec& exec, const Mesh& mesh, const Value& params) {
  const bool pointCloud = mesh.faceCount() == 0;
  const uint64_t elements = pointCloud ? mesh.vertexCount() : mesh.triangleCount();
  const uint64_t limit =
      max<uint64_t>(1, params.has("budget") ? min(params["budget"].count(), elements) : elements);
  const std::optional<Focus> focus = Focus::from(params["focus"]);
  const LastLayouts& layouts = mesh.derived.get<LastLayouts>(Backend::cpu, [] { return LastLayouts(); });
  LastLayouts::Entry& last = focus ? layouts.focused : layouts.whole;
  if (last.limit != limit || last.focus != focus)
    last = {limit, focus, (pointCloud ? pointLayout : surfaceLayout)(exec, mesh, limit, focus)};
  return last.layout;
}

}  // namespace meshlens::ML_BACKEND
