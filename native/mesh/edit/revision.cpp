#include "mesh/edit/revision.hpp"

#include <numeric>
#include <unordered_map>

#include "mesh/pick_rows.hpp"
#include "mesh/roles.hpp"
#include "mesh/skin.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {
namespace {

Index rowIn(const Triangulation& cut, Domain domain, Index corner) {
  if (domain == Domain::vertex) return cut.vertices[corner / 3][corner % 3];
  return domain == Domain::face ? cut.face(corner / 3) : cut.corner(corner / 3, corner % 3);
}

template <class T>
Array<Vec3<T>> extended(const Array<Vec3<T>>& positions, const std::vector<Vec3d>& more) {
  if (positions.empty() || more.empty()) return positions;
  const Array<Vec3<T>> all(positions.size() + more.size());
  std::ranges::transform(more, std::ranges::copy(positions, all.begin()).out,
                         [](Vec3d place) { return place.as<T>(); });
  return all;
}

}  // namespace

/// Lists the next mesh's elements as rows of the old one's, which the editor's blends follow.
class Assembly {
 public:
  Assembly(const Job& job, const Revision& revision, const Editor& editor)
      : job_(job),
        revision_(revision),
        old_(*revision.mesh),
        cut_(triangulationOf(job, old_)),
        editor_(editor),
        firstBlend_(3 * cut_.size()),
        vertexRows_(old_.vertexCount()) {
    std::iota(vertexRows_.begin(), vertexRows_.end(), 0);
    const size_t mostCorners = old_.corners.size() + 3 * editor.additions_.size();
    corners_.reserve(mostCorners);
    cornerRows_.reserve(mostCorners);
    for (Index face = 0; face < old_.faceCount(); ++face) {
      job.throwIfCancelled();
      carryFace(face);
    }
    for (Index t = cut_.size(); t < editor.triangleCount(); ++t) {
      const auto [values, donor, isPiece] = editor.additions_[t - cut_.size()];
      const Revision::Lineage from = revision.lineageOf(cut_.face(donor));
      addTriangle(t, values, cut_.face(donor),
                  isPiece ? Revision::Lineage{from.face, from.flipped, true} : Revision::Lineage{kNone});
    }
  }

  Revision finish() {
    Mesh next = old_;
    next.positions = {extended(old_.positions.single, newPlaces_), extended(old_.positions.wide, newPlaces_)};
    const bool allTriangles = corners_.size() == 3 * faceRows_.size();
    next.corners = Array<Index>::adopt(std::move(corners_));
    next.faceStarts = allTriangles ? Array<Index>() : Array<Index>::adopt(std::move(faceStarts_));
    next.faceParts = pickRows(job_, old_.faceParts, 1, faceRows_);
    next.faceMaterials = pickRows(job_, old_.faceMaterials, 1, faceRows_);
    const Skin skin = blendedSkin();
    for (Attribute& attribute : next.attributes) {
      const std::vector<Index>& rows = attribute.domain == Domain::vertex ? vertexRows_
                                       : attribute.domain == Domain::face ? faceRows_
                                                                          : cornerRows_;
      if (is(attribute, "joints", skin.influences) || is(attribute, "weights", skin.influences)) {
        attribute.values = pickRows(job_, attribute.values, attribute.width, rows,
                                    attribute.name == "joints" ? skin.joints : skin.weights);
        attribute.exact = {};
        continue;
      }
      const auto carry = [&](auto& values) {
        values = pickRows(job_, values, attribute.width, rows, blended(attribute, values));
      };
      carry(attribute.values);
      carry(attribute.exact);
    }
    return {share(std::move(next)), Array<Revision::Lineage>::adopt(std::move(lineage_))};
  }

 private:
  Index rowOf(Domain domain, Index values) const {
    return values < firstBlend_ ? rowIn(cut_, domain, values) : old_.count(domain) + (values - firstBlend_);
  }
  Index pointAt(Index corner) const { return editor_.triangles_[corner / 3][corner % 3]; }
  bool startedAt(Index corner, Index point) const {
    return corner < firstBlend_ && editor_.start_[corner / 3][corner % 3] == point;
  }

  Index vertexFor(Index point, Index values) {
    const Index row = rowOf(Domain::vertex, values);
    if (startedAt(values, point)) return row;
    const auto [found, isNew] = newVertices_.try_emplace(uint64_t{point} << 32 | row, vertexRows_.size());
    if (isNew) vertexRows_.push_back(row), newPlaces_.push_back(editor_.position(point));
    return found->second;
  }

  void carryFace(Index face) {
    const Index begin = old_.faceStart(face), end = old_.faceStart(face + 1);
    const Index first = begin - 2 * face, past = end - 2 * face - 2;
    const Fate fate = editor_.fates_[first];
    bool whole = past > first + 1 && fate != Fate::drop;
    for (Index corner = 3 * first; whole && corner < 3 * past; ++corner)
      whole =
          editor_.fates_[corner / 3] == fate && (!editor_.cutsPolygons || startedAt(corner, pointAt(corner)));
    for (Index t = first; !whole && t < past; ++t)
      addTriangle(t, {3 * t, 3 * t + 1, 3 * t + 2}, face, revision_.lineageOf(face));
    if (!whole) return;

    const size_t start = corners_.size();
    for (Index row = begin; row < end; ++row)
      cornerRows_.push_back(row), corners_.push_back(old_.corners[row]);
    for (Index corner = 3 * first; corner < 3 * past; ++corner) {
      if (!startedAt(corner, pointAt(corner)))
        corners_[start + (rowOf(Domain::corner, corner) - begin)] = vertexFor(pointAt(corner), corner);
    }
    endFace(face, revision_.lineageOf(face), fate);
  }

