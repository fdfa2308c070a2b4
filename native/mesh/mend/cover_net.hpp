#pragma once

#include <span>
#include <vector>

#include "core/vec.hpp"

namespace meshlens {

/// A cover's triangles as half-edges, to be flipped and split millions of times. Unlike an Editor, it keeps
/// no values and no history, and finds a neighbour without a search.
///
/// Edge e has the halves 2e and 2e + 1, and keeps its number while its neighbours change. An edge that does
/// not have just one triangle each way is a *border* of each that it has.
class CoverNet {
 public:
  explicit CoverNet(std::span<const Triangle> triangles);

  Index edgeCount() const { return halves_.size() / 2; }
  bool isBorder(Index edge) const { return halves_[2 * edge + 1].isOutside; }
  Index startOf(Index half) const { return halves_[half].start; }
  /// The third point of the half's triangle.
  Index apexOf(Index half) const { return startOf(nextOf(nextOf(half))); }
  /// Appends the four edges around the two triangles of one that is no border.
  void listAround(Index edge, std::vector<Index>& edges) const;

  /// Trades the edge for the other diagonal. False, with no change, where that is an edge already.
  bool flip(Index edge);
  /// Cuts both of its triangles in two, at a new point.
  void split(Index edge, Index middle);

  std::vector<Triangle> triangles() const;

 private:
  struct Half {
    Index start, next;
    /// It is the far side of a border. Those are linked in loops too, so that a walk can go round any point.
    bool isOutside = false;
  };

  Index nextOf(Index half) const { return halves_[half].next; }
  Index addEdge(Index from, Index to);
  void link(Index first, Index second, Index third);
  /// Whether the starts of the two halves share an edge.
  bool areJoined(Index first, Index second) const;

  std::vector<Half> halves_;
};

}  // namespace meshlens
