// The input, as what new vertices are put on. A point is found by a walk from one nearby, which crosses no
// line: so it never lands on the other side of a thin wall or a seam, or on a part that overlaps its own.
#pragma once

#include "mesh/bvh.hpp"
#include "ops/remesh/lines.hpp"
#include "ops/remesh/net.hpp"

namespace meshlens::ML_BACKEND::remeshing {

/// A point of the input, with a half-edge of its triangle. On a line it is the half-edge that it lies on.
struct Landing {
  Vec3f point;
  Index home;
};

struct Guide {
  /// Its triangles are the draft's, and each track is the half-edge itself.
  Net net;
  Buffer<Hold> holds;
  /// For each triangle.
  Buffer<Vec3f> normals;
  Buffer<uint8_t> doubled;
  Buffer<Index> patches;
  Bvh tree;

  static Guide of(Exec& exec, const Draft& draft, const Layout& layout, const Bvh& tree,
                  const Features& features);

  ML_DEVICE Hold holdOf(Index track) const { return track == kNone ? Hold::none : holds[track]; }

  /// The nearest point in the patch of `home`. What the walk finds is trusted if it is within `near`.
  ML_DEVICE Landing project(Vec3f point, Index home, float near) const {
    // A search of the tree costs about as much as this many steps.
    constexpr int kMostSteps = 24;
    Index face = home / 3, entry = kNone;
    for (int step = 0; step < kMostSteps; ++step) {
      const Triangle3f p = net.corners(face);
      const Vec3f normal = normals[face];
      const Vec3f beyond{dot(cross(point - p.a, p.b - p.a), normal),
                         dot(cross(point - p.b, p.c - p.b), normal),
                         dot(cross(point - p.c, p.a - p.c), normal)};
      int side = -1, open = -1;
      for (int k = 0; k < 3; ++k) {
        if (!(beyond[k] > 0)) continue;
        side = k;
        const Index half = 3 * face + k;
        if (half != entry && holds[half] == Hold::none && (open < 0 || beyond[k] > beyond[open])) open = k;
      }
      if (open >= 0) {
        entry = net.twins[3 * face + open];
        face = entry / 3;
        continue;
      }
      // The box keeps a point on a face along the axes exactly in its plane.
      const Box3f box = p.box();
      const Vec3f found = side >= 0
                              ? closestOnSegment(point, p[side], p[nextCorner(side)])
                              : lowest(highest(point - normal * dot(point - p.a, normal), box.low), box.high);
      if (squaredLength(found - point) <= near * near) return {found, 3 * face};
      break;
    }
    return search(point, face, normals[home / 3]);
  }

  /// Where the line crosses the plane that is `share` of the way from `start` to `end`. Both are on the line,
  /// and `start` is on `track`.
  ML_DEVICE Landing alongLine(Index track, Vec3f start, Vec3f end, float share) const {
    const Vec3f chord = end - start;
    const float level = share * squaredLength(chord);
    track = follow(track, start, chord, level, [](Vec3f) {});
    const Vec3f a = net.point(net.from(track)), b = net.point(net.to(track));
    const float before = level - dot(a - start, chord), after = dot(b - start, chord) - level;
    return {before <= 0 ? a : after <= 0 ? b : a + (b - a) * (before / (before + after)), track};
  }

  /// The farthest that the line is from its chord, between the same two points.
  ML_DEVICE float strayOf(Index track, Vec3f start, Vec3f end) const {
    const Vec3f chord = end - start;
    float most = 0;
    // Just short of the end, so that rounding does not carry it past.
    follow(track, start, chord, 0.99f * squaredLength(chord), [&](Vec3f passed) {
      most = max(most, squaredLength(closestOnSegment(passed, start, end) - passed));
    });
    return std::sqrt(most);
  }

 private:
  /// The first half-edge from `track` on that reaches `level` along the chord, or the line's last.
  template <class Pass>
  ML_DEVICE Index follow(Index track, Vec3f start, Vec3f chord, float level, const Pass& pass) const {
    for (const Index first = track;;) {
      const Index vertex = net.to(track);
      if (dot(net.point(vertex) - start, chord) >= level || net.isFixed(vertex)) return track;
      const Index next = net.lineAfter(track);
      if (next == first) return track;
      pass(net.point(vertex));
      track = next;
    }
  }

  /// Among the triangles of the patch of `face` that do not look away from `normal`.
  ML_DEVICE ML_NOINLINE Landing search(Vec3f point, Index face, Vec3f normal) const {
    Landing best{net.corners(face).closestTo(point), 3 * face};
    float least = squaredLength(best.point - point);
    tree.search(
        least, [&](const auto& box) { return box.squaredDistanceTo(point); },
        [&](Index leaf) {
          const Index t = tree.triangleOf[leaf];
          if (patches[t] != patches[face] || dot(normals[t], normal) < -0.5f) return;
          const Vec3f found = tree.leaves[leaf].closestTo(point);
          const float squared = squaredLength(found - point);
          if (squared < least) least = squared, best = {found, 3 * t};
        });
    return best;
  }
};

}  // namespace meshlens::ML_BACKEND::remeshing
