// The cheapest edges compete, and those that are cheapest in their neighbourhood win (Luby 1986).
#include "mesh/reduce/rules.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Each pass finds winners among the edges that the earlier ones left free, and so finds fewer. It must stay
/// below 17, since a bid holds it in four bits.
constexpr int kPasses = 4;
/// The share of the edges, cheapest first, that may compete. More would take fewer rounds, but let dear edges
/// go while cheap ones remain. Rough rounds can afford that.
constexpr double kShare = 0.2, kRoughShare = 0.4;
/// Enough to find that share to within about one edge in a hundred.
constexpr size_t kKeySamples = 4096;

ML_DEVICE uint32_t keyOf(float cost, Index slot, uint32_t round) {
  if (!(cost < kInfinity)) return kNone;
  uint32_t hash = (slot + round * 0x632be5abu) * 0x9e3779b1u;
  hash = (hash ^ hash >> 15) * 0x85ebca6bu;
  return (bitCast<uint32_t>(cost) << 1 >> (32 - kCostBits)) << kHashBits | hash >> (32 - kHashBits);
}

/// For each slot, its edge's key. An edge is priced from one end, and has kNone at the other.
template <Pricing kPricing>
Buffer<uint32_t> priceEdges(Exec& exec, const Rules& rules, const RoundPlan& plan) {
  const Buffer<uint32_t> keys = exec.filled(rules.stars.spokes.size(), kNone);
  exec.forEach(rules.stars.vertices.size(), [=] ML_DEVICE(size_t a) {
    const Vertex& vertex = rules.stars.vertices[a];
    if (vertex.isHub) return;
    const Star star = rules.stars[a];
    const Index firstSlot = rules.stars.corners.starts[a];
    // Listing them first spares the processor a branch that it cannot predict.
    uint8_t mine[Stars::kMostFaces];
    Index count = 0;
    for (Index i = 0; i < star.size; ++i) {
      const Index b = star.spokes[i].next;
      mine[count] = i;
      count += (b > a) | (vertex.traits & kUnpaired && star.arrivingFrom(b) == star.size);
    }
    for (Index k = 0; k < count; ++k) {
      const Index i = mine[k], b = star.spokes[i].next;
      const Vertex& other = rules.stars.vertices[b];
      if (other.isHub || plan.refusals.has(vertex.point, other.point)) continue;
      const float cost = kPricing == Pricing::rough   ? Rules::roughCost(vertex, other)
                         : kPricing == Pricing::exact ? rules.cheapest(a, b).cost
                                                      : rules.allowed(a, b, true).cost;
      keys[firstSlot + i] = keyOf(cost, firstSlot + i, plan.number);
    }
  });
  return keys;
}

/// Takes the keys from the edges whose faces are more than `most` triangles.
void passOverLarger(Exec& exec, const Draft& draft, const Stars& stars, const Buffer<uint32_t>& keys,
                    size_t most) {
  exec.forEach(keys.size(), [=] ML_DEVICE(size_t slot) {
    if (keys[slot] == kNone) return;
    const Star star = stars[vertexAt(draft.triangles, stars.corners.members[slot])];
    Index removed = 0;
    for (Index i = 0; i < star.size; ++i)
      removed += star.spokes[i].has(stars.spokes[slot].next) ? draft.sidesOf(star.corners[i] / 3) : 0;
    if (removed > most) keys[slot] = kNone;
  });
}

/// The dearest key that may compete, estimated from a sample.
uint32_t dearestKey(Exec& exec, const Buffer<uint32_t>& keys, const RoundPlan& plan) {
  const size_t slots = keys.size(), count = min(slots, kKeySamples);
  const uint64_t round = plan.number;
  const Array<uint32_t> sample = exec.download(exec.tabulate<uint32_t>(
      count, [=] ML_DEVICE(size_t i) { return keys[count == slots ? i : mix(round << 32 | i) % slots]; }));
  const size_t priced = std::remove(sample.begin(), sample.end(), kNone) - sample.begin();
  if (priced == 0) return kNone - 1;
  // Near the target only the cheapest edges compete: three for each collapse that is still needed, since most
  // lose to a neighbour. At least one edge in 64 does, which keeps the last rounds few.
  const double needed = max(1.5 * plan.excess * count / slots, priced / 64.0);
  const double share = plan.pricing == Pricing::rough ? kRoughShare : kShare;
  const size_t rank = min<double>(min(share * priced, needed), priced - 1);
  std::nth_element(sample.begin(), sample.begin() + rank, sample.begin() + priced);
  return sample[rank];
}

enum class Standing : uint32_t { competing, out, won };

struct alignas(16) Candidate {
  Index a, b;
  uint32_t key;
  Standing standing;

  /// No two are equal, and a later pass's are all lower than an earlier one's.
  ML_DEVICE uint64_t bid(int pass, size_t index) const {
    return uint64_t(kPasses - 1 - pass) << 60 | uint64_t{key} << 32 | index;
  }
};

