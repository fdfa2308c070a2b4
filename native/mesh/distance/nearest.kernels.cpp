// Each node takes the place of up to seven of the Bvh's, from the root down. Then each pack climbs, and
// stretches the boxes above it.
#include "mesh/distance/nearest.hpp"

#include "core/bits.hpp"
#include "mesh/bvh/subset.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr int kWidth = Nearest::kWidth;

/// One of the Bvh's subtrees, with its leaves.
struct Branch {
  Index at, first, count;

  ML_DEVICE bool isPack() const { return count <= kWidth; }
};

/// What the nodes will be.
struct Plan {
  /// For each slot. An empty one has no leaves, and `at` becomes the node of one that is no pack.
  Buffer<Branch> branches;
  /// For each node, the slot above it.
  Buffer<Index> parents;
  Index nodeCount;
};

/// Halves the largest branch until the node is full, or has only packs.
ML_DEVICE void fillNode(const Bvh& bvh, Branch whole, Branch* branches) {
  for (int child = 0; child < kWidth; ++child) branches[child] = child == 0 ? whole : Branch{0, 0, 0};
  for (int filled = 1; filled < kWidth; ++filled) {
    int largest = 0;
    for (int child = 1; child < filled; ++child) {
      if (branches[child].count > branches[largest].count) largest = child;
    }
    const Branch split = branches[largest];
    if (split.isPack()) return;
    const Index left = split.at + 1 - split.first;
    branches[largest] = {bvh.nodes[split.at].children[0], split.first, left};
    branches[filled] = {bvh.nodes[split.at].children[1], split.at + 1, split.count - left};
  }
}

/// The nodes' numbers depend on the threads, but no search's answer depends on those.
Plan planOf(Exec& exec, const Bvh& bvh) {
  const Index leafCount = bvh.leaves.size();
  // A node with another below it is full, and any other has more than kWidth leaves.
  const size_t mostNodes = leafCount / (kWidth - 1) + 1;
  const Buffer<Branch> branches(mostNodes * kWidth);
  const Buffer<Index> parents(mostNodes), below = exec.zeroed<Index>(1);
  Index first = 0;
  for (Index end = 1; first < end; first = end, end = 1 + exec.read(below, 0)) {
    exec.forEach(end - first, [=] ML_DEVICE(size_t i) {
      const Index node = first + i;
      Branch whole{bvh.root, 0, leafCount};
      if (node == 0)
        parents[0] = kNone;
      else
        whole = branches[parents[node]], branches[parents[node]].at = node;
      fillNode(bvh, whole, &branches[node * kWidth]);
      for (Index slot = node * kWidth; slot < (node + 1) * kWidth; ++slot) {
        if (!branches[slot].isPack()) parents[1 + fetchAdd(below[0], 1)] = slot;
      }
    });
  }
  return {branches, parents, first};
}

/// Across the leaves, along their longest extent, and a third. Any axes at right angles give a true bound,
/// and a sample of the leaves gives a good one.
ML_DEVICE Vec3<Vec3f> axesOf(const Bvh& bvh, Branch branch) {
  if (branch.count == 0) return {};
  constexpr Index kSample = 16;
  const Index step = 1 + branch.count / kSample, end = branch.first + branch.count;
  Vec3f sum{0, 0, 0};
  for (Index leaf = branch.first; leaf < end; leaf += step) {
    const Vec3f normal = bvh.leaves[leaf].areaVector();
    // The two sides of a thin wall would cancel.
    sum += dot(sum, normal) < 0 ? -normal : normal;
  }
  const Vec3f normal = sum == Vec3f{0, 0, 0} ? Vec3f{0, 0, 1} : normalized(sum);
  const Vec3f u = normalized(cross(normal, std::fabs(normal.x) < 0.5f ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}));
  const Vec3f v = cross(normal, u), origin = bvh.leaves[branch.first].a;

  float count = 0, sumU = 0, sumV = 0, uu = 0, uv = 0, vv = 0;
  for (Index leaf = branch.first; leaf < end; leaf += step) {
    const Triangle3f triangle = bvh.leaves[leaf];
    for (const Vec3f corner : {triangle.a, triangle.b, triangle.c}) {
      const float a = dot(corner - origin, u), b = dot(corner - origin, v);
      ++count, sumU += a, sumV += b, uu += a * a, uv += a * b, vv += b * b;
    }
  }
  // The covariance's first eigenvector is at half the angle of this one.
  const Vec3f twice =
      normalized(Vec3f{uu - vv - (sumU * sumU - sumV * sumV) / count, 2 * (uv - sumU * sumV / count), 0});
  const Vec3f along =
      normalized(twice.x >= 0 ? u * (1 + twice.x) + v * twice.y : u * twice.y + v * (1 - twice.x));
  return {normal, along, cross(normal, along)};
}

