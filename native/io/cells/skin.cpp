// Equal sides have the same lowest point. So the sides are dealt into bins by that point, and each bin is
// matched in a hash table that fits a core's cache.
#include "io/cells/skin.hpp"

#include "core/bits.hpp"
#include "io/assembly.hpp"
#include "io/reshape.hpp"

namespace meshlens::io {
namespace {

/// 256 points of a tetrahedral mesh are the lowest of about 6,000 sides.
constexpr int kBinBits = 8;
/// Each task that deals keeps a count for every bin.
constexpr size_t kDealers = 32;

/// The sides of one cell in one bin: a bit for each where the shape is fixed, and otherwise one side.
struct DealtSides {
  Index cell;
  Index sides;
};

struct SideKey {
  /// The sum of the points' hashes, which does not depend on where a cell starts the side, or which way it
  /// runs.
  uint64_t hash = 0;
  /// kNone for a side that has collapsed to an edge or a point.
  Index lowest = kNone;
};

uint64_t hashOfPoint(Index point) { return mix(uint64_t{point} + 1); }

/// `pointAt` gives corner k's point.
template <class PointAt>
SideKey keyOfSide(size_t size, const PointAt& pointAt) {
  SideKey key;
  if (size < 3) return key;
  // The same as below, without its branches, for what most sides are.
  if (size == 3) {
    const Triangle corners{pointAt(0), pointAt(1), pointAt(2)};
    if (repeatsVertex(corners)) return key;
    return {hashOfPoint(corners.x) + hashOfPoint(corners.y) + hashOfPoint(corners.z),
            min(corners.x, min(corners.y, corners.z))};
  }
  size_t distinct = 0;
  for (Index k = 0, previous = pointAt(size - 1); k < size; ++k) {
    const Index point = pointAt(k);
    // Solvers write a wedge or a tetrahedron as a hexahedron that repeats nodes.
    if (point == previous) continue;
    key.hash += hashOfPoint(point);
    key.lowest = min(key.lowest, point);
    previous = point;
    ++distinct;
  }
  return distinct < 3 ? SideKey() : key;
}

Distinct distinctPlaces(const Job& job, const Positions& points) {
  const auto find = [&]<class T>(const Array<T>& coordinates) {
    const Array<T> plain(coordinates.size());
    // The sum is never a negative zero.
    std::ranges::transform(coordinates, plain.begin(), [](T value) { return value + T{0}; });
    return findDistinct(job, plain.template as<uint32_t>(), 3 * sizeof(T) / sizeof(uint32_t));
  };
  return points.wide.empty() ? find(points.single.as<float>()) : find(points.wide.as<double>());
}

class SideMatcher {
 public:
  struct Matches {
    std::vector<SkinSide> skin;
    uint64_t buried = 0, crowded = 0;
  };

  SideMatcher(const Job& job, const CellMesh& cells)
      : onVolume(cells.cellCount(), 0),
        binCount((cells.points.size() >> kBinBits) + 1),
        cells_(cells),
        places_(distinctPlaces(job, cells.points).numbers),
        binStarts_(binCount + 1) {
    const size_t share = divideUp(cells.cellCount(), kDealers);
    const Array<size_t> next(uint64_t{kDealers} * binCount, 0);
    const auto dealAll = [&](const auto& take) {
      parallelBlocks(job, cells.cellCount(), share, [&](size_t begin, size_t end) {
        size_t* own = &next[begin / share * binCount];
        for (size_t cell = begin; cell < end; ++cell) {
          if (cell % kLightBlock == 0) job.throwIfCancelled();
          deal(cell, [&](Index bin, Index sides) {
            take(own[bin]++, DealtSides{static_cast<Index>(cell), sides});
          });
        }
      });
    };
    dealAll([](size_t, DealtSides) {});
    size_t total = 0;
    for (size_t bin = 0; bin < binCount; ++bin) {
      binStarts_[bin] = total;
      for (size_t dealer = 0; dealer < kDealers; ++dealer) {
        const size_t count = next[dealer * binCount + bin];
        next[dealer * binCount + bin] = total;
        total += count;
      }
    }
    dealt_ = Array<DealtSides>(binStarts_[binCount] = total);
    dealAll([&](size_t at, DealtSides sides) { dealt_[at] = sides; });
  }

  void match(size_t firstBin, size_t endBin, Matches& matches) const {
    struct Side {
      SideKey key;
      Index cell, side;
      bool ofVolume;
    };
    /// Those of a bin that are equal.
    struct Tally {
      Index first, volumes = 0, volume = kNone, cover = kNone;
    };
    std::vector<Side> sides;
    std::vector<Tally> tallies;
    std::vector<Index> slots;
    std::vector<std::pair<Index, Index>> elements;
    for (size_t bin = firstBin; bin < endBin; ++bin) {
      sides.clear(), tallies.clear(), elements.clear();
      for (size_t at = binStarts_[bin]; at < binStarts_[bin + 1]; ++at) {
        prefetch(at);
        const Index cell = dealt_[at].cell;
        const bool ofVolume = cells_.shapeOf(cell).isVolume();
        forEachKey(dealt_[at], [&](Index side, SideKey key) {
          if (key.lowest != kNone) sides.push_back({key, cell, side, ofVolume});
        });
      }
      slots.assign(std::bit_ceil(2 * sides.size() + 1), kNone);
      for (Index index = 0; index < sides.size(); ++index) {
        const Side& side = sides[index];
        Index* slot;
        for (size_t probe = side.key.hash;; ++probe) {
          slot = &slots[probe & (slots.size() - 1)];
          if (*slot == kNone) {
            *slot = tallies.size();
            tallies.push_back({index});
          }
          const SideKey& held = sides[tallies[*slot].first].key;
          if (held.hash == side.key.hash && held.lowest == side.key.lowest) break;
        }
        Tally& tally = tallies[*slot];
        if (side.ofVolume) {
          ++tally.volumes, tally.volume = index;
        } else {
          tally.cover = min(tally.cover, side.cell);
          elements.emplace_back(side.cell, *slot);
        }
      }
      for (const Tally& tally : tallies) {
        if (tally.volumes == 1)
          matches.skin.push_back({sides[tally.volume].cell, sides[tally.volume].side, tally.cover});
        // Four meet where a cohesive element of no thickness lies between two cells.
        matches.crowded += tally.volumes > 2 && tally.volumes % 2 == 1;
      }
      for (const auto& [cell, tally] : elements) {
        onVolume[cell] = tallies[tally].volumes > 0;
        matches.buried += tallies[tally].volumes > 1;
      }
    }
  }

