#include "ops/remesh/guide.hpp"

#include "mesh/components.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// Edges shorter than this share of the edge length may be a scan's jitter. A turn among them need be no
/// corner.
constexpr float kJitter = 0.25f;

/// The draft with a vertex for each fan, of which all are free or shared as yet.
Net fansOf(Exec& exec, const Draft& draft, const Layout& layout, const Buffer<Hold>& holds) {
  const Buffer<Index> twins = layout.twins;
  const Buffer<Vec3f> normals = layout.normals;
  const DisjointSets fans = DisjointSets::of(exec, twins.size());
  exec.forEach(twins.size(), [=] ML_DEVICE(size_t half) {
    if (twins[half] != kNone) fans.unite(half, nextAround(twins[half]));
  });
  const Buffer<Index> exits =
      exec.select(twins.size(), [=] ML_DEVICE(size_t corner) { return fans.isRoot(corner); });
  const Buffer<Index> fanCounts = exec.zeroed<Index>(draft.points.size());
  Net net{Buffer<Node>(exits.size()),
          Buffer<Role>(exits.size()),
          exits,
          {},
          Buffer<Triangle>(draft.triangles.size()),
          twins,
          exec.tabulate<Index>(twins.size(), [=] ML_DEVICE(size_t half) {
            return holds[half] == Hold::none ? kNone : static_cast<Index>(half);
          })};
  const Edges edges = layout.edges;
  exec.forEach(exits.size(), [=] ML_DEVICE(size_t vertex) {
    const Index exit = exits[vertex], point = vertexAt(draft.triangles, exit);
    net.nodes[vertex] = {draft.points[point], 1, normals[exit / 3], exit};
    bool isOnCut = false;
    net.forEachCorner(vertex, [&](Index corner) {
      net.from(corner) = vertex;
      const auto isCut = [&](Index half) {
        return twins[half] == kNone && edges[edges.edgeOf[half]].size() > 1;
      };
      isOnCut |= isCut(corner) || isCut(previousAround(corner));
    });
    fetchAdd(fanCounts[point], isOnCut ? 2 : 1);
  });
  exec.forEach(exits.size(), [=] ML_DEVICE(size_t vertex) {
    net.roles[vertex] = fanCounts[vertexAt(draft.triangles, exits[vertex])] > 1 ? Role::shared : Role::free;
  });
  net.valences = valencesOf(exec, net);
  return net;
}

/// Whether the surface comes to a point at a vertex that is on no line, as a cone does.
ML_DEVICE bool isTip(const Guide& guide, const Features& features, Index vertex) {
  const Net& net = guide.net;
  Vec3f sum{0, 0, 0};
  net.forEachCorner(vertex, [&](Index corner) { sum += guide.normals[corner / 3]; });
  // Most faces must lean by the feature angle, and not just one, as beside a ridge.
  if (length(sum) >= features.cosine * net.valences[vertex]) return false;
  return net.anyCorner(vertex, [&](Index corner) {
    return length(net.point(net.to(corner)) - net.point(vertex)) > features.edge;
  });
}

/// The cosine of the turn from one half-edge to the next.
ML_DEVICE float turnBetween(const Net& net, Index in, Index out) {
  const Vec3f centre = net.point(net.from(out));
  return dot(normalized(centre - net.point(net.from(in))), normalized(net.point(net.to(out)) - centre));
}

/// Whether a line goes on from `half` for some way without a sharp turn. A ragged one does not.
ML_DEVICE bool runsOn(const Net& net, const Features& features, Index half, bool forward) {
  // A line that takes more edges than this to get there is finely made, and not ragged.
  constexpr int kMostSteps = 64;
  float run = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const float own = length(net.point(net.to(half)) - net.point(net.from(half)));
    run += own;
    if (own > kJitter * features.edge || run > 2 * kJitter * features.edge) return true;
    const Index next = forward ? net.lineAfter(half) : net.lineBefore(half);
    if ((forward ? turnBetween(net, half, next) : turnBetween(net, next, half)) < features.cosine)
      return false;
    half = next;
  }
  return true;
}

/// Whether a line has a corner where `out` starts.
ML_DEVICE bool isCorner(const Net& net, const Features& features, Index out) {
  const Index in = net.lineBefore(out);
  if (features.care[out / 3] != Care::usual || features.care[in / 3] != Care::usual) {
    const Vec3f centre = net.point(net.from(out));
    return length(normalized(centre - net.point(net.from(in))) -
                  normalized(net.point(net.to(out)) - centre)) > Features::kLeastBend;
  }
  return turnBetween(net, in, out) < features.cosine &&
         (runsOn(net, features, out, true) || runsOn(net, features, in, false));
}

ML_DEVICE Role roleOf(const Guide& guide, const Features& features, Index vertex) {
  const Net& net = guide.net;
  Index lines = 0, out = kNone;
  bool isFrozen = false;
  net.forEachCorner(vertex, [&](Index corner) {
    const Index in = previousAround(corner);
    isFrozen |= guide.holds[corner] == Hold::frozen || guide.holds[in] == Hold::frozen;
    lines += net.isLine(corner) + (net.twins[in] == kNone);
    if (net.isLine(corner)) out = corner;
  });
  if (lines == 0) return isTip(guide, features, vertex) ? Role::pinned : Role::free;
  return lines != 2 || isFrozen || isCorner(net, features, out) ? Role::pinned : Role::sliding;
}

Buffer<Index> patchesOf(Exec& exec, const Net& net) {
  const DisjointSets sets = DisjointSets::of(exec, net.triangles.size());
  exec.forEach(net.twins.size(), [=] ML_DEVICE(size_t half) {
    if (net.leads(half) && !net.isLine(half)) sets.unite(half / 3, net.twins[half] / 3);
  });
  return exec.tabulate<Index>(net.triangles.size(), [=] ML_DEVICE(size_t t) { return sets.find(t); });
}

}  // namespace

Guide Guide::of(Exec& exec, const Draft& draft, const Layout& layout, const Bvh& tree,
                const Features& features) {
  const Buffer<Hold> holds = holdsOf(exec, draft, layout, features);
  const Net net = fansOf(exec, draft, layout, holds);
  const Guide guide{net, holds, layout.normals, layout.doubled, patchesOf(exec, net), tree};
  exec.forEach(net.roles.size(), [=] ML_DEVICE(size_t vertex) {
    if (net.roles[vertex] == Role::shared) return;
    const bool isPinned = features.pins[vertexAt(draft.triangles, net.exits[vertex])];
    net.roles[vertex] = isPinned ? Role::pinned : roleOf(guide, features, vertex);
  });
  return guide;
}

}  // namespace meshlens::ML_BACKEND::remeshing