/// Decides each candidate's standing, and returns where the winners' vertices go.
Buffer<Vec3f> compete(Exec& exec, const Rules& rules, const Buffer<Candidate>& candidates, Pricing pricing) {
  const size_t vertexCount = rules.stars.vertices.size();
  const Buffer<uint64_t> lowestBid = exec.filled(vertexCount, UINT64_MAX);
  const Buffer<uint8_t> taken = exec.zeroed<uint8_t>(vertexCount);
  const Buffer<Vec3f> places(candidates.size());
  for (int pass = 0; pass < kPasses; ++pass) {
    exec.forEach(candidates.size(), [=] ML_DEVICE(size_t i) {
      const Candidate edge = candidates[i];
      if (edge.standing != Standing::competing) return;
      if (taken[edge.a] | taken[edge.b]) {
        candidates[i].standing = Standing::out;
        return;
      }
      fetchMin(lowestBid[edge.a], edge.bid(pass, i));
      fetchMin(lowestBid[edge.b], edge.bid(pass, i));
    });
    exec.forEach(candidates.size(), [=] ML_DEVICE(size_t i) {
      const Candidate edge = candidates[i];
      const uint64_t bid = edge.bid(pass, i);
      if ((lowestBid[edge.a] != bid) | (lowestBid[edge.b] != bid)) return;
      for (int end = 0; end < 2; ++end) {
        bool beaten = false;
        for (const Spoke spoke : rules.stars[end ? edge.b : edge.a])
          beaten |= (lowestBid[spoke.next] < bid) | (lowestBid[spoke.previous] < bid);
        if (beaten) return;
      }
      const Placement placement = rules.allowed(edge.a, edge.b, pricing == Pricing::careful);
      candidates[i].standing = placement.cost < kInfinity ? Standing::won : Standing::out;
      if (!(placement.cost < kInfinity)) return;
      places[i] =
          pricing == Pricing::rough ? placement.point : rules.keepingVolume(edge.a, edge.b, placement.point);
      for (int end = 0; end < 2; ++end) {
        for (const Spoke spoke : rules.stars[end ? edge.b : edge.a]) {
          storeRelaxed(taken[spoke.next], 1);
          storeRelaxed(taken[spoke.previous], 1);
        }
      }
    });
  }
  return places;
}

/// The cheapest collapses that remove `excess` triangles, or one more. The very cheapest is always taken.
Buffer<Collapse> firstToRemove(Exec& exec, const Draft& draft, const Buffer<Collapse>& collapses,
                               size_t excess) {
  const size_t count = collapses.size();
  if ((draft.backCount > 0 ? 4 : 2) * count <= excess + 1) return collapses;
  Buffer<uint32_t> keys =
      exec.tabulate<uint32_t>(count, [=] ML_DEVICE(size_t i) { return collapses[i].key; });
  Buffer<Index> order = exec.tabulate<Index>(count, [] ML_DEVICE(size_t i) { return i; });
  exec.sortPairs(keys, order, kCostBits + kHashBits);
  const Buffer<Collapse> sorted = exec.gather(collapses, order);
  const Buffer<Index> removedBefore =
      exec.offsets(count, [=] ML_DEVICE(size_t i) { return sorted[i].removedFrom(draft); });
  return sorted.slice(0, exec.countIf(count, [=] ML_DEVICE(size_t i) {
    return i == 0 || (removedBefore[i] < excess && removedBefore[i + 1] <= excess + 1);
  }));
}

}  // namespace

Choice chooseCollapses(Exec& exec, const Draft& draft, const Stars& stars, const RoundPlan& plan) {
  const Rules rules(draft, stars, plan.method);
  const Buffer<uint32_t> keys =
      (plan.pricing == Pricing::rough   ? priceEdges<Pricing::rough>
       : plan.pricing == Pricing::exact ? priceEdges<Pricing::exact>
                                        : priceEdges<Pricing::careful>)(exec, rules, plan);
  if (plan.mustFit) passOverLarger(exec, draft, stars, keys, plan.excess + 1);
  const uint32_t dearest = dearestKey(exec, keys, plan);
  const Buffer<Index> slots =
      exec.select(keys.size(), [=] ML_DEVICE(size_t slot) { return keys[slot] <= dearest; });
  const Buffer<Triangle> triangles = draft.triangles;
  const Buffer<Candidate> candidates = exec.tabulate<Candidate>(slots.size(), [=] ML_DEVICE(size_t i) {
    const Index slot = slots[i];
    return Candidate{vertexAt(triangles, stars.corners.members[slot]), stars.spokes[slot].next, keys[slot],
                     Standing::competing};
  });

  const Buffer<Vec3f> places = compete(exec, rules, candidates, plan.pricing);
  const Buffer<Index> winners = exec.select(
      candidates.size(), [=] ML_DEVICE(size_t i) { return candidates[i].standing == Standing::won; });
  const Buffer<Collapse> collapses = exec.tabulate<Collapse>(winners.size(), [=] ML_DEVICE(size_t i) {
    Candidate edge = candidates[winners[i]];
    const Vec3f point = places[winners[i]];
    const Vertex &first = stars.vertices[edge.a], &second = stars.vertices[edge.b];
    if (point == second.point && !(first.traits & kLocked)) exchange(edge.a, edge.b);
    const Star star = stars[edge.a];
    const Wings wings = Wings::between(star, edge.a, stars[edge.b], edge.b);
    return Collapse{
        edge.a, edge.b, point, edge.key, {star.corners[wings.atA[0]] / 3, star.corners[wings.atA[1]] / 3}};
  });
  return {firstToRemove(exec, draft, collapses, plan.excess), candidates.size()};
}

}  // namespace meshlens::ML_BACKEND
