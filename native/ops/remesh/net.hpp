// The mesh that remeshing changes in place, many edges at a time.
//
// A *line* is a chain of edges that must stay: a crease, a border, a seam, or where parts or materials meet.
// Lines part the surface into *patches*. Where the input is no oriented manifold it is cut apart, and the
// edges of the cut are *joints*: all sheets at a joint halve it alike, and are welded again at the end.
#pragma once

#include "mesh/adjacency.hpp"

namespace meshlens::ML_BACKEND::remeshing {

enum class Role : uint8_t {
  /// Moves anywhere in its patch.
  free,
  /// Moves along its line.
  sliding,
  /// A corner, a tip, or the end of a line. It never moves or goes.
  pinned,
  /// Pinned, and other sheets have a vertex at the same place.
  shared,
};

struct alignas(16) Node {
  Vec3f point;
  /// The edge length that is wanted here, as a share of the one that was asked for.
  float size;
  /// Of the input, at `home`.
  Vec3f normal;
  /// A half-edge of the input's triangle that it lies on.
  Index home;
};

/// Each vertex has one fan of triangles. A collapse leaves gaps, which the next split closes.
struct Net {
  /// In the Surface's frame.
  Buffer<Node> nodes;
  Buffer<Role> roles;
  /// For each vertex, a half-edge that starts there. kNone for a gap.
  Buffer<Index> exits;
  /// For each vertex, how many triangles it has.
  Buffer<Index> valences;
  /// A gap's first vertex is kNone.
  Buffer<Triangle> triangles;
  /// For each half-edge, the one that runs against it. kNone only on a line.
  Buffer<Index> twins;
  /// For each half-edge on a line, the input's on which it starts. kNone for all others.
  Buffer<Index> tracks;

  ML_DEVICE bool has(size_t triangle) const { return triangles[triangle].x != kNone; }
  ML_DEVICE Index& from(Index half) const { return reinterpret_cast<Index*>(triangles.data())[half]; }
  ML_DEVICE Index to(Index half) const { return from(nextAround(half)); }
  ML_DEVICE Index apex(Index half) const { return from(previousAround(half)); }
  ML_DEVICE Vec3f point(Index vertex) const { return nodes[vertex].point; }
  ML_DEVICE bool isLine(Index half) const { return tracks[half] != kNone; }
  /// One half-edge of each edge stands for it.
  ML_DEVICE bool leads(Index half) const { return half < twins[half]; }
  /// The middle of so large a fan that a walk around it from each corner would take long.
  ML_DEVICE bool isHub(Index vertex) const { return valences[vertex] > 64; }
  ML_DEVICE bool isFixed(Index vertex) const { return roles[vertex] >= Role::pinned; }

  ML_DEVICE Triangle3f corners(size_t triangle) const {
    const Triangle t = triangles[triangle];
    return {point(t.x), point(t.y), point(t.z)};
  }

  /// Calls visit(corner) around a vertex until it returns true, and returns whether it did.
  template <class Visit>
  ML_DEVICE bool anyCorner(Index vertex, const Visit& visit) const {
    const Index first = exits[vertex];
    Index half = first;
    do {
      if (visit(half)) return true;
      half = twins[previousAround(half)];
    } while (half != first && half != kNone);
    if (half == first) return false;
    for (half = twins[first]; half != kNone; half = twins[half]) {
      half = nextAround(half);
      if (visit(half)) return true;
    }
    return false;
  }

  template <class Visit>
  ML_DEVICE void forEachCorner(Index vertex, const Visit& visit) const {
    anyCorner(vertex, [&](Index corner) {
      visit(corner);
      return false;
    });
  }

  /// Whether the result will have an edge between the two. It takes a walk around `a`, or around `b` if that
  /// is shorter and will do.
  ML_DEVICE bool areJoined(Index a, Index b) const {
    // Another sheet may have that edge.
    if (roles[a] == Role::shared && roles[b] == Role::shared) return true;
    if (roles[a] == Role::shared || (roles[b] != Role::shared && valences[b] < valences[a])) exchange(a, b);
    const bool hasCopies = roles[b] == Role::shared;
    const auto isB = [&](Index vertex) { return hasCopies ? point(vertex) == point(b) : vertex == b; };
    return anyCorner(a, [&](Index corner) { return isB(to(corner)) || isB(apex(corner)); });
  }

  /// The half-edge that follows one on a line, on the same side.
  ML_DEVICE Index lineAfter(Index half) const {
    for (half = nextAround(half); !isLine(half);) half = nextAround(twins[half]);
    return half;
  }
  ML_DEVICE Index lineBefore(Index half) const {
    for (half = previousAround(half); !isLine(half);) half = previousAround(twins[half]);
    return half;
  }

  /// The half-edge on a line that leaves the corner's vertex on the corner's side, or kNone.
  ML_DEVICE Index lineFrom(Index corner) const {
    Index half = corner;
    while (!isLine(half)) {
      half = nextAround(twins[half]);
      if (half == corner) return kNone;
    }
    return half;
  }

  /// A half-edge of the input's triangle that the corner lies on. On a line, each side has its own.
  ML_DEVICE Index homeOf(Index corner) const {
    const Index vertex = from(corner), line = roles[vertex] == Role::free ? kNone : lineFrom(corner);
    return line == kNone ? nodes[vertex].home : tracks[line];
  }
};

/// Counts the triangles at each vertex.
inline Buffer<Index> valencesOf(Exec& exec, const Net& net) {
  return exec.tabulate<Index>(net.exits.size(), [=] ML_DEVICE(size_t vertex) {
    Index count = 0;
    net.forEachCorner(vertex, [&](Index) { ++count; });
    return count;
  });
}

}  // namespace meshlens::ML_BACKEND::remeshing
