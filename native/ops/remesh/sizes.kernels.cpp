// Sizes as in Dunyach, Vanderhaeghe, Barthe and Botsch 2013, but from the distances that are measured rather
// than from curvature, of which a CAD file's long triangles say little.
#include "core/bits.hpp"
#include "ops/remesh/passes.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// The least sizes, for nearness and for angles. The first keeps a rough scan from asking for ever more.
constexpr float kFinestOnBend = 0.25f, kFinestInGap = 1.0f / 16;
/// A triangle across a gap has angles above about 20° while its sides are at most this many times the gap.
constexpr float kSidesInGap = 2.5f;
/// Edges run to a third above their size, so the size is set below the length that would just do.
constexpr float kMargin = 0.8f;
/// Sizes grow by at most this much for each edge length of distance.
constexpr float kGrade = 0.4f;
/// Enough to grow from the least size to the full one.
constexpr int kGradings = 8;

/// The sizes that a triangle asks of its vertices.
struct Wish {
  float forBend = 1, forGap = 1;

  /// In a gap far below the finest size there would only be more poor triangles.
  ML_DEVICE float sizeAbove(float finest) const {
    return max(finest, forGap > finest / 2 ? min(forBend, forGap) : forBend);
  }
};

ML_DEVICE Wish wishOf(const Work& work, Index t) {
  const Net& net = work.net;
  const Facet facet = work.facetAt(3 * t);
  const bool isPlain = work.isPlainlyGood(facet);
  float error = isPlain ? 0 : work.errorOf(facet);
  bool mayShrink = true;
  for (Index half = 3 * t; half < 3 * t + 3; ++half) {
    if (net.roles[net.from(half)] == Role::free || !net.isLine(half)) continue;
    if (work.guide.holds[net.tracks[half]] >= Hold::joint) return {};
    const Vec3f start = net.point(net.from(half)), end = net.point(net.to(half)),
                apex = net.point(net.apex(half));
    error = max(error, work.guide.strayOf(net.tracks[half], start, end));
    // No smaller triangle mends an angle between two lines.
    mayShrink &= !net.isLine(previousAround(half)) ||
                 squaredLength(end - apex) > min(squaredLength(end - start), squaredLength(apex - start));
  }
  Wish wish;
  if (isPlain && error == 0) return wish;
  const float longest = std::sqrt(facet.squaredLongest()), edge = work.aim.edge;
  // The distance falls as the square of the length.
  if (error > work.aim.tolerance)
    wish.forBend =
        max(kFinestOnBend, kMargin * min(longest / edge, 1.0f) * std::sqrt(work.aim.tolerance / error));
  if (mayShrink && facet.quality() < kFair)
    wish.forGap = min(1.0f, kSidesInGap * 2 * net.corners(t).area() / (longest * edge));
  return wish;
}

/// About how many triangles the wishes would add, in sixteenths. A row of smaller ones, with the grading
/// beside it, has about three for each of their edge lengths.
uint64_t costOf(Exec& exec, const Work& work, const Buffer<Index>& wishing, const Buffer<Wish>& wishes,
                float finest) {
  return exec.reduce(wishing.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t i) {
    const Index t = wishing[i];
    const float now = work.net.nodes[work.net.triangles[t].x].size, wanted = wishes[t].sizeAbove(finest);
    const float longest = std::sqrt(work.facetAt(3 * t).squaredLongest()) / work.aim.edge;
    return static_cast<uint64_t>(16 * 3 * min(longest, 2.0f) * max(1 / wanted - 1 / now, 0.0f));
  });
}

}  // namespace

void refineSizes(Exec& exec, const Work& work, uint64_t& room) {
  const Net net = work.net;
  const Buffer<Wish> wishes(net.triangles.size());
  const Buffer<Index> wishing = exec.select(wishes.size(), [=] ML_DEVICE(size_t t) {
    wishes[t] = net.has(t) ? wishOf(work, t) : Wish{};
    return min(wishes[t].forBend, wishes[t].forGap) < 1;
  });
  float finest = kFinestInGap;
  for (; finest < 1; finest *= 2) {
    if (const uint64_t cost = costOf(exec, work, wishing, wishes, finest) / 16; cost <= room) {
      room -= cost;
      break;
    }
  }
  if (wishing.empty() || finest >= 1) return;

  // As bits, which for positive floats are in the same order.
  const Buffer<uint32_t> asked = exec.filled(net.nodes.size(), bitCast<uint32_t>(1.0f));
  exec.forEach(wishing.size(), [=] ML_DEVICE(size_t i) {
    const uint32_t size = bitCast<uint32_t>(wishes[wishing[i]].sizeAbove(finest));
    for (int k = 0; k < 3; ++k) fetchMin(asked[net.triangles[wishing[i]][k]], size);
  });
  const float grade = kGrade / work.aim.edge;
  for (int pass = 0; pass < kGradings; ++pass) {
    const Buffer<Index> lowered = exec.select(asked.size(), [=] ML_DEVICE(size_t vertex) {
      const float size = bitCast<float>(asked[vertex]);
      if (size == 1 || size >= net.nodes[vertex].size) return false;
      net.nodes[vertex].size = size;
      return true;
    });
    if (lowered.empty()) break;
    exec.forEach(lowered.size(), [=] ML_DEVICE(size_t i) {
      const Node node = net.nodes[lowered[i]];
      const auto ask = [&](Index vertex) {
        fetchMin(asked[vertex],
                 bitCast<uint32_t>(node.size + grade * length(net.point(vertex) - node.point)));
      };
      net.forEachCorner(lowered[i], [&](Index corner) { ask(net.to(corner)), ask(net.apex(corner)); });
    });
  }
}

}  // namespace meshlens::ML_BACKEND::remeshing
