#include "ops/simplify/borders.hpp"

#include "mesh/distance/distance.hpp"
#include "mesh/host_sets.hpp"
#include "mesh/reduce/seams.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Blending changes the values on both sides of a seam a little. So a seam that is plain in one mesh may be
/// matched with one that is faint in the other.
enum class Sharpness : uint8_t { none, faint, plain };
/// A quarter of a texel, in a texture 1,024 across.
constexpr float kPlainUv = 2.5e-4f;
/// A quarter of a plain step, squared.
constexpr float kFaintColour = Jump::kPlainColour / 16;

ML_DEVICE Sharpness sharpnessOf(const Jump& jump) {
  if (jump.inRegion || jump.inUv > kPlainUv || jump.inColour > Jump::kPlainColour) return Sharpness::plain;
  return jump.inUv > 0 || jump.inColour > kFaintColour ? Sharpness::faint : Sharpness::none;
}

/// An open edge is a border too: a decal could else shrink away on the surface that it lies on.
ML_DEVICE Sharpness sharpnessAt(const Draft& draft, const Wedges& side, const Edges& edges, Index half) {
  const Groups::Members halves = edges[edges.edgeOf[half]];
  if (halves.size() != 2) return Sharpness::plain;
  const Index other = halves[halves[0] == half];
  const bool alike = vertexAt(draft.triangles, half) == vertexAt(draft.triangles, other);
  return max(sharpnessOf(Jump(side, half, alike ? other : nextAround(other))),
             sharpnessOf(Jump(side, nextAround(half), alike ? nextAround(other) : other)));
}

/// For each line, half the diagonal of the box around all that its region's lines join it to.
Array<float> radiiOf(const Array<Borders::Line>& lines, const Array<Vec3f>& points) {
  std::vector<std::tuple<uint64_t, Index, Index>> ends;
  for (Index i = 0; i < lines.size(); ++i) {
    ends.emplace_back(lines[i].region, lines[i].from, i);
    ends.emplace_back(lines[i].region, lines[i].to, i);
  }
  std::ranges::sort(ends);
  HostSets chains(lines.size());
  for (size_t i = 1; i < ends.size(); ++i) {
    const auto [region, vertex, line] = ends[i];
    const auto [lastRegion, lastVertex, lastLine] = ends[i - 1];
    if (region == lastRegion && vertex == lastVertex) chains.unite(line, lastLine);
  }
  std::vector<Box3f> boxes(lines.size(), Box3f::empty());
  for (const auto& [region, vertex, line] : ends) {
    Box3f& box = boxes[chains.find(line)];
    box = box.merged(Box3f::around(points[vertex]));
  }
  const Array<float> radii(lines.size());
  for (Index i = 0; i < lines.size(); ++i) radii[i] = boxes[chains.find(i)].diagonal() / 2;
  return radii;
}

ML_DEVICE float gapTo(const Borders& borders, Index leaf, Vec3f point) {
  if (leaf == kNone) return kInfinity;
  const Triangle3f& ends = borders.bvh.leaves[leaf];
  return length(closestOnSegment(point, ends.a, ends.b) - point);
}

/// A point, and the nearest line within the leeway.
struct Match {
  Stray stray;
  Index leaf;
};

ML_DEVICE Match matchOf(Vec3f point, uint64_t region, float leeway, const Borders& to, Index hint) {
  Match best{{point, leeway}, kNone};
  float least = leeway * leeway;
  const auto visit = [&](Index leaf) {
    if (to.lines[to.bvh.triangleOf[leaf]].region != region) return;
    const float gap = gapTo(to, leaf, point);
    if (gap < best.stray.distance) best = {{point, gap}, leaf}, least = gap * gap;
  };
  if (hint != kNone) visit(hint);
  to.bvh.search(least, [&](const auto& box) { return box.squaredDistanceTo(point); }, visit);
  return best;
}

}  // namespace

