// The cheapest edges compete, and those that are cheapest in their neighbourhood win (Luby 1986).
#include "exec/wide.hpp"
#include "mesh/reduce/rules.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Each pass finds winners among the edges that the earlier ones left free, and so finds fewer. It must stay
/// below 17, since a bid holds it in four bits.
constexpr int kPasses = 4;
/// The share of the edges, cheapest first, that may compete. More would take fewer rounds, but let dear edges
/// go while cheap ones remain. Rough rounds can afford that.
constexpr double kShare = 0.2, kRoughShare = 0.4;
/// Of the vertices' offers. A part of the mesh is touched only while it has over 30% of the triangles, which
/// in a hasty round is over twice the target.
constexpr double kHastyShare = 0.7;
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

/// The ends of a run of edges, with each of their numbers in a row of its own.
struct Ends {
  float rows[9][kRun];

  ML_DEVICE void set(int i, const Vertex& vertex) {
    const Quadric& q = vertex.quadric;
    rows[0][i] = vertex.point.x, rows[1][i] = vertex.point.y, rows[2][i] = vertex.point.z;
    rows[3][i] = q.xx, rows[4][i] = q.xy, rows[5][i] = q.xz, rows[6][i] = q.yy, rows[7][i] = q.yz,
    rows[8][i] = q.zz;
  }
  ML_DEVICE Vertex operator[](int i) const {
    return {.point = {rows[0][i], rows[1][i], rows[2][i]},
            .quadric = {rows[3][i], rows[4][i], rows[5][i], rows[6][i], rows[7][i], rows[8][i]}};
  }
};

