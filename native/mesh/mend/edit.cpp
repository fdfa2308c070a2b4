#include "mesh/mend/edit.hpp"

#include <numeric>

#include "mesh/pick_rows.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {
namespace {

Index rowIn(const Triangulation& cut, Domain domain, Index corner) {
  if (domain == Domain::vertex) return cut.vertices[corner / 3][corner % 3];
  return domain == Domain::face ? cut.face(corner / 3) : cut.corner(corner / 3, corner % 3);
}

/// The new mesh's elements, as rows of the old one's and then of the sites.
struct Sources {
  std::vector<Index> vertices, corners, faces;
  std::vector<Index> faceStarts{0};
  std::vector<Revision::Lineage> lineage;

  void endFace(Index face, Revision::Lineage from, bool flip) {
    // The first corner stays first, so that a quad is cut along the same diagonal.
    if (flip) std::reverse(corners.begin() + faceStarts.back() + 1, corners.end());
    faceStarts.push_back(corners.size());
    faces.push_back(face);
    lineage.push_back({from.face, from.flipped != flip});
  }
  const std::vector<Index>& of(Domain domain) const {
    return domain == Domain::vertex ? vertices : domain == Domain::face ? faces : corners;
  }
};

Sources sourcesOf(const Job& job, const Revision& revision, const Edit& edit) {
  const Mesh& mesh = *revision.mesh;
  const Triangulation& cut = triangulationOf(job, mesh);
  const auto fateOf = [&](Index triangle) { return edit.fates.empty() ? Fate::keep : edit.fates[triangle]; };
  const auto lineageOf = [&](Index face) {
    return revision.lineage.empty() ? Revision::Lineage{face, false} : revision.lineage[face];
  };
  const auto rowOf = [&](Index corner) -> Index {
    return corner < edit.firstSite ? rowIn(cut, Domain::corner, corner)
                                   : mesh.corners.size() + (corner - edit.firstSite);
  };
  const Array<Index> siteAt(edit.moves.empty() ? 0 : edit.firstSite, kNone);
  for (const Edit::Move move : edit.moves) siteAt[move.corner] = move.site;
  const auto moves = [&](Index corner) { return !siteAt.empty() && siteAt[corner] != kNone; };

  Sources sources;
  sources.corners.reserve(mesh.corners.size() + 3 * edit.additions.size());
  for (Index face = 0; face < mesh.faceCount(); ++face) {
    job.throwIfCancelled();
    const Index begin = mesh.faceStart(face), end = mesh.faceStart(face + 1);
    const Index first = begin - 2 * face, last = end - 2 * face - 3;
    bool whole = fateOf(first) != Fate::drop;
    for (Index t = first + 1; t <= last; ++t) whole &= fateOf(t) == fateOf(first);
    for (Index corner = 3 * first; edit.cutsWhatMoves && corner < 3 * last + 3; ++corner)
      whole &= !moves(corner);
    if (whole) {
      const size_t start = sources.corners.size();
      for (Index row = begin; row < end; ++row) sources.corners.push_back(row);
      for (Index corner = 3 * first; corner < 3 * last + 3; ++corner) {
        if (moves(corner)) sources.corners[start + (rowOf(corner) - begin)] = rowOf(siteAt[corner]);
      }
      sources.endFace(face, lineageOf(face), fateOf(first) == Fate::flip);
      continue;
    }
    for (Index t = first; t <= last; ++t) {
      if (fateOf(t) == Fate::drop) continue;
      for (Index corner = 3 * t; corner < 3 * t + 3; ++corner)
        sources.corners.push_back(rowOf(moves(corner) ? siteAt[corner] : corner));
      sources.endFace(face, lineageOf(face), fateOf(t) == Fate::flip);
    }
  }
  for (const auto& [corners, donor] : edit.additions) {
    for (int k = 0; k < 3; ++k) sources.corners.push_back(rowOf(corners[k]));
    const Index face = cut.face(donor);
    sources.endFace(face, fateOf(donor) == Fate::drop ? lineageOf(face) : Revision::Lineage{kNone}, false);
  }
  sources.vertices.resize(mesh.vertexCount() + edit.sites.size());
  std::iota(sources.vertices.begin(), sources.vertices.end(), 0);
  return sources;
}

/// `values` is the attribute's, at either precision.
template <class T>
Array<T> valuesAtSites(const Triangulation& cut, const Edit& edit, const Attribute& attribute,
                       const Array<T>& values) {
  if (values.empty() || attribute.domain == Domain::face) return {};
  const size_t width = attribute.width;
  const bool isUv = attribute.name == "uv";
  // Other whole numbers are labels.
  const bool blends = attribute.stored >= ScalarType::float32 || isUv || attribute.name == "color";
  const Array<T> blended(edit.sites.size() * width);
  const auto at = [&](Index corner) {
    return corner < edit.firstSite ? &values[rowIn(cut, attribute.domain, corner) * width]
                                   : &blended[(corner - edit.firstSite) * width];
  };
  for (size_t i = 0; i < edit.sites.size(); ++i) {
    const Edit::Site& site = edit.sites[i];
    const T *from = at(site.from), *to = at(site.to);
    if (isUv && site.uvFrom != kNone) from = to = at(site.uvFrom);
    if (!blends) from = to = site.share > 0.5f ? to : from;
    for (size_t k = 0; k < width; ++k)
      blended[i * width + k] = from == to ? from[k] : std::lerp(from[k], to[k], T{site.share});
  }
  return blended;
}

template <class T>
Array<Vec3<T>> sitePositions(const Edit& edit) {
  const Array<Vec3<T>> positions(edit.sites.size());
  for (size_t i = 0; i < positions.size(); ++i) positions[i] = edit.sites[i].position.as<T>();
  return positions;
}

}  // namespace

Index rowAt(const Job& job, const Mesh& mesh, Domain domain, Index corner) {
  return rowIn(triangulationOf(job, mesh), domain, corner);
}

uint64_t Revision::apply(const Job& job, const Edit& edit) {
  if (edit.count == 0) return 0;
  const Mesh& old = *mesh;
  const Triangulation& cut = triangulationOf(job, old);
  Sources sources = sourcesOf(job, *this, edit);

  Mesh next = old;
  next.positions = {pickRows(job, old.positions.single, 1, sources.vertices, sitePositions<float>(edit)),
                    pickRows(job, old.positions.wide, 1, sources.vertices, sitePositions<double>(edit))};
  const Array<Index> siteVertices(edit.sites.size());
  std::iota(siteVertices.begin(), siteVertices.end(), old.vertexCount());
  next.corners = pickRows(job, old.corners, 1, sources.corners, siteVertices);
  const bool allTriangles = sources.corners.size() == 3 * sources.faces.size();
  next.faceStarts = allTriangles ? Array<Index>() : Array<Index>::adopt(std::move(sources.faceStarts));
  next.faceParts = pickRows(job, old.faceParts, 1, sources.faces);
  next.faceMaterials = pickRows(job, old.faceMaterials, 1, sources.faces);
  for (Attribute& attribute : next.attributes) {
    const auto carry = [&](auto& values) {
      values = pickRows(job, values, attribute.width, sources.of(attribute.domain),
                        valuesAtSites(cut, edit, attribute, values));
    };
    carry(attribute.values);
    carry(attribute.exact);
  }
  lineage = Array<Lineage>::adopt(std::move(sources.lineage));
  mesh = share(std::move(next));
  return edit.count;
}

}  // namespace meshlens
