// Values that vary across a surface, also within one triangle, such as wall thickness or the distance to
// another mesh. A site is a point on a triangle, a field gives the value at any site, and a reading is a site
// with its value. Only the field runs on a back end: what is done with its readings is host code.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/triangle.hpp"
#include "mesh/bulk.hpp"
#include "mesh/frame.hpp"
#include "mesh/triangulation.hpp"

namespace meshlens {

/// In the Surface's frame and numbering.
struct Site {
  Vec3f point;
  Index triangle;
};

struct SiteReading {
  Site site;
  double value;
};

/// The value at each site, or NaN where there is none.
using Field = std::function<Array<double>(const Array<Site>&)>;

/// The Surface's triangles, for host code.
struct HostSurface {
  const Mesh& mesh;
  const Triangulation& cut;
  Frame frame;

  static HostSurface of(const Job& job, const Mesh& mesh) {
    return {mesh, triangulationOf(job, mesh), frameOf(job, mesh)};
  }

  /// In the frame.
  Triangle3d corners(Index triangle) const {
    const auto local = [&](int k) {
      return (mesh.positions[cut.vertices[triangle][k]] - frame.origin) * frame.scale;
    };
    return {local(0), local(1), local(2)};
  }

  Site middleOf(Index triangle) const { return {corners(triangle).centroid().as<float>(), triangle}; }
};

/// How good a value is to a search, which looks for the highest score. NaN rules a value out.
using Score = double (*)(double value);

/// What is known of a field after looking all over a surface.
struct Survey {
  /// First the samples, which are uniform by area, and then readings at places that samples would miss.
  std::vector<SiteReading> readings;
  size_t sampleCount;
  /// The distance between neighbouring samples, in the frame.
  double spacing;
  /// The field's extremes, once they have been found.
  std::vector<SiteReading> extremes;

  std::span<const SiteReading> samples() const { return {readings.data(), sampleCount}; }
  void read(const Field& field, const Array<Site>& sites);

  /// The reading with the highest score, after a local search from the best ones all over the surface. Empty
  /// where every reading is ruled out.
  std::optional<SiteReading> sharpened(const HostSurface& surface, const Field& field, Score score) const;
};

/// Some values in order, without those that are NaN. Of a survey's samples, shares are shares of the area.
class Distribution {
 public:
  explicit Distribution(std::vector<double> values);
  static Distribution of(std::span<const SiteReading> readings);

  bool empty() const { return sorted_.empty(); }
  /// The value below which this share of the values lie. There must be some.
  double quantile(double share) const { return sorted_[std::lround(share * (sorted_.size() - 1))]; }
  /// The share that was NaN.
  double missing() const { return 1 - static_cast<double>(sorted_.size()) / total_; }

 private:
  std::vector<double> sorted_;
  size_t total_;
};

}  // namespace meshlens
