#include "mesh/winding/boundary_tree.hpp"

#include <span>

#include "core/box.hpp"
#include "exec/threads.hpp"

namespace meshlens {
namespace {

/// Summing this few edges exactly costs about as much as approximating them.
constexpr Index kLeafEdges = 4;
/// The bound on one node's error, in turns. Bounds are seldom met and errors mostly cancel: see
/// docs/methods/winding.md for the measured totals.
constexpr double kTolerance = 3e-4;

/// Of a surface that spans a run and its chord, about `centre`.
struct Moments {
  Vec3d centre{0, 0, 0};
  double radius = 0;
  /// ∫ dA and ∫ |x − centre|² dA, which bound the error.
  double area = 0, spread = 0;
  /// With δ = x − centre: ∫ n dA, and as forms in r, ∫ (δ·r) (n·r) dA and ∫ (δ·r)² (n·r) dA.
  Vec3d dipole{0, 0, 0};
  Form<double, 2> second;
  Form<double, 3> third;

  static Moments ofTriangle(Vec3d a, Vec3d b, Vec3d c) {
    Moments moments{.centre = (a + b + c) / 3.0, .dipole = areaVector(a, b, c) * 0.5};
    moments.area = length(moments.dipole);
    Form<double, 2> squares;
    for (const Vec3d& corner : {a, b, c}) {
      const Vec3d offset = corner - moments.centre;
      moments.radius = max(moments.radius, length(offset));
      moments.spread += moments.area * squaredLength(offset) / 12;
      squares += linearForm(offset) * offset;
    }
    moments.third = squares * (moments.dipole / 12.0);
    return moments;
  }

  static Moments ofAll(std::span<const Moments> parts) {
    Moments all;
    for (const Moments& part : parts) all.area += part.area;
    for (const Moments& part : parts)
      all.centre += part.centre * (all.area > 0 ? part.area / all.area : 1.0 / parts.size());
    for (const Moments& part : parts) {
      const Vec3d offset = part.centre - all.centre;
      all.radius = max(all.radius, length(offset) + part.radius);
      all.spread += part.spread + part.area * squaredLength(offset);
      all.dipole += part.dipole;
      const Form<double, 2> shift = linearForm(part.dipole) * offset;
      all.second += part.second + shift;
      all.third += part.third + (part.second * 2.0 + shift) * offset;
    }
    return all;
  }
};

/// At distance d, the terms left out come to less than radius × spread / (π d³ (d − radius)²) turns.
double farDistance(double radius, double spread) {
  const double needed = radius * spread / (kPi * kTolerance);
  double d = radius + std::pow(needed, 0.2);
  // Newton's steps, which approach from the safe side.
  for (int step = 0; step < 4 && d > radius; ++step) {
    const double gap = d - radius;
    d -= (d * d * d * gap * gap - needed) / (d * d * gap * (3 * gap + 2 * d));
  }
  return max(d, 1.01 * radius);
}

struct Loop {
  Vec3f centre;
  Index first, last;
  Index nodeCount;
};

Index nodesInRun(Index edges) {
  return edges <= kLeafEdges ? 1 : 1 + nodesInRun(edges / 2) + nodesInRun(edges - edges / 2);
}

/// Writes nodes at places that are known beforehand, so that subtrees can be built side by side.
class Builder {
 public:
  Builder(const Job& job, const BoundaryTree& tree) : job_(job), tree_(tree) {}

  static Index nodesIn(std::span<const Loop> loops) {
    Index count = loops.size() - 1;
    for (const Loop& loop : loops) count += loop.nodeCount;
    return count;
  }

