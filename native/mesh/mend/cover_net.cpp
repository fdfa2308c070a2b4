#include "mesh/mend/cover_net.hpp"

#include <algorithm>

namespace meshlens {

CoverNet::CoverNet(std::span<const Triangle> triangles) {
  const auto endsOf = [&](Index corner) {
    const Triangle t = triangles[corner / 3];
    return std::pair(t[corner % 3], t[nextCorner(corner % 3)]);
  };
  std::vector<std::pair<uint64_t, Index>> sides;
  for (Index corner = 0; corner < 3 * triangles.size(); ++corner) {
    const auto [from, to] = endsOf(corner);
    sides.emplace_back(uint64_t{min(from, to)} << 32 | max(from, to), corner);
  }
  std::ranges::sort(sides);

  std::vector<Index> halfAt(sides.size());
  for (size_t begin = 0, end = 0; begin < sides.size(); begin = end) {
    while (end < sides.size() && sides[end].first == sides[begin].first) ++end;
    const bool isInner =
        end - begin == 2 && endsOf(sides[begin].second).first != endsOf(sides[begin + 1].second).first;
    for (size_t i = begin; i < (isInner ? begin + 1 : end); ++i) {
      const auto [from, to] = endsOf(sides[i].second);
      halfAt[sides[i].second] = addEdge(from, to);
      halves_.back().isOutside = !isInner;
    }
    if (isInner) halfAt[sides[begin + 1].second] = halves_.size() - 1;
  }
  for (size_t corner = 0; corner < halfAt.size(); corner += 3)
    link(halfAt[corner], halfAt[corner + 1], halfAt[corner + 2]);

  for (Index half = 1; half < halves_.size(); half += 2) {
    if (!halves_[half].isOutside) continue;
    Index leaving = half ^ 1;
    while (!halves_[leaving].isOutside) leaving = nextOf(nextOf(leaving)) ^ 1;
    halves_[half].next = leaving;
  }
}

Index CoverNet::addEdge(Index from, Index to) {
  halves_.insert(halves_.end(), {{from, kNone}, {to, kNone}});
  return halves_.size() - 2;
}

void CoverNet::link(Index first, Index second, Index third) {
  halves_[first].next = second;
  halves_[second].next = third;
  halves_[third].next = first;
}

void CoverNet::listAround(Index edge, std::vector<Index>& edges) const {
  for (const Index half : {2 * edge, 2 * edge + 1}) {
    edges.push_back(nextOf(half) / 2);
    edges.push_back(nextOf(nextOf(half)) / 2);
  }
}

// Either may be the hub of a fan of very many, so it goes round both at once.
bool CoverNet::areJoined(Index first, Index second) const {
  for (Index a = first, b = second;;) {
    if (startOf(a ^ 1) == startOf(second) || startOf(b ^ 1) == startOf(first)) return true;
    a = nextOf(a ^ 1), b = nextOf(b ^ 1);
    if (a == first || b == second) return false;
  }
}

bool CoverNet::flip(Index edge) {
  const Index ab = 2 * edge, bc = nextOf(ab), ca = nextOf(bc);
  const Index ba = ab + 1, ad = nextOf(ba), db = nextOf(ad);
  if (startOf(ca) == startOf(db) || areJoined(ca, db)) return false;
  halves_[ab].start = startOf(db);
  halves_[ba].start = startOf(ca);
  link(ab, ca, ad);
  link(ba, db, bc);
  return true;
}

void CoverNet::split(Index edge, Index middle) {
  const Index am = 2 * edge, bc = nextOf(am), ca = nextOf(bc);
  const Index ma = am + 1, ad = nextOf(ma), db = nextOf(ad);
  const Index mb = addEdge(middle, startOf(bc)), mc = addEdge(middle, startOf(ca)),
              md = addEdge(middle, startOf(db));
  halves_[ma].start = middle;
  link(am, mc, ca);
  link(mb, bc, mc ^ 1);
  link(mb ^ 1, md, db);
  link(ma, ad, md ^ 1);
}

std::vector<Triangle> CoverNet::triangles() const {
  std::vector<Triangle> all;
  for (Index half = 0; half < halves_.size(); ++half) {
    if (!halves_[half].isOutside && half < nextOf(half) && half < nextOf(nextOf(half)))
      all.push_back({startOf(half), startOf(nextOf(half)), apexOf(half)});
  }
  return all;
}

}  // namespace meshlens
