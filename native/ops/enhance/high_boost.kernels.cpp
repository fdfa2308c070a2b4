#include "ops/enhance/high_boost.hpp"

#include "exec/wide.hpp"
#include "mesh/adjacency.hpp"
#include "mesh/bulk.hpp"
#include "mesh/findings/sheets.hpp"
#include "mesh/ordered_surface.hpp"
#include "ops/enhance/features.hpp"
#include "ops/enhance/padded.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A normal spreads as the root of the passes. These smooth away what is up to kReachInEdges across, and the
/// fit needs as many steps to carry a move that far.
constexpr int kSmoothingPasses = 100, kFittingSteps = 100;
constexpr double kReachInEdges = 20;
/// Around a part of few faces the normals cancel, and there is no smoother shape for detail to stand out
/// from. So the boost fades where the smoothed normal is shorter than this.
constexpr float kFullAgreement = 0.3f;
/// About 20°. Boosted normals that differ by much more do not mix, so ridges stay sharp while noise goes.
constexpr float kNormalSpread = 0.35f;
/// The bilateral pass looks at about this many of the faces at one vertex. Comparing all pairs in a fan of
/// thousands would take minutes.
constexpr Index kMostNeighbours = 64;
/// In mean edges. A shorter step is only rounding, and is not taken, so that flat parts keep their
/// coordinates.
constexpr float kLeastStep = 1e-5f;
/// A face must keep this cosine with its old normal (84°), and this share of its area. Both leave a margin,
/// so that rounding the result cannot turn the face over.
constexpr float kLeastAlignment = 0.1f, kLeastArea = 0.02f;
/// What is left of a move after this many is 0.4% of it, which is not worth another round.
constexpr uint8_t kMostHalvings = 8;

/// A face seen from one of its vertices.
struct Spoke {
  Index face, next, previous;
};

/// Whether a face is a millionth as high as it is long, so that in floats its normal is mostly rounding.
ML_DEVICE bool isSliver(Vec3f areaVector, float squaredSide) {
  return squaredLength(areaVector) <= 1e-12f * squaredSide * squaredSide + 1e-36f;
}

/// All that does not depend on the boost, cached so that a slider pays only for the rest.
struct Relief {
  /// As in OrderedSurface.
  Buffer<Index> sourcePoint;
  Buffer<Vec3f> points;
  /// Turned so that neighbours agree: otherwise their normals would cancel, and the surface crumple.
  Buffer<Triangle> triangles;
  Buffer<Face> faces;
  Buffer<Padded> smoothNormals;
  /// Each vertex's spokes start at starts[vertex].
  Buffer<Index> starts;
  Buffer<Spoke> spokes;
  float meanEdge;
  Suitability suitability;

  static Relief build(Exec& exec, const Mesh& mesh);

  ML_DEVICE Triangle3f corners(size_t triangle) const {
    const Triangle& v = triangles[triangle];
    return {points[v.x], points[v.y], points[v.z]};
  }
};

ML_DEVICE bool leaves(const Box3f& bulk, const Triangle3f& face) {
  const Box3f both = bulk.merged(face.box());
  return both.low != bulk.low || both.high != bulk.high;
}

/// Those at outliers get no area, or they would set the filter's scale.
Buffer<Face> facesOf(Exec& exec, const OrderedSurface& surface, Box3f bulk) {
  return exec.tabulate<Face>(surface.triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle& v = surface.triangles[t];
    const Triangle3f face{surface.points[v.x], surface.points[v.y], surface.points[v.z]};
    const Vec3f normal = face.areaVector();
    if (isSliver(normal, squaredLength(face.box().size())) || leaves(bulk, face)) return Face{{0, 0, 0}, 0};
    return Face{normalized(normal), length(normal) / 2};
  });
}