  Moments cluster(std::span<Loop> loops, Index node) {
    if (loops.size() == 1) return run(loops[0].first, loops[0].last, node);
    Box3f box = Box3f::empty();
    for (const Loop& loop : loops) box = box.merged(Box3f::around(loop.centre));
    const int axis = largestAxis(box.size());
    const size_t half = loops.size() / 2;
    std::ranges::nth_element(loops, loops.begin() + half, {},
                             [axis](const Loop& loop) { return loop.centre[axis]; });

    const Index second = node + 1 + nodesIn(loops.first(half));
    Moments sides[2];
    const auto build = [&](size_t side) {
      sides[side] = side ? cluster(loops.subspan(half), second) : cluster(loops.first(half), node + 1);
    };
    // Fewer are done before another thread would have started.
    if (loops.size() > 4096)
      parallelTasks(job_, 2, build);
    else
      build(0), build(1);

    Moments all = Moments::ofAll(sides);
    if (loops.size() <= 64) {
      all.radius = 0;
      for (const Loop& loop : loops) all.radius = max(all.radius, reach(all.centre, loop.first, loop.last));
    }
    write(node, all, tree_.nodes[second].after, 0, 0);
    return all;
  }

 private:
  Vec3d point(Index index) const { return tree_.points[index].as<double>(); }

  /// Tighter than a sphere around the children's spheres.
  double reach(Vec3d centre, Index first, Index last) const {
    double squared = 0;
    for (Index i = first; i <= last; ++i) squared = max(squared, squaredLength(point(i) - centre));
    return std::sqrt(squared);
  }

  Moments run(Index first, Index last, Index& node) {
    const Index self = node++, edges = last - first;
    Moments parts[max<Index>(kLeafEdges - 1, 3)];
    size_t count = 0;
    if (edges <= kLeafEdges) {
      for (Index i = first + 1; i < last; ++i)
        parts[count++] = Moments::ofTriangle(point(first), point(i), point(i + 1));
    } else {
      const Index middle = first + edges / 2;
      parts[count++] = run(first, middle, node);
      parts[count++] = run(middle, last, node);
      parts[count++] = Moments::ofTriangle(point(first), point(middle), point(last));
    }
    Moments all = Moments::ofAll({parts, count});
    all.radius = reach(all.centre, first, last);
    write(self, all, node, first, last);
    return all;
  }

  void write(Index node, const Moments& moments, Index after, Index first, Index last) {
    // The margin covers rounding, also of a rotation into a plane's frame.
    const double radius = moments.radius * 1.0001 + 1e-6 * (1 + length(moments.centre));
    const double far = farDistance(radius, moments.spread);
    const auto second = moments.second.radialLaplacian() * 0.25 + moments.second * -1.5;
    const auto third = moments.third * 3.75 + moments.third.radialLaplacian() * -0.375;
    tree_.nodes[node] = {moments.centre.as<float>(),
                         static_cast<float>(far * far),
                         static_cast<float>(radius * radius),
                         after,
                         tree_.points[first] == tree_.points[last],
                         first,
                         last,
                         (moments.dipole * 0.5).as<float>(),
                         second.as<float>(),
                         third.as<float>()};
  }

  const Job& job_;
  const BoundaryTree& tree_;
};

}  // namespace

BoundaryTree buildBoundaryTree(const Job& job, const Array<Vec3f>& starts, const Array<Index>& successors) {
  std::vector<Vec3f> points;
  std::vector<Loop> loops;
  std::vector<bool> taken(starts.size());
  points.reserve(starts.size() + starts.size() / 3);
  for (Index seed = 0; seed < starts.size(); ++seed) {
    if (taken[seed]) continue;
    job.throwIfCancelled();
    const Index first = points.size();
    Box3f box = Box3f::empty();
    for (Index edge = seed; !taken[edge]; edge = successors[edge]) {
      taken[edge] = true;
      points.push_back(starts[edge]);
      box = box.merged(Box3f::around(starts[edge]));
    }
    const Index last = points.size();
    points.push_back(starts[seed]);
    loops.push_back({box.centre(), first, last, nodesInRun(last - first)});
  }
  if (loops.empty()) return {};
  const BoundaryTree tree{Array<BoundaryNode>(Builder::nodesIn(loops)),
                          Array<Vec3f>::adopt(std::move(points))};
  Builder(job, tree).cluster(loops, 0);
  return tree;
}

}  // namespace meshlens