  const Array<uint8_t> onVolume;
  const size_t binCount;

 private:
  using Corners = std::array<Index, kMostCorners>;

  Corners cornersOf(Index cell, const CellShape& shape) const {
    Corners corners;
    const Index* nodes = cells_.nodesOf(cell).data();
    for (Index k = 0; k < shape.corners; ++k) corners[k] = places_[nodes[k]];
    return corners;
  }

  SideKey keyOfRing(Index cell, Index side) const {
    const std::span<Index> ring = cells_.ringOf(cell, side);
    return keyOfSide(ring.size(), [&](size_t k) { return places_[ring[k]]; });
  }

  /// Calls take(bin, sides) for each DealtSides of the cell.
  template <class Take>
  void deal(Index cell, const Take& take) const {
    const CellShape& shape = cells_.shapeOf(cell);
    const auto dealRing = [&](Index side) {
      if (const Index lowest = keyOfRing(cell, side).lowest; lowest != kNone) take(lowest >> kBinBits, side);
    };
    if (shape.kind == CellKind::polygon) return dealRing(0);
    if (shape.kind == CellKind::polyhedron) {
      for (const Index side : cells_.sidesOfPolyhedron(cell)) dealRing(side);
      return;
    }
    const Corners corners = cornersOf(cell, shape);
    const size_t count = shape.sides.size();
    std::array<Index, kMostSides> bins;
    for (size_t s = 0; s < count; ++s) {
      const CellShape::Side& side = shape.sides[s];
      Index lowest = min(corners[side.corners[0]], min(corners[side.corners[1]], corners[side.corners[2]]));
      for (size_t k = 3; k < side.size; ++k) lowest = min(lowest, corners[side.corners[k]]);
      bins[s] = lowest >> kBinBits;
    }
    for (Index left = (1u << count) - 1; left != 0;) {
      const Index bin = bins[std::countr_zero(left)];
      Index sides = 0;
      for (size_t s = 0; s < count; ++s) sides |= Index{bins[s] == bin} << s;
      take(bin, sides);
      left &= ~sides;
    }
  }

  template <class Take>
  void forEachKey(DealtSides dealt, const Take& take) const {
    const CellShape& shape = cells_.shapeOf(dealt.cell);
    if (shape.sides.empty()) return take(dealt.sides, keyOfRing(dealt.cell, dealt.sides));
    const Corners corners = cornersOf(dealt.cell, shape);
    for (Index left = dealt.sides; left != 0; left &= left - 1) {
      const Index s = std::countr_zero(left);
      const CellShape::Side& side = shape.sides[s];
      take(s, keyOfSide(side.size, [&](size_t k) { return corners[side.corners[k]]; }));
    }
  }

  /// A mesher leaves neighbouring cells far apart in memory.
  void prefetch(size_t at) const {
    constexpr size_t kAhead = 8;
    if (at + 2 * kAhead >= dealt_.size()) return;
    __builtin_prefetch(&cells_.starts[dealt_[at + 2 * kAhead].cell]);
    __builtin_prefetch(&cells_.types[dealt_[at + 2 * kAhead].cell]);
    __builtin_prefetch(cells_.nodesOf(dealt_[at + kAhead].cell).data());
  }

  const CellMesh& cells_;
  const Array<Index> places_;
  const Array<size_t> binStarts_;
  Array<DealtSides> dealt_;
};

}  // namespace

CellSkin findSkin(Job& job, const CellMesh& cells) {
  constexpr size_t kBinsPerTask = 16;
  job.progress("Finding the surface", 0);
  const SideMatcher matcher(job, cells);
  std::vector<SideMatcher::Matches> found(divideUp(matcher.binCount, kBinsPerTask));
  parallelBlocks(job, matcher.binCount, kBinsPerTask,
                 [&](size_t begin, size_t end) { matcher.match(begin, end, found[begin / kBinsPerTask]); });

  CellSkin skin{{}, matcher.onVolume};
  uint64_t buried = 0, crowded = 0;
  for (const SideMatcher::Matches& matches : found) {
    skin.sides.insert(skin.sides.end(), matches.skin.begin(), matches.skin.end());
    buried += matches.buried, crowded += matches.crowded;
  }
  if (skin.sides.empty()) refuse("has volumes without a surface. Is each cell listed twice, or flat?");
  std::ranges::sort(skin.sides, {},
                    [](const SkinSide& side) { return uint64_t{side.cell} << 32 | side.side; });
  if (buried > 0) job.warn("Left out " + counted(buried, "surface element") + " inside the volume.");
  if (crowded > 0)
    job.warn("Left out " + counted(crowded, "face") +
             " that more than two cells share. Are cells listed twice?");
  return skin;
}

}  // namespace meshlens::io