  void addTriangle(Index t, Triangle values, Index face, Revision::Lineage from) {
    if (!editor_.has(t)) return;
    for (int k = 0; k < 3; ++k) {
      cornerRows_.push_back(rowOf(Domain::corner, values[k]));
      corners_.push_back(vertexFor(pointAt(3 * t + k), values[k]));
    }
    endFace(face, from, editor_.fates_[t]);
  }

  void endFace(Index face, Revision::Lineage from, Fate fate) {
    if (fate == Fate::flip) {
      // The first corner stays first, so that a quad is cut along the same diagonal.
      std::reverse(corners_.begin() + faceStarts_.back() + 1, corners_.end());
      std::reverse(cornerRows_.begin() + faceStarts_.back() + 1, cornerRows_.end());
      from.flipped = !from.flipped;
    }
    faceStarts_.push_back(corners_.size());
    faceRows_.push_back(face);
    lineage_.push_back(from);
  }

  struct Skin {
    int influences;
    Array<float> joints, weights;
  };

  /// The blends' rows of "joints" and "weights", which only make sense together.
  Skin blendedSkin() const {
    const int count = influencesOf(old_);
    if (count == 0) return {0};
    const size_t width = count, size = editor_.blends_.size() * width;
    const Skin skin{count, Array<float>(size), Array<float>(size)};
    const Attribute &joints = *old_.attribute("joints"), &weights = *old_.attribute("weights");
    const auto at = [&](Index source) -> Influences {
      if (source >= firstBlend_)
        return {&skin.joints[(source - firstBlend_) * width], &skin.weights[(source - firstBlend_) * width],
                count};
      const size_t first = rowIn(cut_, joints.domain, source) * width;
      return {&joints.values[first], &weights.values[first], count};
    };
    for (size_t i = 0; i < editor_.blends_.size(); ++i) {
      const auto& blend = editor_.blends_[i];
      const Influences of[3] = {at(blend.of[0]), at(blend.of[1]), at(blend.of[2])};
      blendInfluences(of, blend.weights, &skin.joints[i * width], &skin.weights[i * width]);
    }
    return skin;
  }

  /// The rows of the blends. `values` is the attribute's, at either precision.
  template <class T>
  Array<T> blended(const Attribute& attribute, const Array<T>& values) const {
    if (values.empty() || attribute.domain == Domain::face) return {};
    const size_t width = attribute.width;
    const bool isUv = isUvSet(attribute), mixes = !isLabel(attribute);
    const Array<T> rows(editor_.blends_.size() * width);
    const auto at = [&](Index source) {
      return source < firstBlend_ ? &values[rowIn(cut_, attribute.domain, source) * width]
                                  : &rows[(source - firstBlend_) * width];
    };
    for (size_t i = 0; i < editor_.blends_.size(); ++i) {
      const auto [of, weights, uvFrom] = editor_.blends_[i];
      const bool borrows = isUv && uvFrom != kNone;
      // As differences from the heaviest, so that equal values blend to just that value.
      const T* heaviest = at(borrows ? uvFrom : of[largestAxis(weights)]);
      for (size_t k = 0; k < width; ++k) {
        T change = 0;
        for (int j = 0; mixes && !borrows && j < 3; ++j) {
          if (weights[j] != 0 && at(of[j])[k] != heaviest[k])
            change += weights[j] * (at(of[j])[k] - heaviest[k]);
        }
        rows[i * width + k] = change == 0 ? heaviest[k] : heaviest[k] + change;
      }
      if (!isTangent(attribute)) continue;
      float blend[4];
      std::copy_n(&rows[4 * i], 4, blend);
      for (int k = 0; k < 4; ++k) rows[4 * i + k] = tangentComponent(blend, k);
    }
    return rows;
  }

  const Job& job_;
  const Revision& revision_;
  const Mesh& old_;
  const Triangulation& cut_;
  const Editor& editor_;
  const Index firstBlend_;
  std::vector<Index> vertexRows_, cornerRows_, faceRows_;
  std::vector<Index> corners_, faceStarts_{0};
  std::vector<Vec3d> newPlaces_;
  /// By point and row.
  std::unordered_map<uint64_t, Index> newVertices_;
  std::vector<Revision::Lineage> lineage_;
};

Index rowAt(const Job& job, const Mesh& mesh, Domain domain, Index corner) {
  return rowIn(triangulationOf(job, mesh), domain, corner);
}

void Revision::apply(const Job& job, const Editor& editor) {
  if (!editor.hasChanged()) return;
  Revision next = Assembly(job, *this, editor).finish();
  *this = std::move(next);
}

void Revision::widen() {
  if (mesh->positions.single.empty()) return;
  Mesh next = *mesh;
  next.positions = {{}, Array<Vec3d>(mesh->vertexCount())};
  for (size_t vertex = 0; vertex < mesh->vertexCount(); ++vertex)
    next.positions.wide[vertex] = mesh->positions[vertex];
  mesh = share(std::move(next));
}

}  // namespace meshlens
