// Greedy refinement. A tile's urgency is its area times its worst mismatch, and each round halves the tiles
// above a falling threshold, so that the field is asked about many sites at once. Nine values cannot show
// what lies between them: that is for the witnesses, which are readings that a tile must also agree with.
#include "mesh/field/tiles.hpp"

#include <utility>

#include "exec/threads.hpp"
#include "mesh/field/tile.hpp"

namespace meshlens {
namespace {

/// The budget. A triangle starts with two tiles, and each halving adds one. A jump takes many more than a
/// bend, as no size of tile resolves it. That is under a million sites to read, and 4 MB on the way to the
/// panel.
constexpr size_t kMostTriangles = 30'000, kMostHalvings = 40'000, kMostHalvingsWithJumps = 80'000;
/// A mismatch that no colour scale shows.
constexpr float kTolerance = 0.01f;
/// A bend above this is taken for a jump, where the field has any.
constexpr float kJump = 0.05f;
/// The Mismatch's floor: a share of the largest value, and in the frame no less than makes rounding
/// tolerable.
constexpr double kFloorShare = 0.02, kLeastFloor = 2e-4;
/// In the samples' spacing, which is one to three pixels when the whole mesh is in view: the least side of a
/// tile that is still halved, and the least triangle that gets tiles.
constexpr double kFinestTile = 1.0 / 24, kLeastTriangle = 0.75;
/// A tile has reached an extreme when one of its values is this near, as a share.
constexpr float kReached = 0.004f;
/// In u or v. Below this, float32 cannot tell a tile's points apart.
constexpr float kNarrowest = 0x1p-21f;
constexpr float kThresholdFall = 0.6f;

/// These mirror Tiles in extension/protocol/mesh.ts.
constexpr Index kHalvedBit = 4, kKindBits = 3;

struct Witness {
  TilePoint at;
  float value;
  bool isExtreme;
  /// The next in the same tile, or kNone.
  Index next;
};

struct Node {
  Tile tile;
  /// The node at the top of its tree, which is 2 × the tiled triangle's number + the half.
  Index root;
  Index witnesses = kNone;
  /// Its first child, or kNone for a leaf.
  Index children = kNone;
  /// Along which it has been halved, or would best be.
  int axis = 0;
  /// For a finished leaf: bit 0 where its values jump along u, and bit 1 along v.
  Index jumps = 0;
};

class Tiler {
 public:
  Tiler(const Job& job, const HostSurface& surface, const Field& field, const Survey& survey,
        const TileOptions& options)
      : job_(job),
        surface_(surface),
        field_(field),
        survey_(survey),
        options_(options),
        mismatch_{floorOf()} {}

  Value run() {
    chooseTriangles();
    if (triangles_.empty()) return nullptr;
    plantRoots();
    for (float threshold = kInfinity;;) {
      job_.progress("Refining the map", min(1.0, static_cast<double>(halvings()) / budget()));
      const std::vector<Index> urgent = mostUrgent(threshold);
      if (urgent.empty()) break;
      halve(urgent);
    }
    if (options_.jumps) markJumps();
    return described();
  }

 private:
  float floorOf() const {
    double largest = 0;
    for (const SiteReading& extreme : survey_.extremes) largest = max(largest, std::fabs(extreme.value));
    return max(kFloorShare * largest, surface_.frame.toWorldLength(kLeastFloor));
  }

  size_t budget() const { return options_.jumps ? kMostHalvingsWithJumps : kMostHalvings; }
  size_t halvings() const { return nodes_.size() / 2 - triangles_.size(); }

  /// What the layer shows at a site, without tiles.
  float untiled(Site site, const Triangle3d& p) const {
    if (options_.domain == Domain::face) return options_.values[surface_.cut.face(site.triangle)];
    const Vec3d point = site.point.as<double>(), normal = p.areaVector();
    double sum = 0;
    for (int k = 0; k < 3; ++k) {
      const double weight = dot(areaVector(point, p[nextCorner(k)], p[previousCorner(k)]), normal);
      sum += weight * options_.values[surface_.cut.vertices[site.triangle][k]];
    }
    return sum / squaredLength(normal);
  }

