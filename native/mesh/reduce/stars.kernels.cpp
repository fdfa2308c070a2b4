// Quadrics are memoryless (Lindstrom and Turk 1998): each round takes them from the current faces.
#include "mesh/reduce/stars.hpp"

#include "exec/wide.hpp"
#include "mesh/reduce/kinks.hpp"
#include "mesh/reduce/seams.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// What it costs to move a border or a seam sideways, where 1 is the cost of moving a square face on that
/// edge as far. A border weighs more because it shows as an outline.
constexpr float kBorderWeight = 2, kSeamWeight = 1;

ML_DEVICE bool isOrientedDisc(Star star) {
  Index at = 0;
  for (Index steps = 1; steps <= star.size; ++steps) {
    at = star.arrivingFrom(star.spokes[at].next);
    if (at == star.size) return false;
    if (at == 0) return steps == star.size && steps > 2;
  }
  return false;
}

ML_DEVICE uint8_t traitsOf(Star star) {
  if (isOrientedDisc(star)) return 0;
  Index first = 0, entry = star.spokes[0].next;
  bool border = false;
  for (Index i = 0; i < 2 * star.size; ++i) {
    const Index neighbour = i % 2 ? star.spokes[i / 2].previous : star.spokes[i / 2].next;
    const Index faces = star.facesWith(neighbour);
    if (faces > 2) return kLocked | kUnpaired;
    if (faces == 1) border = true, first = i / 2, entry = neighbour;
  }
  // One fan must hold every face, whichever way they turn.
  Index walked = 0;
  for (Index at = first; at < star.size && (walked == 0 || at != first); ++walked) {
    entry = star.spokes[at].otherThan(entry);
    const Index from = at;
    for (at = 0; at < star.size && (at == from || !star.spokes[at].has(entry));) ++at;
  }
  if (walked < star.size || (!border && star.size < 3)) return kLocked | kUnpaired;
  return border ? kBorder | kUnpaired : kUnpaired;
}

/// The plane through a side, upright on its face, weighted by the side's squared length.
ML_DEVICE void addWall(Quadric& quadric, Vec3f side, Vec3f normal, float weight) {
  quadric.add(cross(side, normalized(normal)), weight);
}

ML_DEVICE void addBorders(Vertex& vertex, const Draft& draft, Star star) {
  for (const Spoke spoke : star) {
    bool outPaired = false, backPaired = false;
    for (const Spoke other : star) {
      outPaired |= other.previous == spoke.next;
      backPaired |= other.next == spoke.previous;
    }
    const Sides sides(draft, vertex.point, spoke);
    if (!outPaired) addWall(vertex.quadric, sides.out, sides.normal(), kBorderWeight);
    if (!backPaired) addWall(vertex.quadric, sides.back, sides.normal(), kBorderWeight);
  }
}

ML_DEVICE void addSeams(Vertex& vertex, const Draft& draft, const Wedges& wedges, Star star) {
  for (Index i = 0; i < star.size; ++i) {
    const Index across = star.arrivingFrom(star.spokes[i].next);
    if (across == star.size) continue;
    const float weight = kSeamWeight * Jump(wedges, star.corners[i], star.corners[across]).strength();
    if (weight == 0) continue;
    const Sides sides(draft, vertex.point, star.spokes[i]);
    addWall(vertex.quadric, sides.out, sides.normal(), weight);
    addWall(vertex.quadric, sides.out, Sides(draft, vertex.point, star.spokes[across]).normal(), weight);
  }
}

ML_DEVICE void addAttributes(Vertex& vertex, const Draft& draft, const Wedges& wedges, Star star) {
  bool partsRegions = false;
  for (Index i = 0; i < star.size; ++i) {
    partsRegions |= wedges.regionAt(star.corners[i]) != wedges.regionAt(star.corners[0]);
    const Index wedge = wedges.at(star.corners[i]);
    Index first = 0;
    while (wedges.at(star.corners[first]) != wedge) ++first;
    if (first < i) continue;
    vertex.hasSeam |= i > 0;
    Kinks{draft, wedges, star, wedge, vertex}.addAll();
  }
  if (vertex.hasSeam || partsRegions) addSeams(vertex, draft, wedges, star);
}

/// What a vertex needs of a face, in one place.
struct alignas(32) Facet {
  /// As long as the root of the area.
  Vec3f normal;
  /// Its vertices, and the first two again.
  Index around[5];
};

Buffer<Facet> facetsOf(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles) {
  const Buffer<Facet> facets(triangles.size());
  forEachRun(exec, facets.size(), [=] ML_DEVICE(size_t first, int size) {
    float x[kRun], y[kRun], z[kRun];
    for (int i = 0; i < size; ++i) {
      const Triangle& v = triangles[first + i];
      const Vec3f normal = areaVector(points[v.x], points[v.y], points[v.z]);
      x[i] = normal.x, y[i] = normal.y, z[i] = normal.z;
    }
    for (int i = 0; i < size; ++i) {
      const float scale = 1 / std::sqrt(2 * length(Vec3f{x[i], y[i], z[i]}) + 1e-30f);
      x[i] *= scale, y[i] *= scale, z[i] *= scale;
    }
    for (int i = 0; i < size; ++i) {
      const Triangle& v = triangles[first + i];
      facets[first + i] = {{x[i], y[i], z[i]}, {v.x, v.y, v.z, v.x, v.y}};
    }
  });
  return facets;
}

template <bool HasWedges>
void examine(Exec& exec, const Draft& draft, const Stars& stars) {
  const Buffer<Facet> facets = facetsOf(exec, draft.points, draft.triangles);
  exec.forEach(draft.points.size(), [=] ML_DEVICE(size_t v) {
    // There are about two faces to a vertex, in the same order.
    prefetch(facets.data() + min(2 * v + 512, facets.size()));
    const Star star = stars[v];
    Vertex vertex{
        draft.points[v], draft.traits[v], star.size == 0 || star.size > Stars::kMostFaces, false, {}};
    if (!vertex.isHub) {
      Spoke* spokes = &stars.spokes[stars.corners.starts[v]];
      Quadric quadric;
      for (Index i = 0; i < star.size; ++i) {
        const Index corner = star.corners[i];
        const Facet& facet = facets[corner / 3];
        spokes[i] = {facet.around[corner % 3 + 1], facet.around[corner % 3 + 2]};
        quadric.add(facet.normal, 1);
      }
      vertex.quadric = quadric;
      if (vertex.traits & kUnexamined) draft.traits[v] = vertex.traits = traitsOf(star);
      if (vertex.traits & kUnpaired) addBorders(vertex, draft, star);
      bool hasBack = false;
      for (Index i = 0; HasWedges && i < star.size; ++i) hasBack |= draft.sidesOf(star.corners[i] / 3) == 2;
      for (int side = 0; HasWedges && side <= hasBack; ++side)
        addAttributes(vertex, draft, side ? draft.backs : draft.wedges, star);
    }
    stars.vertices[v] = vertex;
  });
}

}  // namespace

Stars Stars::of(Exec& exec, const Draft& draft) {
  const Stars stars{exec.group(draft.triangles.as<Index>(), draft.points.size()),
                    Buffer<Spoke>(3 * draft.triangles.size()), Buffer<Vertex>(draft.points.size())};
  (draft.wedges.empty() ? examine<false> : examine<true>)(exec, draft, stars);
  return stars;
}

}  // namespace meshlens::ML_BACKEND