/// For each vertex, the key of the cheaper of two of its edges, and in `others` that edge's other end. Nearly
/// as many win as when all edges compete, for a third of the work.
Buffer<uint32_t> priceOffers(Exec& exec, const Stars& stars, uint32_t round, const Buffer<Index>& others) {
  const Buffer<uint32_t> keys(others.size());
  forEachRun(exec, keys.size(), [=] ML_DEVICE(size_t first, int size) {
    Index tried[2][kRun];
    float costs[2][kRun];
    Ends own, opposite;
    for (int i = 0; i < size; ++i) {
      const Index a = first + i;
      const Star star = stars[a];
      const Index spoke = (mix(uint64_t{round} << 32 | a) >> 32) * star.size >> 32;
      const bool isHub = stars.vertices[a].isHub;
      tried[0][i] = isHub ? a : star.spokes[spoke].next;
      tried[1][i] = isHub ? a : star.spokes[spoke + 1 < star.size ? spoke + 1 : 0].next;
      prefetch(&stars.vertices[tried[0][i]]), prefetch(&stars.vertices[tried[1][i]]);
      own.set(i, stars.vertices[a]);
    }
    for (int k = 0; k < 2; ++k) {
      for (int i = 0; i < size; ++i) {
        const Vertex& other = stars.vertices[tried[k][i]];
        opposite.set(i, other);
        costs[k][i] = other.isHub ? float{kInfinity} : 0;
      }
      for (int i = 0; i < size; ++i) costs[k][i] += Rules::roughCost(own[i], opposite[i]);
    }
    for (int i = 0; i < size; ++i) {
      const int cheaper = costs[1][i] < costs[0][i];
      others[first + i] = tried[cheaper][i];
      keys[first + i] = keyOf(costs[cheaper][i], first + i, round);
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
  const double share = plan.pricing == Pricing::hasty   ? kHastyShare
                       : plan.pricing == Pricing::rough ? kRoughShare
                                                        : kShare;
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

Buffer<Candidate> candidatesOf(Exec& exec, const Draft& draft, const Rules& rules, const RoundPlan& plan) {
  const Stars stars = rules.stars;
  const bool byVertex = plan.pricing == Pricing::hasty;
  const Buffer<Index> others(byVertex ? stars.vertices.size() : 0);
  const Buffer<uint32_t> keys =
      byVertex ? priceOffers(exec, stars, plan.number, others)
               : (plan.pricing == Pricing::rough   ? priceEdges<Pricing::rough>
                  : plan.pricing == Pricing::exact ? priceEdges<Pricing::exact>
                                                   : priceEdges<Pricing::careful>)(exec, rules, plan);
  if (plan.mustFit && !byVertex) passOverLarger(exec, draft, stars, keys, plan.excess + 1);
  const uint32_t dearest = dearestKey(exec, keys, plan);
  const Buffer<Index> cheap =
      exec.select(keys.size(), [=] ML_DEVICE(size_t i) { return keys[i] <= dearest; });
  const Buffer<Triangle> triangles = draft.triangles;
  return exec.tabulate<Candidate>(cheap.size(), [=] ML_DEVICE(size_t i) {
    const Index at = cheap[i];
    if (byVertex) return Candidate{at, others[at], keys[at], Standing::competing};
    return Candidate{vertexAt(triangles, stars.corners.members[at]), stars.spokes[at].next, keys[at],
                     Standing::competing};
  });
}

/// Decides each candidate's standing, and returns where the winners' vertices go. A hasty round leaves that,
/// and whether they may collapse, to one sweep over the winners, which is kinder to the cache.
Buffer<Vec3f> compete(Exec& exec, const Rules& rules, const Buffer<uint8_t>& traits,
                      const Buffer<Candidate>& candidates, Pricing pricing) {
  const size_t vertexCount = rules.stars.vertices.size();
  const Buffer<uint64_t> lowestBid = exec.filled(vertexCount, UINT64_MAX);
  const Buffer<uint8_t> taken = exec.zeroed<uint8_t>(vertexCount);
  const Buffer<Vec3f> places(pricing == Pricing::hasty ? 0 : candidates.size());
  // A CPU lists those that are left. A GPU would lose more by waiting for their number.
  Buffer<Index> left;
  for (int pass = 0; pass < kPasses; ++pass) {
    const bool isListed = kBackend == Backend::cpu && pass > 0;
    if (isListed) {
      const Buffer<Index> still =
          exec.select(pass == 1 ? candidates.size() : left.size(), [=] ML_DEVICE(size_t k) {
            const Candidate& edge = candidates[pass == 1 ? k : left[k]];
            return (edge.standing == Standing::competing) & !(taken[edge.a] | taken[edge.b]);
          });
      left = pass == 1 ? still : exec.gather(left, still);
    }
    const size_t count = isListed ? left.size() : candidates.size();
    exec.forEach(count, [=] ML_DEVICE(size_t k) {
      const size_t i = isListed ? left[k] : k;
      const Candidate edge = candidates[i];
      if (edge.standing != Standing::competing) return;
      if (taken[edge.a] | taken[edge.b]) {
        candidates[i].standing = Standing::out;
        return;
      }
      fetchMin(lowestBid[edge.a], edge.bid(pass, i));
      fetchMin(lowestBid[edge.b], edge.bid(pass, i));
    });
    exec.forEach(count, [=] ML_DEVICE(size_t k) {
      const size_t i = isListed ? left[k] : k;
      const Candidate edge = candidates[i];
      const uint64_t bid = edge.bid(pass, i);
      if ((lowestBid[edge.a] != bid) | (lowestBid[edge.b] != bid)) return;
      // In a full fan, every neighbour is some spoke's `next`.
      const bool isOpen = traits[edge.a] | traits[edge.b];
      const auto forEachNeighbour = [&](Index vertex, const auto& visit) {
        const Star star = rules.stars[vertex];
        for (const Spoke& spoke : star) visit(spoke.next);
        for (Index at = 0; isOpen && at < star.size; ++at) visit(star.spokes[at].previous);
      };
      for (int end = 0; end < 2; ++end) {
        bool beaten = false;
        forEachNeighbour(end ? edge.b : edge.a, [&](Index other) { beaten |= lowestBid[other] < bid; });
        if (beaten) return;
      }
      if (pricing != Pricing::hasty) {
        const Placement placement = rules.allowed(edge.a, edge.b, pricing == Pricing::careful);
        if (!(placement.cost < kInfinity)) {
          candidates[i].standing = Standing::out;
          return;
        }
        places[i] = pricing == Pricing::rough ? placement.point
                                              : rules.keepingVolume(edge.a, edge.b, placement.point);
      }
      candidates[i].standing = Standing::won;
      for (int end = 0; end < 2; ++end)
        forEachNeighbour(end ? edge.b : edge.a, [&](Index other) { storeRelaxed(taken[other], 1); });
    });
  }
  return places;
}

/// The winners' collapses. Where there are no `places` it finds them, and leaves out those that are not
/// allowed.
Buffer<Collapse> collapsesOf(Exec& exec, const Rules& rules, const Buffer<Candidate>& candidates,
                             const Buffer<Vec3f>& places) {
  const Buffer<Index> winners = exec.select(
      candidates.size(), [=] ML_DEVICE(size_t i) { return candidates[i].standing == Standing::won; });
  const Buffer<Collapse> collapses = exec.tabulate<Collapse>(winners.size(), [=] ML_DEVICE(size_t i) {
    constexpr size_t kAhead = 3;
    const Stars& stars = rules.stars;
    if (i + 2 * kAhead < winners.size()) {
      prefetch(&candidates[winners[i + 2 * kAhead]]);
      const Candidate& soon = candidates[winners[i + kAhead]];
      for (int end = 0; end < 2; ++end) {
        const Index vertex = end ? soon.b : soon.a;
        const Star star = stars[vertex];
        prefetch(&stars.vertices[vertex]), prefetch(&stars.vertices[vertex].quadric.zz);
        prefetch(star.begin()), prefetch(star.end() - 1), prefetch(star.corners);
      }
    }
    Candidate edge = candidates[winners[i]];
    const Placement placement =
        places.empty() ? rules.allowed(edge.a, edge.b, false) : Placement{places[winners[i]], 0};
    if (!(placement.cost < kInfinity)) return Collapse{kNone};
    const Vertex &first = stars.vertices[edge.a], &second = stars.vertices[edge.b];
    if (placement.point == second.point && !(first.traits & kLocked)) exchange(edge.a, edge.b);
    const Star star = stars[edge.a];
    const Wings wings = Wings::between(star, edge.a, stars[edge.b], edge.b);
    return Collapse{edge.a,
                    edge.b,
                    placement.point,
                    edge.key,
                    {star.corners[wings.atA[0]] / 3, star.corners[wings.atA[1]] / 3}};
  });
  if (!places.empty()) return collapses;
  return exec.gather(collapses, exec.select(collapses.size(),
                                            [=] ML_DEVICE(size_t i) { return collapses[i].kept != kNone; }));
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
  const Buffer<Candidate> candidates = candidatesOf(exec, draft, rules, plan);
  const Buffer<Vec3f> places = compete(exec, rules, draft.traits, candidates, plan.pricing);
  const Buffer<Collapse> collapses = collapsesOf(exec, rules, candidates, places);
  return {firstToRemove(exec, draft, collapses, plan.excess), candidates.size()};
}

}  // namespace meshlens::ML_BACKEND