Borders Borders::of(Exec& exec, const Draft& draft, Box3f box) {
  const Edges edges = Edges::of(exec, draft.triangles, draft.points.size());
  const size_t count = 3 * draft.triangles.size(), sides = draft.backs.empty() ? 1 : 2;
  const Buffer<Sharpness> sharpness = exec.tabulate<Sharpness>(sides * count, [=] ML_DEVICE(size_t i) {
    if (i < count) return sharpnessAt(draft, draft.wedges, edges, i);
    return draft.sidesOf((i - count) / 3) == 2 ? sharpnessAt(draft, draft.backs, edges, i - count)
                                               : Sharpness::none;
  });
  const Buffer<Index> picked =
      exec.select(sharpness.size(), [=] ML_DEVICE(size_t i) { return sharpness[i] != Sharpness::none; });
  const Buffer<Line> lines(picked.size());
  const Buffer<Triangle> ends(picked.size());
  const Buffer<float> leeway(picked.size());
  const float across = box.diagonal();
  exec.forEach(picked.size(), [=] ML_DEVICE(size_t i) {
    const Index half = picked[i] % count;
    const Index from = vertexAt(draft.triangles, half), to = vertexAt(draft.triangles, nextAround(half));
    lines[i] = {(picked[i] < count ? draft.wedges : draft.backs).regionAt(half), from, to};
    ends[i] = {from, to, to};
    leeway[i] = sharpness[picked[i]] == Sharpness::plain ? across : 0;
  });
  return {lines, leeway, draft.points, Bvh::of(exec, draft.points, ends, box)};
}

Borders Borders::ofOriginal(Exec& exec, const Draft& draft, Box3f box) {
  const Borders borders = of(exec, draft, box);
  const Buffer<float> radii = exec.upload(radiiOf(exec.download(borders.lines), exec.download(draft.points)));
  const Buffer<float> leeway = borders.leeway;
  exec.forEach(leeway.size(), [=] ML_DEVICE(size_t i) { leeway[i] = min(leeway[i], radii[i]); });
  return borders;
}

// Walks along each line in steps that are halved until they are proven. The distance to one line is convex,
// so it is greatest at an end of the step, and the distance to all changes no faster than the point moves.
Buffer<Stray> straysOf(Exec& exec, const Borders& from, const Borders& to, float enough, float tooFar) {
  // As a share of a line. Floats tell no finer places apart.
  constexpr double kFinestStep = 1e-7;
  const Buffer<Stray> strays(from.lines.size());
  forEachQuery(exec, strays.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    const Borders::Line line = from.lines[i];
    const Vec3f start = from.points[line.from], along = from.points[line.to] - start;
    const float leeway = from.leeway[i];
    strays[i] = {start, 0};
    // On a line that runs out to an outlier, this is more than the bulk's details are wide.
    const float rounding = kDistanceRounding * magnitudeOf(Box3f::around(start, start, from.points[line.to]));
    const float settled = max(enough, rounding);
    if (leeway <= settled) return;
    Match here = matchOf(start, line.region, leeway, to, hint);
    Stray worst = here.stray;
    for (double done = 0, step = 1; done < 1 && worst.distance <= max(tooFar, rounding);) {
      const double next = min(done + step, 1.0);
      const Match there = matchOf(start + along * float(next), line.region, leeway, to, here.leaf);
      if (there.stray.distance > worst.distance) worst = there.stray;
      const Stray a = here.stray, b = there.stray;
      const float byOneLine = min(max(a.distance, gapTo(to, here.leaf, b.point)),
                                  max(b.distance, gapTo(to, there.leaf, a.point)));
      const float bySpeed = (a.distance + b.distance + length(b.point - a.point)) / 2;
      const bool proven = min(leeway, min(byOneLine, bySpeed)) <= max(settled, kStraySlack * worst.distance);
      if (proven || step < kFinestStep)
        here = there, done = next, step *= 2;
      else
        step = (next - done) / 2;
    }
    hint = here.leaf;
    if (worst.distance > rounding) strays[i] = worst;
  });
  return strays;
}

}  // namespace meshlens::ML_BACKEND
