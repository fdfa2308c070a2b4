// In each round, every piece that disagrees with the readings inside it marks its longest side, and every
// piece is then halved across its marked sides. Sides are known by the places of their ends, so neighbours
// agree even where the file gives them vertices of their own.
#include "mesh/field/map_mesh.hpp"

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/bits.hpp"
#include "mesh/reduce/barycentric.hpp"

namespace meshlens {
namespace {

/// Of the diagonal: about five pixels in a picture of the whole mesh. A shorter side is never cut.
constexpr double kShortSide = 0.01;
/// No round starts beyond this many halvings, which add about 15 MB to a file.
constexpr size_t kMostHalvings = 300'000;
/// Bounds a launch's time.
constexpr size_t kMostSites = 1 << 21;

/// A triangle with a long side, or part of one.
struct Piece {
  Triangle vertices;
  Index triangle;
  std::vector<const SiteReading*> readings;
};

class Cutter {
 public:
  Cutter(const Job& job, const HostSurface& surface, const Field& field, const MapMeshOptions& options)
      : job_(job),
        surface_(surface),
        field_(field),
        options_(options),
        shortSide_(kShortSide * boundsOf(job, surface.mesh).diagonal()),
        triangleAt_(surface.mesh.vertexCount(), kNone) {}

  MapMesh run(const Survey& survey) {
    std::vector<Index> pieceOf(surface_.cut.size(), kNone);
    for (Index t = 0; t < surface_.cut.size(); ++t) {
      const Triangle v = surface_.cut.vertices[t];
      triangleAt_[v.x] = triangleAt_[v.y] = triangleAt_[v.z] = t;
      if (largestComponent(sidesOf(v)) <= shortSide_) continue;
      pieceOf[t] = pieces_.size();
      pieces_.push_back({v, t});
    }
    for (const std::vector<SiteReading>* readings : {&survey.readings, &survey.extremes}) {
      for (const SiteReading& reading : *readings) {
        const Index piece = pieceOf[reading.site.triangle];
        if (piece != kNone) pieces_[piece].readings.push_back(&reading);
      }
    }
    const size_t most = pieces_.size() + kMostHalvings;
    for (readNewVertices(); pieces_.size() < most && markSides(); readNewVertices()) {
      job_.throwIfCancelled();
      for (Piece& piece : std::exchange(pieces_, {})) halve(std::move(piece));
    }
    return assemble(survey);
  }

 private:
  Vec3d position(Index vertex) const {
    const size_t own = surface_.mesh.vertexCount();
    return vertex < own ? surface_.mesh.positions[vertex] : added_[vertex - own];
  }
  Triangle3f cornersOf(Triangle v) const {
    const Frame& frame = surface_.frame;
    return {frame.toLocal(position(v.x)), frame.toLocal(position(v.y)), frame.toLocal(position(v.z))};
  }
  /// Side k starts at corner k.
  Vec3d sidesOf(Triangle v) const {
    const Vec3d a = position(v.x), b = position(v.y), c = position(v.z);
    return {length(b - a), length(c - b), length(a - c)};
  }
  uint64_t keyOfSide(Triangle v, int k) const {
    // Adding zero makes −0 and 0 the same.
    const auto hash = [](Vec3d p) {
      return mix(mix(mix(bitCast<uint64_t>(p.x + 0.0) + 1) + bitCast<uint64_t>(p.y + 0.0)) +
                 bitCast<uint64_t>(p.z + 0.0));
    };
    return hash(position(v[k])) + hash(position(v[nextCorner(k)]));
  }

  template <class SiteOf>
  void read(std::vector<float>& values, size_t count, const SiteOf& siteOf) const {
    while (values.size() < count) {
      const Array<Site> sites(min(count - values.size(), kMostSites));
      for (size_t i = 0; i < sites.size(); ++i) sites[i] = siteOf(values.size() + i);
      for (const double value : field_(sites)) values.push_back(value);
    }
  }

  void readNewVertices() {
    if (options_.domain != Domain::vertex) return;
    const size_t first = values_.size();
    read(values_, triangleAt_.size(), [&](Index vertex) {
      const Index triangle = triangleAt_[vertex];
      return triangle == kNone ? surface_.middleOf(0)
                               : Site{surface_.frame.toLocal(position(vertex)), triangle};
    });
    for (size_t vertex = first; vertex < values_.size(); ++vertex) {
      if (triangleAt_[vertex] == kNone) values_[vertex] = NAN;
    }
  }

  bool hidesChange(const Piece& piece) const {
    const Triangle v = piece.vertices;
    const Triangle3f corners = cornersOf(v);
    return std::ranges::any_of(piece.readings, [&](const SiteReading* reading) {
      const double shown = options_.domain == Domain::face ? piece.readings[0]->value
                                                           : dot(barycentric(corners, reading->site.point),
                                                                 {values_[v.x], values_[v.y], values_[v.z]});
      return std::isnan(shown) != std::isnan(reading->value) ||
             std::fabs(shown - reading->value) >
                 options_.tolerance + options_.share * std::fabs(reading->value);
    });
  }

