// Whether a sliver lies near a surface, by a march from its widest place to its tips. Cutting it up would
// give three slivers for every halving of their length.
//
// The stretch between two cross-sections is convex, as is the distance to one face. So a face that reaches
// both ends of both sections reaches all of the stretch.
#pragma once

#include "mesh/bvh/sliver.hpp"
#include "mesh/distance/spanning.hpp"

namespace meshlens::ML_BACKEND {

struct March {
  Span span;
  /// Where it strays.
  Vec3f point;
};

/// From the needle's side ab to its corner c. A section is named by its share of that way.
ML_DEVICE inline March marchToTip(const Triangle3f& needle, const Bvh& surface, const Footprint* footprints,
                                  float reach) {
  /// One that passes more faces is better cut, and shared among threads.
  constexpr int kMostSteps = 16;
  constexpr int kBisections = 8;
  const auto at = [&](Vec3f end, float share) { return end + (needle.c - end) * share; };
  const Vec3f middle = (needle.a + needle.b) / 2.0f;
  float done = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const Vec3f here = at(middle, done);
    float farthest = done;
    const auto extend = [&](Index leaf) {
      const Footprint& face = footprints[leaf];
      const auto reaches = [&](float share) {
        return face.squaredDistanceTo(at(needle.a, share)) <= reach * reach &&
               face.squaredDistanceTo(at(needle.b, share)) <= reach * reach;
      };
      if (!reaches(done) || (farthest > done && !reaches(farthest))) return;
      if (reaches(1)) farthest = 1;
      float beyond = 1;
      for (int i = 0; i < kBisections && farthest < 1; ++i) {
        const float share = (farthest + beyond) / 2;
        (reaches(share) ? farthest : beyond) = share;
      }
    };
    surface.forEachLeaf(
        [&](const auto& box) { return farthest < 1 && box.squaredDistanceTo(here) <= reach * reach; },
        extend);
    if (farthest == 1) return {Span::proven};
    if (farthest == done) break;
    done = farthest;
  }
  for (const float ahead : {1.0f / 8, 1.0f / 128}) {
    const Vec3f probe = at(middle, done + (1 - done) * ahead);
    if (surface.closestTo(probe, reach * reach).leaf == kNone) return {Span::strays, probe};
  }
  return {Span::unknown};
}

/// `footprints` are those of the surface's leaves.
ML_DEVICE inline March marchAlong(const Triangle3f& sliver, const Bvh& surface, const Footprint* footprints,
                                  float reach) {
  const auto [from, along, apex] = longestSideOf(sliver);
  const Vec3f to = from + along;
  if (squaredLength(apex - from) < reach * reach)
    return marchToTip({from, apex, to}, surface, footprints, reach);
  if (squaredLength(apex - to) < reach * reach)
    return marchToTip({to, apex, from}, surface, footprints, reach);
  const Vec3f foot = closestOnSegment(apex, from, to);
  const March first = marchToTip({foot, apex, from}, surface, footprints, reach);
  return first.span == Span::proven ? marchToTip({foot, apex, to}, surface, footprints, reach) : first;
}

}  // namespace meshlens::ML_BACKEND