  /// Those that hold an extreme, and then those on which the layer is most at fault.
  void chooseTriangles() {
    std::vector<std::pair<Index, float>> faults;
    for (const SiteReading& reading : survey_.readings) {
      const Triangle3d p = surface_.corners(reading.site.triangle);
      if (p.box().diagonal() < kLeastTriangle * survey_.spacing || p.area() == 0) continue;
      const float mismatch = mismatch_(reading.value, untiled(reading.site, p));
      if (mismatch <= kTolerance) continue;
      const float fault = mismatch * p.area();
      if (faults.empty() || faults.back().first != reading.site.triangle)
        faults.push_back({reading.site.triangle, 0});
      faults.back().second = max(faults.back().second, fault);
    }
    for (const auto& [site, value] : survey_.extremes) {
      const Triangle3d p = surface_.corners(site.triangle);
      if (p.area() > 0 && !reaches(untiled(site, p), value)) faults.push_back({site.triangle, kInfinity});
    }
    // Each triangle once, with its worst fault.
    std::ranges::sort(faults, std::greater{});
    const auto repeats = std::ranges::unique(faults, {}, &std::pair<Index, float>::first);
    faults.erase(repeats.begin(), repeats.end());
    std::ranges::stable_sort(faults, std::greater{}, &std::pair<Index, float>::second);
    for (size_t i = 0; i < min(faults.size(), kMostTriangles); ++i) triangles_.push_back(faults[i].first);
    std::ranges::sort(triangles_);
  }

  bool reaches(float value, float extreme) const {
    return std::fabs(value - extreme) <=
           kReached * std::fabs(extreme) + surface_.frame.toWorldLength(kLeastFloor) * kTolerance;
  }

  Site siteAt(Index root, TilePoint at) const {
    return {halves_[root / 2].pointAt(root % 2, at).as<float>(), triangles_[root / 2]};
  }

  void plantRoots() {
    // A tip is one point, and the halves share the altitude, which leaves 11 points of the 18.
    constexpr int kPoints = 11, kPointOf[2][9] = {{0, 1, 2, 0, 3, 4, 0, 5, 6}, {7, 8, 2, 7, 9, 4, 7, 10, 6}};
    const Tile whole{{0, 0}, {1, 1}};
    for (const Index triangle : triangles_) halves_.push_back(Halves::of(surface_.corners(triangle)));
    const Array<Site> sites(kPoints * triangles_.size());
    const auto pointOf = [&](Index root, int slot) {
      return kPoints * (root / 2) + kPointOf[root % 2][slot];
    };
    for (Index root = 0; root < 2 * triangles_.size(); ++root) {
      for (int slot = 0; slot < 9; ++slot) sites[pointOf(root, slot)] = siteAt(root, whole.pointOf(slot));
    }
    const Array<double> values = field_(sites);
    for (Index root = 0; root < 2 * triangles_.size(); ++root) {
      nodes_.push_back({whole, root});
      for (int slot = 0; slot < 9; ++slot) nodes_[root].tile.values[slot] = values[pointOf(root, slot)];
    }

    for (const SiteReading& reading : survey_.readings) addWitness(reading, false);
    for (const SiteReading& reading : survey_.extremes) addWitness(reading, true);
    judgeFrom(0, {});
  }

  void addWitness(const SiteReading& reading, bool isExtreme) {
    const auto found = std::ranges::lower_bound(triangles_, reading.site.triangle);
    if (found == triangles_.end() || *found != reading.site.triangle) return;
    const Index tiled = found - triangles_.begin();
    const auto [half, at] = halves_[tiled].locate(reading.site.point.as<double>());
    addWitness(2 * tiled + half, at, reading.value, isExtreme);
  }

  void addWitness(Index node, TilePoint at, float value, bool isExtreme) {
    witnesses_.push_back({at, value, isExtreme, nodes_[node].witnesses});
    nodes_[node].witnesses = witnesses_.size() - 1;
  }

  /// How much of a surprise a value is to a tile. One that is bent already expects anything between the
  /// values around, or each witness beside a jump would have it cut along the jump as well as across.
  float surprise(const Tile& tile, bool isBent, TilePoint at, float value) const {
    const Tile::Around around = tile.around(at);
    if (!isBent) return mismatch_(value, around.blend);
    float least = kInfinity;
    bool hasBelow = false, hasAbove = false;
    for (const float near : around.values)
      least = min(least, mismatch_(value, near)), hasBelow |= near <= value, hasAbove |= near >= value;
    return hasBelow && hasAbove ? 0 : least;
  }

