#include <algorithm>

#include "mesh/edit/editor.hpp"
#include "mesh/mend/cover.hpp"

namespace meshlens {
namespace {

using Edge = std::pair<Index, Index>;

/// An ordinary hole takes fewer than ten.
constexpr size_t kMostPointsAnEdge = 32;

double lengthOf(const Editor& editor, Edge edge) {
  return length(editor.position(edge.first) - editor.position(edge.second));
}

/// In order. Of an edge between two triangles, one runs it upward.
std::vector<Edge> ascendingEdges(const Editor& editor) {
  std::vector<Edge> edges;
  for (Index t = 0; t < editor.triangleCount(); ++t) {
    const Triangle points = editor.pointsOf(t);
    for (int k = 0; k < 3 && editor.has(t); ++k) {
      if (points[k] < points[nextCorner(k)]) edges.emplace_back(points[k], points[nextCorner(k)]);
    }
  }
  std::ranges::sort(edges);
  return edges;
}

/// Lawson's flips. In space they are not sure to end, hence the limit.
void makeDelaunay(const Job& job, const Rim& rim, const Chords& chords, Editor& editor,
                  std::vector<Edge> pending) {
  for (size_t flipsLeft = 64 * pending.size(); !pending.empty() && flipsLeft > 0;) {
    job.throwIfCancelled();
    const auto [a, b] = pending.back();
    pending.pop_back();
    const std::vector<Index> both = editor.trianglesOn(a, b);
    if (both.size() != 2) continue;
    const Index c = editor.apexOf(both[0], a, b), d = editor.apexOf(both[1], a, b);
    const auto cosineAt = [&](Index apex) {
      const Vec3d tip = editor.position(apex);
      return dot(normalized(editor.position(a) - tip), normalized(editor.position(b) - tip));
    };
    if (cosineAt(c) + cosineAt(d) > -1e-6) continue;
    if (max(c, d) < rim.size() && chords.has(rim.edges[c].from, rim.edges[d].from)) continue;
    if (!editor.flip(a, b)) continue;
    pending.insert(pending.end(), {{a, c}, {c, b}, {b, d}, {d, a}});
    --flipsLeft;
  }
}

/// For each of the rim's points, the length that its edges should have.
std::vector<double> spacingOn(const Rim& rim) {
  std::vector<double> spacing(rim.size(), 0);
  double mean = 0;
  for (size_t i = 0; i < rim.size(); ++i) {
    const double side = length(rim.edges[i].end - rim.edges[i].start);
    spacing[i] += side / 2, spacing[rim.next[i]] += side / 2;
    mean += side / rim.size();
  }
  for (double& wanted : spacing) wanted = max(wanted, mean / 2);
  return spacing;
}

}  // namespace

void refine(const Job& job, const Rim& rim, const Chords& chords, Cover& cover) {
  Editor editor({{}, Array<Vec3d>::adopt(cover.points)}, Array<Triangle>::adopt(std::move(cover.triangles)));
  std::vector<double> spacing = spacingOn(rim);
  // It grows away from the rim, so that a hole takes points by its outline and not by its area.
  const auto addSpacing = [&](Index a, Index b) {
    spacing.push_back((spacing[a] + spacing[b]) / 2 + 0.04 * lengthOf(editor, {a, b}));
  };
  for (const auto [a, b] : cover.parents) addSpacing(a, b);

  for (bool halved = true; halved;) {
    halved = false;
    makeDelaunay(job, rim, chords, editor, ascendingEdges(editor));
    std::vector<Edge> edges = ascendingEdges(editor);
    std::erase_if(edges, [&](Edge edge) {
      return lengthOf(editor, edge) <= 0.75 * (spacing[edge.first] + spacing[edge.second]);
    });
    std::ranges::stable_sort(edges, std::greater{}, [&](Edge edge) { return lengthOf(editor, edge); });
    for (const auto& [a, b] : edges) {
      job.throwIfCancelled();
      const std::vector<Index> both = editor.trianglesOn(a, b);
      if (both.size() != 2 || cover.points.size() > kMostPointsAnEdge * rim.size()) continue;
      const Index c = editor.apexOf(both[0], a, b), d = editor.apexOf(both[1], a, b);
      cover.points.push_back((cover.points[a] + cover.points[b]) / 2.0);
      cover.parents.push_back({a, b});
      addSpacing(a, b);
      editor.split(a, b, cover.points.back());
      makeDelaunay(job, rim, chords, editor, {{a, c}, {c, b}, {b, d}, {d, a}});
      halved = true;
    }
  }
  cover.triangles.clear();
  for (Index t = 0; t < editor.triangleCount(); ++t) {
    if (editor.has(t)) cover.triangles.push_back(editor.pointsOf(t));
  }
}

}  // namespace meshlens
