#include "mesh/bulk.hpp"

#include <algorithm>
#include <array>

#include "core/bits.hpp"
#include "exec/threads.hpp"

namespace meshlens {
namespace {

/// The vertices of all corners, or of a point cloud.
struct Places {
  const Mesh& mesh;

  size_t size() const { return mesh.corners.empty() ? mesh.vertexCount() : mesh.corners.size(); }
  Vec3d operator[](size_t i) const { return mesh.positions[mesh.corners.empty() ? i : mesh.corners[i]]; }
};

/// A cube that holds three quarters of a sample.
struct Core {
  Vec3d centre;
  double reach;

  explicit Core(Places places) {
    constexpr size_t kSamples = 256;
    std::vector<Vec3d> sample(min(places.size(), kSamples));
    for (size_t i = 0; i < sample.size(); ++i)
      sample[i] = places[places.size() > kSamples ? mix(i + 1) % places.size() : i];
    const auto middle = sample.begin() + sample.size() / 2,
               last = sample.begin() + (3 * sample.size() - 1) / 4;
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::nth_element(sample, middle, {}, [&](Vec3d place) { return place[axis]; });
      centre[axis] = (*middle)[axis];
    }
    std::ranges::nth_element(sample, last, {}, [&](Vec3d place) { return distanceTo(place); });
    reach = distanceTo(*last);
  }

  double distanceTo(Vec3d place) const { return largestComponent(absolute(place - centre)); }
};

/// The first holds the places within twice the core's reach, and each further one reaches twice as far.
struct Octaves {
  static constexpr int kCount = 64;
  std::array<Box3d, kCount> boxes;

  Octaves() { boxes.fill(Box3d::empty()); }

  static Octaves around(const Job& job, Places places, Core core) {
    constexpr size_t kBlock = 1 << 16;
    std::vector<Octaves> blocks(divideUp(places.size(), kBlock));
    parallelBlocks(job, places.size(), kBlock, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const double reaches = core.distanceTo(places[i]) / core.reach;
        Box3d& box = blocks[begin / kBlock].boxes[reaches < 2 ? 0 : min(std::ilogb(reaches), kCount - 1)];
        box = box.merged(Box3d::around(places[i]));
      }
    });
    Octaves all;
    for (const Octaves& block : blocks) {
      for (int i = 0; i < kCount; ++i) all.boxes[i] = all.boxes[i].merged(block.boxes[i]);
    }
    return all;
  }
};

struct Bulk {
  Box3d box;
};

Box3d findBulk(const Job& job, const Mesh& mesh) {
  const Box3d bounds = boundsOf(job, mesh);
  const Places places{mesh};
  if (places.size() == 0) return bounds;
  const Core core(places);
  if (core.reach == 0 || largestComponent(bounds.size()) < kOutlierGap * core.reach) return bounds;

  const Octaves octaves = Octaves::around(job, places, core);
  Box3d bulk = octaves.boxes[0];
  for (int i = 1;
       i < Octaves::kCount && std::ldexp(core.reach, i) < kOutlierGap * largestComponent(bulk.size()); ++i)
    bulk = bulk.merged(octaves.boxes[i]);
  return bulk;
}

}  // namespace

Box3d bulkOf(const Job& job, const Mesh& mesh) {
  return mesh.derived.get<Bulk>(Backend::host, [&] { return Bulk{findBulk(job, mesh)}; }).box;
}

bool hasOutliers(const Job& job, const Mesh& mesh) {
  const Box3d bounds = boundsOf(job, mesh), bulk = bulkOf(job, mesh);
  return bulk.low != bounds.low || bulk.high != bounds.high;
}

bool isDwarfed(const Job& job, const Mesh& mesh) {
  return boundsOf(job, mesh).diagonal() > 1000 * bulkOf(job, mesh).diagonal();
}

Frame frameOf(const Job& job, const Mesh& mesh) {
  /// Down to this share of the frame, the margins that allow for rounding stay under 1% of the bulk.
  constexpr double kSpeck = 0x1p-12;
  /// Below this share, the bulk's coordinates would be snapped.
  constexpr double kSnapped = 0x1p-16;
  /// Past this, the fifth powers of moments of inertia would overflow even a double.
  constexpr double kBeyondDoubles = 0x1p180;

  const Box3d bounds = boundsOf(job, mesh), bulk = bulkOf(job, mesh);
  const Frame whole = Frame::around(bounds);
  Frame frame = Frame::around(bulk);
  if (whole.scale > kSpeck * frame.scale) return whole;
  const double farthest = frame.toLocalLength(
      largestComponent(highest(absolute(bounds.low - frame.origin), absolute(bounds.high - frame.origin))));
  if (!(farthest < kBeyondDoubles)) return whole;
  // The bulk gives way so that the outliers fit. Where that is not enough, the Surface draws them in.
  const double shrink = std::ldexp(0.5, -std::ilogb(farthest / kFarthestPoint));
  if (shrink < 1 && shrink >= kSnapped) frame.scale *= shrink;
  return frame;
}

Box3f localBulkOf(const Job& job, const Mesh& mesh) {
  const Frame frame = frameOf(job, mesh);
  const Box3d bulk = bulkOf(job, mesh);
  return {frame.toLocal(bulk.low), frame.toLocal(bulk.high)};
}

}  // namespace meshlens