  /// Sets a leaf's urgency, which is zero if it is done, and the axis to halve it along.
  void judge(Index index) {
    Node& node = nodes_[index];
    const Tile& tile = node.tile;
    const float bends[2] = {tile.bend(0, mismatch_), tile.bend(1, mismatch_)};
    float surprised = 0;
    bool missesExtreme = false;
    for (Index w = node.witnesses; w != kNone; w = witnesses_[w].next) {
      const Witness& witness = witnesses_[w];
      surprised =
          max(surprised, surprise(tile, max(bends[0], bends[1]) > kTolerance, witness.at, witness.value));
      if (witness.isExtreme)
        missesExtreme |=
            std::ranges::none_of(tile.values, [&](float value) { return reaches(value, witness.value); });
    }

    const Halves& halves = halves_[node.root / 2];
    const double base = halves.lengthOf(node.root % 2), height = length(halves.altitude);
    const float spans[2] = {tile.high[0] - tile.low[0], tile.high[1] - tile.low[1]};
    const double sides[2] = {spans[0] * std::hypot(base, height * tile.high[1]),
                             spans[1] * height * tile.high[0]};
    const double area = spans[0] * spans[1] * base * height * tile.middle(0);
    double highest = 0;
    urgencies_[index] = 0;
    for (int axis = 0; axis < 2; ++axis) {
      const float fault = missesExtreme ? 1 : max(bends[axis], surprised);
      const bool isFinest =
          spans[axis] <= kNarrowest || (!missesExtreme && sides[axis] < kFinestTile * survey_.spacing);
      if (isFinest || fault <= kTolerance || fault * sides[axis] <= highest) continue;
      highest = fault * sides[axis];
      node.axis = axis;
      urgencies_[index] = missesExtreme ? kInfinity : fault * area;
    }
  }

  /// Judges the nodes from `first` on, which are new, and some older leaves.
  void judgeFrom(Index first, std::vector<Index> leaves) {
    std::erase_if(leaves, [&](Index leaf) { return leaf >= first; });
    std::ranges::sort(leaves);
    leaves.erase(std::ranges::unique(leaves).begin(), leaves.end());
    for (Index node = first; node < nodes_.size(); ++node) leaves.push_back(node);
    urgencies_.resize(nodes_.size());
    parallelBlocks(job_, leaves.size(), 256, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) judge(leaves[i]);
    });
  }

  /// The leaves to halve next, in order. Lowers the threshold. Those that miss an extreme are beyond the
  /// budget.
  std::vector<Index> mostUrgent(float& threshold) const {
    float highest = 0;
    for (const float urgency : urgencies_) highest = urgency < kInfinity ? max(highest, urgency) : highest;
    threshold = min(threshold, highest) * kThresholdFall;
    std::vector<Index> urgent;
    size_t room = budget() - min(budget(), halvings()), missing = 0;
    for (Index node = 0; node < urgencies_.size(); ++node) {
      if (urgencies_[node] > threshold) urgent.push_back(node), missing += urgencies_[node] == kInfinity;
    }
    room = max(room, missing);
    if (urgent.size() <= room) return urgent;
    std::ranges::stable_sort(urgent, std::greater{}, [&](Index node) { return urgencies_[node]; });
    urgent.resize(room);
    std::ranges::sort(urgent);
    return urgent;
  }

  void halve(const std::vector<Index>& parents) {
    const Index first = nodes_.size();
    const Array<Site> sites(6 * parents.size());
    for (const Index parent : parents) {
      const Node old = nodes_[parent];
      const Index children = nodes_[parent].children = nodes_.size();
      urgencies_[parent] = 0;
      for (int upper = 0; upper < 2; ++upper) {
        nodes_.push_back({.tile = old.tile.halved(old.axis, upper), .root = old.root, .axis = old.axis});
        for (int row = 0; row < 3; ++row) {
          const TilePoint at = nodes_.back().tile.pointOf(Tile::slot(old.axis, 1, row));
          sites[3 * (children + upper - first) + row] = siteAt(old.root, at);
        }
      }
      for (Index w = old.witnesses; w != kNone;) {
        Witness& witness = witnesses_[w];
        Index& list = nodes_[children + (witness.at[old.axis] >= old.tile.middle(old.axis))].witnesses;
        w = std::exchange(witness.next, std::exchange(list, w));
      }
    }

    const Array<double> values = field_(sites);
    std::vector<std::pair<Index, int>> news;
    for (Index child = first; child < nodes_.size(); ++child) {
      Node& node = nodes_[child];
      for (int row = 0; row < 3; ++row) {
        const auto at = [&](int along) -> float& {
          return node.tile.values[Tile::slot(node.axis, along, row)];
        };
        at(1) = values[3 * (child - first) + row];
        if (row != 1 && mismatch_(at(1), (at(0) + at(2)) / 2) > kTolerance) news.push_back({child, row});
      }
    }
    std::vector<Index> told;
    for (const auto& [child, row] : news) tellNeighbour(nodes_[child], row == 2, told);
    judgeFrom(first, std::move(told));
  }

