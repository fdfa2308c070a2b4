// Lays a mesh out for drawing, and maps layers onto that layout.
#include "ops/display/layout.hpp"

#include <numeric>

#include "core/bits.hpp"
#include "mesh/adjacency.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// cos 35°: an edge that bends more is shaded as a crease.
constexpr float kCreaseCosine = 0.819f;

/// Walks round a point from triangle to triangle, as far as the surface is smooth.
struct Fans {
  Surface surface;
  Edges edges;
  Buffer<Vec3f> triangleNormals;

  /// The half-edge that runs the other way along the same edge, or kNone at a crease, rim or fault.
  ML_DEVICE Index across(Index halfEdge) const {
    const Groups::Members sharing = edges[edges.edgeOf[halfEdge]];
    if (sharing.size() != 2) return kNone;
    const Index other = sharing[0] ^ sharing[1] ^ halfEdge;
    const bool opposed = vertexAt(surface.triangles, other) != vertexAt(surface.triangles, halfEdge);
    const bool smooth = dot(triangleNormals[halfEdge / 3], triangleNormals[other / 3]) > kCreaseCosine;
    return opposed && smooth ? other : kNone;
  }
  ML_DEVICE Index next(Index corner) const { return across(previousAround(corner)); }
  ML_DEVICE Index previous(Index corner) const {
    const Index other = across(corner);
    return other == kNone ? kNone : nextAround(other);
  }

  ML_DEVICE Index start(Index corner) const {
    Index first = corner;
    for (Index back = previous(first); back != kNone && back != corner; back = previous(first)) first = back;
    return first;
  }

  template <class Visit>
  ML_DEVICE void walk(Index first, const Visit& visit) const {
    Index corner = first;
    do {
      visit(corner);
      corner = next(corner);
    } while (corner != kNone && corner != first);
  }

  /// By area as well as angle, so that a large flat face beside a small fillet stays flat.
  ML_DEVICE Vec3f weightedNormal(Index corner) const {
    const Vec3f at = surface.points[vertexAt(surface.triangles, corner)];
    const Vec3f out = surface.points[vertexAt(surface.triangles, nextAround(corner))] - at;
    const Vec3f back = surface.points[vertexAt(surface.triangles, previousAround(corner))] - at;
    const Vec3f area = cross(out, back);
    return area * std::atan2(length(area), dot(out, back));
  }
};

/// For each triangle corner, a hash of whatever a display vertex carries. Empty when that is nothing.
Array<uint64_t> attributeHashes(const Job& job, const Mesh& mesh, const Triangulation& cut) {
  std::vector<const Attribute*> carried;
  for (const Attribute& attribute : mesh.attributes) {
    if (attribute.domain != Domain::face || attribute.name == "color" || attribute.name == "uv")
      carried.push_back(&attribute);
  }
  return tabulateOnHost<uint64_t>(job, carried.empty() ? 0 : 3 * cut.size(), [&](size_t corner) {
    uint64_t hash = 0;
    for (const Attribute* attribute : carried) {
      const float* values = valuesAt(*attribute, cut, corner);
      for (int k = 0; k < attribute->width; ++k) hash = mix(hash + 1) ^ bitCast<uint32_t>(values[k]);
    }
    return hash;
  });
}

Array<Index> drawingOrder(const Mesh& mesh, const Triangulation& cut) {
  const Array<Index> order(cut.size());
  std::iota(order.begin(), order.end(), 0);
  const auto group = [&](Index triangle) {
    const Index face = cut.face(triangle);
    return std::pair(mesh.faceMaterials.empty() ? 0 : mesh.faceMaterials[face],
                     mesh.faceParts.empty() ? 0 : mesh.faceParts[face]);
  };
  if (!std::ranges::is_sorted(order, {}, group)) std::ranges::stable_sort(order, {}, group);
  return order;
}

