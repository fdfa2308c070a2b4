#include "mesh/highlight.hpp"

#include "mesh/bvh.hpp"
#include "mesh/bvh/touching.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/crossing_line.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/triangulation.hpp"
#include "ops/inspect/places.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A few of the lines along which each of the triangles at `corners` is crossed.
void addCrossings(Exec& exec, const Mesh& mesh, const Buffer<Index>& corners, Highlight& highlight) {
  // Enough to trace the crossing, while a triangle that very many others cross takes little time and memory.
  constexpr int kLinesEach = 6, kTriesEach = 256;
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const Buffer<Index> partner = derive<Intersections>(exec, mesh).partner;
  const Buffer<CrossingLine> lines = exec.zeroed<CrossingLine>(corners.size() * kLinesEach);
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t i) {
    const Index t = corners[i] / 3;
    const Triangle3d own = surface.localCorners(t);
    const Triangle3f rounded = surface.corners(t);
    int drawn = 0, tried = 0;
    bvh.forEachLeaf([&](const auto& box) { return tried < kTriesEach && mayTouch(rounded, box); },
                    [&](Index leaf) {
                      const Index other = bvh.triangleOf[leaf];
                      ++tried;
                      if (other == t || partner[other] == kNone || drawn == kLinesEach) return;
                      // The smaller of a pair draws its line, since it has fewer others.
                      const Triangle3d theirs = surface.localCorners(other);
                      if (own.area() != theirs.area() ? own.area() > theirs.area() : t > other) return;
                      const Triangle v = surface.triangles[t], w = surface.triangles[other];
                      int shared = 0;
                      for (int k = 0; k < 3; ++k) shared += v[k] == w.x || v[k] == w.y || v[k] == w.z;
                      CrossingLine line;
                      if (shared < 2 && crossingOf(own, theirs, line)) lines[i * kLinesEach + drawn++] = line;
                    });
  });
  const Buffer<Index> used =
      exec.select(lines.size(), [=] ML_DEVICE(size_t i) { return !(lines[i].from == lines[i].to); });
  const Frame frame = surface.frame;
  for (const CrossingLine& line : exec.download(exec.gather(lines, used)))
    highlight.addLine(line.from / frame.scale + frame.origin, line.to / frame.scale + frame.origin);
}

Buffer<Index> requestedFindings(Exec& exec, const Groups& places, const Value& place) {
  if (place.isNull()) return places.members;
  if (place.count() >= places.size())
    throw Error(ErrorKind::usage, "has only " + formatCount(places.size()) + " places of this kind");
  const Index begin = exec.read(places.starts, place.count());
  return places.members.slice(begin, exec.read(places.starts, place.count() + 1) - begin);
}

Value highlight(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const Kind kind = kindNamed(params["kind"]);
  const Buffer<Index> all = requestedFindings(exec, placesOf(exec, mesh, kind), params["place"]);
  Highlight drawn(all.size(), min<uint64_t>(params["limit"].count(), 1'000'000));
  const size_t shown = drawn.shown();
  const Buffer<Index> corners = exec.tabulate<Index>(
      shown, [=] ML_DEVICE(size_t i) { return all[Highlight::sample(i, shown, all.size())]; });

  const Triangulation& cut = triangulationOf(exec.job, mesh);
  for (const Index corner : exec.download(corners)) {
    const auto at = [&](int k) { return mesh.positions[cut.vertices[corner / 3][(corner + k) % 3]]; };
    if (cornersOf(kind) == 1) drawn.addPoint(at(0));
    if (cornersOf(kind) == 2) drawn.addLine(at(0), at(1));
    if (cornersOf(kind) == 3) drawn.addTriangle({at(0), at(1), at(2)});
    // The spike is too thin to be seen, so a line leads back along it.
    if (kind == Kind::strayVertices) drawn.addLine(at(0), at(1));
    if (kind != Kind::degenerateTriangles) continue;
    drawn.addLine(at(0), at(1));
    drawn.addLine(at(1), at(2));
    drawn.addPoint(at(1));
  }
  if (kind == Kind::selfIntersections) addCrossings(exec, mesh, corners, drawn);
  return record({{"highlight", drawn.toValue()}});
}

const Operation highlightOperation("highlight", highlight);

}  // namespace
}  // namespace meshlens::ML_BACKEND
