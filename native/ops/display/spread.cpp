#include "ops/display/spread.hpp"

#include <bit>

#include "core/bits.hpp"

namespace meshlens {
namespace {

constexpr size_t kDartsAPoint = 16;
/// The share of the area that a disc of this spacing needs for each point, with so many darts.
constexpr float kPacking = 0.62f;
/// Where vertices crowd together, the spacing halves this often before every free place is taken.
constexpr int kRounds = 8;
constexpr float kLeastSpacing = 1e-7f;

/// Points in the unit cube, none within `spacing` of another. Cells that share a bucket only cost time.
class SpacedPoints {
 public:
  SpacedPoints(size_t capacity, float spacing)
      : spacing_(spacing), buckets_(std::bit_ceil(4 * capacity), kNone) {}

  void add(Vec3f point) {
    Index& head = buckets_[bucketOf(point)];
    entries_.push_back({point, head});
    head = entries_.size() - 1;
  }

  bool hasRoomFor(Vec3f point) const {
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3f side{corner & 1 ? 1.0f : -1.0f, corner & 2 ? 1.0f : -1.0f, corner & 4 ? 1.0f : -1.0f};
      for (Index at = buckets_[bucketOf(point + side * spacing_)]; at != kNone; at = entries_[at].next) {
        if (squaredLength(entries_[at].point - point) < spacing_ * spacing_) return false;
      }
    }
    return true;
  }

 private:
  size_t bucketOf(Vec3f point) const {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis)
      hash = mix(hash + static_cast<int64_t>(std::floor(point[axis] / (2.0 * spacing_))));
    return hash & (buckets_.size() - 1);
  }

  struct Entry {
    Vec3f point;
    Index next;
  };
  float spacing_;
  std::vector<Index> buckets_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Index> spreadEvenly(const Job& job, std::vector<Index> candidates, size_t count, float area,
                                bool allowCoincident, const std::function<Vec3f(Index)>& placeOf) {
  if (count >= candidates.size() && allowCoincident) return candidates;
  count = min(count, candidates.size());
  const size_t darts = min(candidates.size(), count * kDartsAPoint);
  std::vector<Vec3f> places(darts);
  for (size_t i = 0; i < darts; ++i) {
    std::swap(candidates[i], candidates[i + mix(i) % (candidates.size() - i)]);
    places[i] = placeOf(candidates[i]);
  }

  // Darts that stuck are moved to the front.
  size_t stuck = 0;
  float spacing = std::sqrt(kPacking * area / max<size_t>(count, 1));
  for (int round = 0; round <= kRounds && stuck < count; ++round, spacing /= 2) {
    job.throwIfCancelled();
    SpacedPoints taken(count, round < kRounds ? max(spacing, kLeastSpacing) : kLeastSpacing);
    for (size_t i = 0; i < stuck; ++i) taken.add(places[i]);
    for (size_t i = stuck; i < darts && stuck < count; ++i) {
      if (!taken.hasRoomFor(places[i])) continue;
      taken.add(places[i]);
      std::swap(places[i], places[stuck]);
      std::swap(candidates[i], candidates[stuck++]);
    }
  }
  candidates.resize(allowCoincident ? count : stuck);
  return candidates;
}

}  // namespace meshlens
