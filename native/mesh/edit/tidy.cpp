#include <cstring>

#include "mesh/edit/revision.hpp"
#include "mesh/pick_rows.hpp"

namespace meshlens {
namespace {

Vec3f faceNormal(const Mesh& mesh, Index face) {
  const Index begin = mesh.faceStart(face), end = mesh.faceStart(face + 1);
  const auto at = [&](Index corner) { return mesh.positions[mesh.corners[corner]]; };
  Vec3d sum{0, 0, 0};
  for (Index corner = begin + 2; corner < end; ++corner)
    sum += areaVector(at(begin), at(corner - 1), at(corner));
  return normalized(sum).as<float>();
}

/// A flipped face's normals may have been right all along, and a cover's rim may be a crease.
Attribute mendedNormals(const Job& job, const Revision& revision, Attribute normals) {
  enum Use : uint8_t { kept = 1, flipped = 2, added = 4 };
  const Mesh& mesh = *revision.mesh;
  const Array<Vec3f> stored = normals.values.as<Vec3f>(), mended(stored.size(), {0, 0, 0});
  const Array<uint8_t> uses(stored.size(), 0);
  for (Index face = 0; face < mesh.faceCount(); ++face) {
    job.throwIfCancelled();
    const Revision::Lineage lineage = revision.lineage[face];
    const Vec3f normal = faceNormal(mesh, face);
    for (Index corner = mesh.faceStart(face); corner < mesh.faceStart(face + 1); ++corner) {
      const Index row = normals.domain == Domain::face     ? face
                        : normals.domain == Domain::corner ? corner
                                                           : mesh.corners[corner];
      mended[row] += normal;
      uses[row] |= lineage.face == kNone ? added : lineage.flipped ? flipped : kept;
    }
  }
  const float leastAgreement = normals.domain == Domain::face ? 1 : 0.8f;
  for (size_t row = 0; row < stored.size(); ++row) {
    const Vec3f computed = normalized(mended[row]);
    const float agreement = dot(normalized(stored[row]), computed);
    mended[row] = uses[row] == added && agreement < leastAgreement ? computed
                  : (uses[row] & flipped) && agreement < 0         ? -stored[row]
                                                                   : stored[row];
  }
  normals.values = mended.as<float>();
  normals.exact = {};
  return normals;
}

bool areAlike(const Mesh& mesh, Index a, Index b) {
  return std::ranges::all_of(mesh.attributes, [&](const Attribute& attribute) {
    const size_t width = attribute.width;
    const auto same = [&](const auto& values) {
      return values.empty() || !std::memcmp(&values[a * width], &values[b * width], width * sizeof values[0]);
    };
    return attribute.domain != Domain::vertex || (same(attribute.values) && same(attribute.exact));
  });
}

}  // namespace

Mesh tidied(const Job& job, const Revision& revision, const Array<Index>& placeOf) {
  Mesh mesh = *revision.mesh;
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.name == "normal" && attribute.width == 3)
      attribute = mendedNormals(job, revision, attribute);
  }

  const Array<Index> renumbered(mesh.vertexCount(), kNone), latestAtPlace(mesh.vertexCount(), kNone);
  for (const Index vertex : mesh.corners) renumbered[vertex] = 0;
  std::vector<Index> kept, earlierAtPlace;
  for (Index vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
    job.throwIfCancelled();
    if (renumbered[vertex] == kNone) continue;
    // The tip of a fan may have a different normal for each of very many faces.
    int triesLeft = 32;
    Index& latest = latestAtPlace[placeOf[vertex]];
    Index twin = latest;
    while (twin != kNone && !areAlike(mesh, kept[twin], vertex))
      twin = --triesLeft > 0 ? earlierAtPlace[twin] : kNone;
    if (twin == kNone) {
      earlierAtPlace.push_back(latest);
      twin = latest = kept.size();
      kept.push_back(vertex);
    }
    renumbered[vertex] = twin;
  }

  mesh.corners = pickRows(job, renumbered, 1, mesh.corners);
  mesh.positions = {pickRows(job, mesh.positions.single, 1, kept),
                    pickRows(job, mesh.positions.wide, 1, kept)};
  for (Attribute& attribute : mesh.attributes) {
    if (attribute.domain != Domain::vertex) continue;
    attribute.values = pickRows(job, attribute.values, attribute.width, kept);
    attribute.exact = pickRows(job, attribute.exact, attribute.width, kept);
  }
  return mesh;
}

}  // namespace meshlens
