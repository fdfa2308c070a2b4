// Rounds of changes that do not touch each other (Luby 1986). Each edge on the agenda bids for the vertices
// that it needs, and one that is lowest at all of them goes ahead. The order of the agenda does not matter.
#pragma once

#include "core/bits.hpp"
#include "ops/remesh/net.hpp"

namespace meshlens::ML_BACKEND::remeshing {

struct Agenda {
  /// A bid has twelve bits for the round.
  static constexpr Index kMostRounds = 4095;

  /// This round's half-edges.
  Buffer<Index> items;
  /// Of the round, from 1.
  Index number;
  /// For each vertex.
  Buffer<uint64_t> lowestBids;
  /// The next round's, their number, and for each half-edge the last round that added it.
  Buffer<Index> next, nextCount, addedIn;

  static Agenda of(Exec& exec, const Net& net, const Buffer<Index>& items) {
    if (items.empty()) return {};
    return {items,
            1,
            exec.filled(net.nodes.size(), UINT64_MAX),
            Buffer<Index>(net.twins.size()),
            exec.zeroed<Index>(1),
            exec.zeroed<Index>(net.twins.size())};
  }

  /// Lower ranks, which are below 16, go first. Ties fall by the edge's place, so that a change elsewhere in
  /// the mesh does not alter them. A later round's bids are lower than all earlier ones.
  ML_DEVICE uint64_t bidOf(const Net& net, Index half, Index rank) const {
    const Vec3f sum = net.point(net.from(half)) + net.point(net.to(half));
    const uint64_t hash = mix((uint64_t{bitCast<uint32_t>(sum.x)} << 32 | bitCast<uint32_t>(sum.y)) +
                              0x9e3779b9ull * bitCast<uint32_t>(sum.z));
    return uint64_t{kMostRounds - number} << 52 | uint64_t{rank} << 48 | hash >> 48 << 32 | half;
  }

  ML_DEVICE void add(Index half) const {
    if (fetchMax(addedIn[half], number) < number) next[fetchAdd(nextCount[0], 1)] = half;
  }

  void advance(Exec& exec) {
    items = exec.copy(next.slice(0, exec.last(nextCount)));
    nextCount = exec.zeroed<Index>(1);
    ++number;
  }
};

}  // namespace meshlens::ML_BACKEND::remeshing