/// Turns over the triangles that face against their sheet's first. `edges` does not fit them afterwards.
void orient(Exec& exec, const Mesh& mesh, const OrderedSurface& surface, const Edges& edges,
            const Buffer<Face>& faces) {
  const Buffer<Triangle> triangles = surface.triangles;
  // That all agree is much quicker to tell than which do not.
  const uint64_t misoriented = exec.countIf(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = edges[edge];
    return halves.size() == 2 && vertexAt(triangles, halves[0]) == vertexAt(triangles, halves[1]);
  });
  if (misoriented == 0) return;
  const Buffer<uint8_t> against = derive<Sheets>(exec, mesh).against;
  exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
    if (!against[surface.sourceTriangle[t]]) return;
    exchange(triangles[t].y, triangles[t].z);
    faces[t].normal = -faces[t].normal;
  });
}

/// The corners at each vertex, but none at one that is held. So it never moves, and no normal is smoothed
/// through it from one side of a crease to the other.
Groups freeCorners(Exec& exec, const Buffer<Triangle>& triangles, const Buffer<uint8_t>& held) {
  const Buffer<Index> vertices = triangles.as<Index>();
  const Buffer<Index> keys = exec.tabulate<Index>(vertices.size(), [=] ML_DEVICE(size_t corner) {
    return held[vertices[corner]] ? kNone : vertices[corner];
  });
  return exec.group(keys, held.size());
}

/// Sums over the faces.
struct Sizes {
  double perimeters, freeArea;
  /// Of the faces that can move, each weighted by its area.
  double freePerimeters;

  ML_DEVICE Sizes merged(Sizes other) const {
    return {perimeters + other.perimeters, freeArea + other.freeArea, freePerimeters + other.freePerimeters};
  }
};

/// A pass multiplies each mode of the normals by some x from 0 to 1, so n passes multiply it by xⁿ. That is a
/// blend of the Chebyshev polynomials T(2x − 1), each a pass from the two before it, with binomial weights
/// that die out after about 3√n. These are the weights from each degree on, from degree 1.
std::vector<float> chebyshevTails(int passes) {
  // In radians, about what floats hold of a small face's normal.
  constexpr double kNegligible = 1e-4;
  double weight = 1;
  for (int k = 1; k <= passes; ++k) weight *= (2 * k - 1) / (2.0 * k);
  std::vector<float> tails;
  for (double tail = 1 - weight, degree = 1; tail > kNegligible; ++degree) {
    tails.push_back(tail);
    weight *= (passes - degree + 1) / (passes + degree);
    tail -= 2 * weight;
  }
  return tails;
}

/// Each pass averages by area over the faces that share a vertex, once for each vertex shared. What is
/// carried from pass to pass is each vertex's sum of normal × area, which keeps the work linear however many
/// faces meet.
Buffer<Padded> smoothed(Exec& exec, const Buffer<Triangle>& triangles, const Buffer<Index>& starts,
                        const Buffer<Spoke>& spokes, const Buffer<Face>& faces) {
  const Buffer<float> areas(starts.size() - 1);
  const Buffer<Padded> sums = exec.tabulate<Padded>(areas.size(), [=] ML_DEVICE(size_t vertex) {
    Face sum{{0, 0, 0}, 0};
    for (Index i = starts[vertex]; i < starts[vertex + 1]; ++i) {
      const Face face = faces[spokes[i].face];
      sum = {sum.normal + face.normal * face.area, sum.area + face.area};
    }
    areas[vertex] = sum.area;
    return Padded::of(sum.normal);
  });
  const Buffer<float> around = exec.tabulate<float>(faces.size(), [=] ML_DEVICE(size_t t) {
    return areas[triangles[t].x] + areas[triangles[t].y] + areas[triangles[t].z] + 1e-30f;
  });
  const Buffer<float> shares =
      exec.tabulate<float>(faces.size(), [=] ML_DEVICE(size_t t) { return faces[t].area / around[t]; });

  // The last pass is the one that returns to the faces.
  const std::vector<float> tails = chebyshevTails(kSmoothingPasses - 1);
  const Buffer<Padded> changes = exec.zeroed<Padded>(sums.size());
  Buffer<Padded> before = exec.copy(sums), after(sums.size());
  for (size_t pass = 0; pass < tails.size(); ++pass) {
    exec.job.progress("Smoothing normals", static_cast<double>(pass) / tails.size());
    const float tail = tails[pass], push = pass == 0 ? 2 : 4;
    exec.forEach(sums.size(), [=] ML_DEVICE(size_t vertex) {
      const Padded own = before[vertex];
      Padded passed{};
      for (Index i = starts[vertex], end = starts[vertex + 1]; i < end; ++i) {
        const Spoke& spoke = spokes[i];
        passed = passed + (own + before[spoke.next] + before[spoke.previous]) * shares[spoke.face];
      }
      const Padded change = changes[vertex] + (passed - own) * push;
      changes[vertex] = change;
      after[vertex] = own + change;
      sums[vertex] = sums[vertex] + change * tail;
    });
    std::swap(before, after);
  }
  return exec.tabulate<Padded>(faces.size(), [=] ML_DEVICE(size_t t) {
    const Triangle& v = triangles[t];
    return Padded::of((sums[v.x] + sums[v.y] + sums[v.z]).vector() / around[t]);
  });
}