/// A box along its own axes, as orderedBits, so that threads can stretch it together.
struct Extent {
  uint32_t low[3], high[3];

  ML_DEVICE void include(Box3f box) {
    for (int k = 0; k < 3; ++k) {
      // Near the root, few packs change anything, and all would queue for the atomic.
      if (orderedBits(box.low[k]) < loadRelaxed(low[k])) fetchMin(low[k], orderedBits(box.low[k]));
      if (orderedBits(box.high[k]) > loadRelaxed(high[k])) fetchMax(high[k], orderedBits(box.high[k]));
    }
  }
};

ML_DEVICE Box3f boxAlong(const Nearest::Node& node, int child, const Bvh& bvh, Branch pack) {
  const Vec3f x = node.axis(0, child), y = node.axis(1, child), z = node.axis(2, child);
  const auto turned = [&](Vec3f point) { return Vec3f{dot(x, point), dot(y, point), dot(z, point)}; };
  Box3f box = Box3f::empty();
  for (Index leaf = pack.first; leaf < pack.first + pack.count; ++leaf) {
    const Triangle3f triangle = bvh.leaves[leaf];
    box = box.merged(Box3f::around(turned(triangle.a), turned(triangle.b), turned(triangle.c)));
  }
  return box;
}

}  // namespace

Nearest Nearest::build(Exec& exec, const Mesh& mesh) {
  const Bvh& bvh = treeWithoutCopies(exec, mesh);
  const Plan plan = planOf(exec, bvh);
  const size_t slots = size_t{plan.nodeCount} * kWidth;
  const Buffer<Node> nodes(plan.nodeCount);
  const Buffer<Extent> extents(slots);
  exec.forEach(slots, [=] ML_DEVICE(size_t slot) {
    const Branch branch = plan.branches[slot];
    const Vec3<Vec3f> axes = axesOf(bvh, branch);
    Node& node = nodes[slot / kWidth];
    const int child = slot % kWidth;
    for (int k = 0; k < 3; ++k) {
      for (int j = 0; j < 3; ++j) node.axes[k][j][child] = axes[k][j];
      extents[slot].low[k] = orderedBits(kInfinity), extents[slot].high[k] = orderedBits(-kInfinity);
    }
    node.children[child] = branch.isPack() ? branch.first : branch.at;
    node.packSizes[child] = branch.isPack() ? branch.count : 0;
  });
  exec.forEach(slots, [=] ML_DEVICE(size_t slot) {
    const Branch pack = plan.branches[slot];
    if (pack.count == 0 || !pack.isPack()) return;
    for (Index at = slot; at != kNone; at = plan.parents[at / kWidth])
      extents[at].include(boxAlong(nodes[at / kWidth], at % kWidth, bvh, pack));
  });
  exec.forEach(slots, [=] ML_DEVICE(size_t slot) {
    Box3f box;
    for (int k = 0; k < 3; ++k)
      box.low[k] = fromOrderedBits(extents[slot].low[k]),
      box.high[k] = fromOrderedBits(extents[slot].high[k]);
    // For the rounding of a point's place along the axes.
    const float margin = largestComponent(highest(absolute(box.low), absolute(box.high))) * 0x1p-21f;
    Node& node = nodes[slot / kWidth];
    for (int k = 0; k < 3; ++k) {
      node.middles[k][slot % kWidth] = box.isEmpty() ? kInfinity : box.centre()[k];
      node.halfWidths[k][slot % kWidth] = box.isEmpty() ? 0 : box.size()[k] / 2 + margin;
    }
  });
  return {bvh, nodes};
}

}  // namespace meshlens::ML_BACKEND