DisplayLayout surfaceLayout(Exec& exec, const Mesh& mesh) {
  const Triangulation& cut = triangulationOf(exec.job, mesh);
  const Surface& surface = derive<Surface>(exec, mesh);
  const Groups& cornersAt = derive<VertexCorners>(exec, mesh);
  const Fans fans{surface, derive<Edges>(exec, mesh),
                  exec.tabulate<Vec3f>(cut.size(), [=] ML_DEVICE(size_t t) {
                    return normalized(surface.corners(t).areaVector());
                  })};
  const Buffer<uint64_t> hashes = exec.upload(attributeHashes(exec.job, mesh, cut));

  // Each run of a fan's corners with equal attributes becomes one display vertex, named by its first corner.
  const Buffer<Index> leaders = exec.filled<Index>(3 * cut.size(), kNone);
  const Buffer<Vec3f> normals = exec.filled<Vec3f>(leaders.size(), {0, 0, 0});
  exec.forEach(cornersAt.size(), [=] ML_DEVICE(size_t point) {
    for (const Index seed : cornersAt[point]) {
      if (leaders[seed] != kNone) continue;
      Index leader = fans.start(seed);
      Vec3f sum{0, 0, 0};
      fans.walk(leader, [&](Index corner) { sum += fans.weightedNormal(corner); });
      fans.walk(leader, [&](Index corner) {
        if (!hashes.empty() && hashes[corner] != hashes[leader]) leader = corner;
        leaders[corner] = leader;
        if (corner == leader) normals[corner] = normalized(sum);
      });
    }
  });
  // The corners of a triangle that repeats a vertex are in no fan, and stand alone.
  const auto leaderOf = [=] ML_DEVICE(size_t corner) -> Index {
    return leaders[corner] == kNone ? corner : leaders[corner];
  };
  const Buffer<Index> kept =
      exec.select(leaders.size(), [=] ML_DEVICE(size_t corner) { return leaderOf(corner) == corner; });
  const Buffer<Index> numbers(leaders.size());
  exec.forEach(kept.size(), [=] ML_DEVICE(size_t vertex) { numbers[kept[vertex]] = vertex; });

  DisplayLayout layout;
  layout.sourceTriangles = drawingOrder(mesh, cut);
  const Buffer<Index> order = exec.upload(layout.sourceTriangles);
  layout.triangles = exec.download(exec.tabulate<Triangle>(order.size(), [=] ML_DEVICE(size_t i) {
    const size_t first = size_t{3} * order[i];
    return Triangle{numbers[leaderOf(first)], numbers[leaderOf(first + 1)], numbers[leaderOf(first + 2)]};
  }));
  layout.triangleCorners = exec.download(kept);
  layout.normals = exec.download(exec.gather(normals, kept));
  layout.fileVertices = exec.download(exec.gather(derive<Source>(exec, mesh).triangles.as<Index>(), kept));
  return layout;
}

/// One point from each of `budget` equal runs, at a random place in it so that scan lines make no pattern.
DisplayLayout pointLayout(const Job& job, const Mesh& mesh, uint64_t budget) {
  const uint64_t total = mesh.vertexCount(), count = min(total, budget);
  DisplayLayout layout;
  layout.standIn = count < total;
  layout.fileVertices = tabulateOnHost<Index>(job, count, [&](uint64_t i) {
    const uint64_t first = i * total / count, end = (i + 1) * total / count;
    return static_cast<Index>(first + mix(i) % (end - first));
  });
  return layout;
}

DisplayLayout layoutOf(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const uint64_t budget = max<uint64_t>(1, params["budget"].count(kNone));
  if (mesh.faceCount() == 0) return pointLayout(exec.job, mesh, budget);
  // It holds host arrays, and so serves both back ends.
  return mesh.derived.get<DisplayLayout>(Backend::cpu, [&] { return surfaceLayout(exec, mesh); });
}

Value display(Exec& exec, const Value& params) {
  exec.job.progress("Preparing the picture", 0);
  return record({{"display", describeDisplay(exec.job, *params["mesh"].mesh(), layoutOf(exec, params))}});
}

Value packForDisplay(Exec& exec, const Value& params) {
  const Value layer = params["layer"];
  const std::string domain = layer["domain"].text();
  if (domain != "vertex" && domain != "face")
    return record({{"packed", packLayer(exec.job, layer, nullptr)}});
  const DisplayLayout layout = layoutOf(exec, params);
  Array<Index> order = layout.fileVertices;
  if (domain == "face") {
    const Triangulation& cut = triangulationOf(exec.job, *params["mesh"].mesh());
    order = tabulateOnHost<Index>(exec.job, layout.triangles.size(),
                                  [&](size_t i) { return cut.face(layout.sourceTriangles[i]); });
  }
  return record({{"packed", packLayer(exec.job, layer, &order)}});
}

const Operation displayOperation("display", display);
const Operation packLayerOperation("packLayer", packForDisplay);

}  // namespace
}  // namespace meshlens::ML_BACKEND