Relief Relief::build(Exec& exec, const Mesh& mesh) {
  const OrderedSurface surface = OrderedSurface::of(exec, derive<Surface>(exec, mesh));
  const Buffer<Vec3f> points = surface.points;
  const Buffer<Triangle> triangles = surface.triangles;
  const size_t count = triangles.size();
  const Box3f bulk = localBulkOf(exec.job, mesh);
  const Buffer<Face> faces = facesOf(exec, surface, bulk);
  const double area =
      exec.reduce(count, 0.0, Sum{}, [=] ML_DEVICE(size_t t) { return double{faces[t].area}; });
  Edges edges = Edges::of(exec, triangles, points.size());
  const Buffer<uint8_t> held = featureVertices(exec, surface, edges, faces, area);
  orient(exec, mesh, surface, edges, faces);
  edges = {};

  const Sizes sizes = exec.reduce(count, Sizes{0, 0, 0}, Merge{}, [=] ML_DEVICE(size_t t) {
    const Triangle& v = triangles[t];
    const Vec3f a = points[v.x], b = points[v.y], c = points[v.z];
    const double perimeter = leaves(bulk, {a, b, c}) ? 0 : length(b - a) + length(c - b) + length(a - c);
    const double freeArea = held[v.x] && held[v.y] && held[v.z] ? 0 : faces[t].area;
    return Sizes{perimeter, freeArea, freeArea * perimeter};
  });
  const Groups corners = freeCorners(exec, triangles, held);
  const Buffer<Spoke> spokes = exec.tabulate<Spoke>(corners.members.size(), [=] ML_DEVICE(size_t i) {
    const Index corner = corners.members[i];
    return Spoke{corner / 3, vertexAt(triangles, nextAround(corner)),
                 vertexAt(triangles, previousAround(corner))};
  });
  return {surface.sourcePoint,
          points,
          triangles,
          faces,
          smoothed(exec, triangles, corners.starts, spokes, faces),
          corners.starts,
          spokes,
          static_cast<float>(sizes.perimeters / (3 * count)),
          {area > 0 ? 1 - sizes.freeArea / area : 0,
           sizes.freeArea > 0 ? kReachInEdges * sizes.freePerimeters / (3 * sizes.freeArea) : 0}};
}

struct alignas(16) Boosted {
  Vec3f normal, change, centroid;
  float area;
};