  /// A new value on a tile's border is a witness for the tile beyond. So a narrow feature, once it is found,
  /// is followed from tile to tile.
  void tellNeighbour(const Node& node, bool upper, std::vector<Index>& told) {
    const int across = 1 - node.axis, slot = Tile::slot(node.axis, 1, upper ? 2 : 0);
    const TilePoint at = node.tile.pointOf(slot);
    const bool onAltitude = across == 0 && at[0] == 1;
    if (!onAltitude && (at[across] == 0 || at[across] == 1)) return;
    Index beyond = node.root ^ onAltitude;
    while (nodes_[beyond].children != kNone) {
      const Node& above = nodes_[beyond];
      const float middle = above.tile.middle(above.axis);
      beyond = above.children + (at[above.axis] == middle ? upper : at[above.axis] > middle);
    }
    addWitness(beyond, at, node.tile.values[slot], false);
    told.push_back(beyond);
  }

  Index jumpsOf(const Tile& tile) const {
    return (tile.bend(0, mismatch_) > kJump) | (tile.bend(1, mismatch_) > kJump) << 1;
  }

  bool holdsExtreme(const Node& node) const {
    for (Index w = node.witnesses; w != kNone; w = witnesses_[w].next) {
      if (witnesses_[w].isExtreme) return true;
    }
    return false;
  }

  /// Where values jump, each is drawn as far as halfway to the next. One on the triangle's very side is a
  /// poor choice for that, since the hairline along a sharp edge would widen to a quarter of the tile. It is
  /// read again, in the middle of what it stands for.
  void markJumps() {
    std::vector<Site> sites;
    std::vector<float*> targets;
    for (Node& node : nodes_) {
      if (node.children == kNone) node.jumps = jumpsOf(node.tile);
      if (node.jumps == 0 || holdsExtreme(node)) continue;
      Tile& tile = node.tile;
      for (int slot = 0; slot < 9; ++slot) {
        TilePoint at = tile.pointOf(slot);
        for (int axis = 0; axis < 2; ++axis) {
          if (node.jumps >> axis & 1 && (at[axis] == 0 || at[axis] == 1))
            at[axis] += (tile.middle(axis) - at[axis]) / 4;
        }
        if (at != tile.pointOf(slot))
          sites.push_back(siteAt(node.root, at)), targets.push_back(&tile.values[slot]);
      }
    }
    if (sites.empty()) return;
    const Array<double> values = field_(Array<Site>::adopt(std::move(sites)));
    for (size_t i = 0; i < targets.size(); ++i) *targets[i] = values[i];
    for (Node& node : nodes_) node.jumps |= node.jumps ? jumpsOf(node.tile) : 0;
  }

  Value described() const {
    const Array<float> apexes(triangles_.size()), values(9 * (2 * triangles_.size() + halvings()));
    for (size_t i = 0; i < halves_.size(); ++i) apexes[i] = 2 * halves_[i].apex + halves_[i].foot;
    const Array<Index> nodes(nodes_.size());
    Index tiles = 0;
    for (Index i = 0; i < nodes.size(); ++i) {
      const Node& node = nodes_[i];
      if (node.children != kNone) {
        nodes[i] = node.children << kKindBits | kHalvedBit | node.axis;
        continue;
      }
      std::ranges::copy(node.tile.values, &values[9 * tiles]);
      nodes[i] = tiles++ << kKindBits | node.jumps;
    }
    return record({{"triangles", Array<Index>::adopt(triangles_)},
                   {"apexes", apexes},
                   {"nodes", nodes},
                   {"values", values}});
  }

  const Job& job_;
  const HostSurface& surface_;
  const Field& field_;
  const Survey& survey_;
  const TileOptions& options_;
  const Mismatch mismatch_;
  /// The tiled triangles, ascending, and the halves of each.
  std::vector<Index> triangles_;
  std::vector<Halves> halves_;
  std::vector<Node> nodes_;
  std::vector<float> urgencies_;
  std::vector<Witness> witnesses_;
};

}  // namespace

Value tilesOf(const Job& job, const HostSurface& surface, const Field& field, const Survey& survey,
              const TileOptions& options) {
  return Tiler(job, surface, field, survey, options).run();
}

}  // namespace meshlens