  bool markSides() {
    marked_.clear();
    for (const Piece& piece : pieces_) {
      const Vec3d sides = sidesOf(piece.vertices);
      if (largestComponent(sides) > shortSide_ && hidesChange(piece))
        marked_.insert(keyOfSide(piece.vertices, largestAxis(sides)));
    }
    return !marked_.empty();
  }

  Index middleOf(Index a, Index b, Index triangle) {
    const auto [entry, isNew] =
        middles_.try_emplace(uint64_t{min(a, b)} << 32 | max(a, b), triangleAt_.size());
    if (isNew) {
      const Vec3d middle = (position(a) + position(b)) / 2.0;
      added_.push_back(middle);
      triangleAt_.push_back(triangle);
    }
    return entry->second;
  }

  void halve(Piece piece) {
    const Triangle v = piece.vertices;
    Vec3d sides = sidesOf(v);
    for (int k = 0; k < 3; ++k) {
      if (sides[k] <= shortSide_ || !marked_.contains(keyOfSide(v, k))) sides[k] = 0;
    }
    const int k = largestAxis(sides);
    if (sides[k] == 0) return pieces_.push_back(std::move(piece));
    const Index a = v[k], b = v[nextCorner(k)], apex = v[previousCorner(k)];
    const Index middle = middleOf(a, b, piece.triangle);
    Piece first{{a, middle, apex}, piece.triangle}, second{{middle, b, apex}, piece.triangle};
    const Triangle3f corners = cornersOf({a, b, apex});
    for (const SiteReading* reading : piece.readings) {
      const Vec3f weights = barycentric(corners, reading->site.point);
      (weights.x >= weights.y ? first : second).readings.push_back(reading);
    }
    halve(std::move(first));
    halve(std::move(second));
  }

  MapMesh assemble(const Survey& survey) {
    std::vector<Triangle> triangles;
    std::vector<Index> sources;
    auto piece = pieces_.begin();
    for (Index t = 0; t < surface_.cut.size(); ++t) {
      if (piece == pieces_.end() || piece->triangle != t) triangles.push_back(surface_.cut.vertices[t]);
      for (; piece != pieces_.end() && piece->triangle == t; ++piece) triangles.push_back(piece->vertices);
      sources.resize(triangles.size(), t);
    }
    if (options_.domain == Domain::face) {
      read(values_, triangles.size(),
           [&](size_t i) { return Site{cornersOf(triangles[i]).centroid(), sources[i]}; });
      // The least comes first, and is written last.
      for (size_t e = survey.extremes.size(); e-- > 0;) {
        const auto [site, value] = survey.extremes[e];
        const auto among = std::ranges::equal_range(sources, site.triangle);
        const auto nearest = std::ranges::min_element(
            triangles.begin() + (among.begin() - sources.begin()),
            triangles.begin() + (among.end() - sources.begin()), {},
            [&](Triangle v) { return squaredLength(cornersOf(v).closestTo(site.point) - site.point); });
        values_[nearest - triangles.begin()] = value;
      }
    }
    for (Index& source : sources) source = surface_.cut.face(source);

    Mesh mesh;
    const auto positionsAs = [&]<class T>(Array<Vec3<T>>& all) {
      all = Array<Vec3<T>>(triangleAt_.size());
      for (Index vertex = 0; vertex < all.size(); ++vertex) all[vertex] = position(vertex).as<T>();
    };
    surface_.mesh.positions.wide.empty() ? positionsAs(mesh.positions.single)
                                         : positionsAs(mesh.positions.wide);
    mesh.corners = Array<Triangle>::adopt(std::move(triangles)).as<Index>();
    return {std::move(mesh), Array<float>::adopt(std::move(values_)),
            Array<Index>::adopt(std::move(sources))};
  }

  const Job& job_;
  const HostSurface& surface_;
  const Field& field_;
  const MapMeshOptions options_;
  const double shortSide_;
  /// For each vertex, a triangle that it lies on, or kNone.
  std::vector<Index> triangleAt_;
  std::vector<Vec3d> added_;
  std::vector<float> values_;
  /// In the order of their triangles.
  std::vector<Piece> pieces_;
  std::unordered_set<uint64_t> marked_;
  std::unordered_map<uint64_t, Index> middles_;
};

}  // namespace

MapMesh mapMeshOf(const Job& job, const HostSurface& surface, const Field& field, const Survey& survey,
                  const MapMeshOptions& options) {
  return Cutter(job, surface, field, options).run(survey);
}

}  // namespace meshlens