/// The normals that the faces should have: boosted, and rid of amplified noise by one bilateral pass. The
/// fourth number is 1. All are zero for faces with no area.
Buffer<Padded> boostedNormals(Exec& exec, const Relief& relief, float boost) {
  const size_t count = relief.faces.size();
  const Buffer<Boosted> boosted = exec.tabulate<Boosted>(count, [=] ML_DEVICE(size_t t) {
    const Face face = relief.faces[t];
    const Vec3f smooth = relief.smoothNormals[t].vector();
    const float strength = boost * min(length(smooth) / kFullAgreement, 1.0f);
    const Vec3f normal = normalized(face.normal + (face.normal - normalized(smooth)) * strength);
    return Boosted{normal, normal - face.normal, relief.corners(t).centroid(), face.area};
  });
  const float placeFalloff = 0.5f / (relief.meanEdge * relief.meanEdge);
  return exec.tabulate<Padded>(count, [=] ML_DEVICE(size_t t) {
    const Boosted mine = boosted[t];
    if (mine.area == 0) return Padded{};
    Vec3f change{0, 0, 0};
    float total = 0;
    for (int k = 0; k < 3; ++k) {
      const Index vertex = relief.triangles[t][k], first = relief.starts[vertex],
                  end = relief.starts[vertex + 1];
      for (Index i = first, stride = max<Index>((end - first) / kMostNeighbours, 1); i < end; i += stride) {
        const Boosted& other = boosted[relief.spokes[i].face];
        const float weight =
            other.area *
            std::exp(-squaredLength(other.centroid - mine.centroid) * placeFalloff -
                     squaredLength(other.normal - mine.normal) * (0.5f / (kNormalSpread * kNormalSpread)));
        change += other.change * weight;
        total += weight;
      }
    }
    return Padded::of(normalized(relief.faces[t].normal + (total > 0 ? change / total : mine.change)), 1);
  });
}

/// Each face's normal − wanted, and its stiffness, which is 1 / (2 × area).
void findStrains(Exec& exec, const Buffer<Triangle>& triangles, const Buffer<Padded>& points,
                 const Buffer<Padded>& wanted, const Buffer<Padded>& strains) {
  forEachRun(exec, triangles.size(), [=] ML_DEVICE(size_t first, int size) {
    Padded normals[kRun];
    float stiffness[kRun];
    const Triangle* own = &triangles[first];
    const Triangle* ahead = first + 3 * kRun < triangles.size() ? own + 2 * kRun : own;
    for (int i = 0; i < size; ++i) {
      prefetch(&points[ahead[i].x]), prefetch(&points[ahead[i].y]), prefetch(&points[ahead[i].z]);
      const Padded a = points[own[i].x];
      normals[i] = (points[own[i].y] - a).unturnedCross(points[own[i].z] - a).turned();
    }
    for (int i = 0; i < size; ++i) stiffness[i] = 1 / (length(normals[i].stored()) + 1e-30f);
    for (int i = 0; i < size; ++i) {
      const Padded target = wanted[first + i];
      strains[first + i] = (normals[i] + Padded::of({0, 0, 0}, 1)) * (stiffness[i] * target.lanes[3]) -
                           target * Padded::of({1, 1, 1});
    }
  });
}

/// One step of every vertex.
void relieve(Exec& exec, const Relief& relief, const Buffer<Padded>& strains, const Buffer<Padded>& before,
             const Buffer<Padded>& after) {
  const float leastSquaredStep = kLeastStep * kLeastStep * relief.meanEdge * relief.meanEdge;
  const Buffer<Index> starts = relief.starts;
  const Buffer<Spoke> spokes = relief.spokes;
  forEachRun(exec, before.size(), [=] ML_DEVICE(size_t first, int size) {
    constexpr size_t kAhead = 512;
    Padded slopes[kRun], stiffness[kRun];
    float rates[kRun];
    for (int i = 0; i < size; ++i) {
      const size_t vertex = first + i;
      // There are about two faces to a vertex, in the same order.
      prefetch(before.data() + min(vertex + kAhead, before.size()));
      prefetch(strains.data() + min(2 * (vertex + kAhead), strains.size()));
      Padded slope{}, stiff{};
      for (Index at = starts[vertex], end = starts[vertex + 1]; at < end; ++at) {
        const Spoke& spoke = spokes[at];
        const Padded strain = strains[spoke.face], side = before[spoke.previous] - before[spoke.next];
        slope = slope + strain.unturnedCross(side);
        stiff = stiff + side * side * strain.fourth();
      }
      slopes[i] = slope.turned(), stiffness[i] = stiff;
    }
    for (int i = 0; i < size; ++i) {
      const Vec3f stiff = stiffness[i].stored();
      const float rate = -0.5f / (stiff.x + stiff.y + stiff.z + 1e-30f);
      rates[i] = squaredLength(slopes[i].stored() * rate) > leastSquaredStep ? rate : 0;
    }
    for (int i = 0; i < size; ++i) after[first + i] = before[first + i] + slopes[i] * rates[i];
  });
}

/// Descends the sum of area × |normal − wanted|², each vertex's step scaled by its stiffness.
Buffer<Vec3f> fitted(Exec& exec, const Relief& relief, const Buffer<Padded>& wanted) {
  Buffer<Padded> before = exec.tabulate<Padded>(
      relief.points.size(), [=] ML_DEVICE(size_t v) { return Padded::of(relief.points[v]); });
  const Buffer<Padded> strains(wanted.size());
  Buffer<Padded> after(before.size());
  for (int step = 0; step < kFittingSteps; ++step) {
    exec.job.progress("Moving vertices", static_cast<double>(step) / kFittingSteps);
    findStrains(exec, relief.triangles, before, wanted, strains);
    relieve(exec, relief, strains, before, after);
    std::swap(before, after);
  }
  return exec.tabulate<Vec3f>(before.size(), [=] ML_DEVICE(size_t v) { return before[v].vector(); });
}

/// Halves the moves of the vertices of faces that would turn over, and in the end undoes them, until none
/// does.
Buffer<Vec3f> withoutFlips(Exec& exec, const Relief& relief, const Buffer<Vec3f>& points) {
  const Buffer<uint8_t> halvings = exec.zeroed<uint8_t>(points.size());
  while (true) {
    const Buffer<uint8_t> blamed = exec.zeroed<uint8_t>(points.size());
    const uint64_t flips = exec.countIf(relief.faces.size(), [=] ML_DEVICE(size_t t) {
      const Face face = relief.faces[t];
      const Triangle& v = relief.triangles[t];
      const Vec3f normal = areaVector(points[v.x], points[v.y], points[v.z]);
      const float needed = max(kLeastAlignment * length(normal), 2 * kLeastArea * face.area);
      if (face.area == 0 || dot(normal, face.normal) >= needed) return false;
      for (int k = 0; k < 3; ++k) storeRelaxed(blamed[v[k]], 1);
      return true;
    });
    if (flips == 0) return points;
    exec.forEach(points.size(), [=] ML_DEVICE(size_t v) {
      if (!blamed[v]) return;
      const bool undone = halvings[v] == kMostHalvings;
      points[v] = undone ? relief.points[v] : (points[v] + relief.points[v]) * 0.5f;
      halvings[v] += !undone;
    });
  }
}

}  // namespace

Suitability suitabilityOf(Exec& exec, const Mesh& mesh) { return derive<Relief>(exec, mesh).suitability; }

Buffer<Vec3f> highBoost(Exec& exec, const Mesh& mesh, float boost) {
  if (boost == 0) return derive<Surface>(exec, mesh).points;
  const Relief& relief = derive<Relief>(exec, mesh);
  const Buffer<Vec3f> moved =
      withoutFlips(exec, relief, fitted(exec, relief, boostedNormals(exec, relief, boost)));
  const Buffer<Vec3f> points(moved.size());
  exec.forEach(moved.size(),
               [=] ML_DEVICE(size_t vertex) { points[relief.sourcePoint[vertex]] = moved[vertex]; });
  return points;
}

}  // namespace meshlens::ML_BACKEND
